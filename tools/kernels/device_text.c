#include "device_text.h"

#include "doubles.h"
#include "runtime/backends/gpu/variant.h"
#include "support.h"

#include <string.h>

#include "runtime/core/hash.h"

words reserved_words(void)
{
    words reserved = {0};
    add_split(
        &reserved,
        "catch char8_t char16_t char32_t class concept const_cast consteval "
        "constexpr constinit decltype delete dynamic_cast explicit export friend mutable namespace new "
        "noexcept nullptr operator private protected public reinterpret_cast requires "
        "static_cast template this thread_local throw try typeid typename using virtual wchar_t "
        "constant generic global half kernel local pipe read_only read_write write_only uchar uint ulong "
        "ushort vec_step image1d_t image2d_t image3d_t MAXFLOAT");
    return reserved;
}

void rename_user_names(const kernel_file *file)
{
    const words reserved = reserved_words();
    for (size_t k = 0; k < reserved.count; ++k)
        intern(reserved.all[k])->renamed = true;
    for (const declaration *each = file->survey.all; each < file->survey.all + file->survey.count; ++each) {
        for (size_t k = 0; k < each->name_count; ++k) {
            /* The four words are fields of Pith's own structs, and no device has a use for them. */
            const token *name = each->names[k];
            if (!name->in_dialect && strncasecmp(name->symbol->text, "pith_", 5) != 0 &&
                !is_one_of(name, "re im value index"))
                name->symbol->renamed = true;
        }
    }
}

/* ---- Assertions ---- */

static bool mentions(span tokens, const char *word)
{
    for (const token *at = tokens.first; at < tokens.end; ++at)
        if (is(at, word))
            return true;
    return false;
}

typedef struct {
    const symbol **all;
    size_t count;
} symbols;

static bool is_call_of(symbols functions, const token *at)
{
    for (size_t k = 0; k < functions.count; ++k)
        if (functions.all[k] == at->symbol)
            return is_called(at);
    return false;
}

/* The functions that assert, or call one that does, and lack the pointer that a failure is written to. */
static symbols find_asserting(declarations unit)
{
    symbols found = {0};
    for (size_t known = SIZE_MAX; known != found.count;) {
        known = found.count;
        for (const declaration *each = unit.all; each < unit.all + unit.count; ++each) {
            if (!each->needed || !each->body || is_call_of(found, each->function) ||
                mentions(inside(each->function + 1), "pith_fault_"))
                continue;
            const token *at = each->body;
            while (at < each->tokens.end && !is(at, "pith_fault_") && !is_call_of(found, at))
                ++at;
            if (at < each->tokens.end) {
                found.all = extend(found.all, found.count, sizeof(const symbol *));
                found.all[found.count++] = each->function->symbol;
            }
        }
    }
    return found;
}

/* The contents of a string literal that # or __FILE__ made, which escapes only quotes and backslashes. */
static char *unquoted(const token *literal)
{
    char *contents = formatted("%s", literal->symbol->text + 1), *to = contents;
    for (const char *from = contents; from[1]; ++from) {
        from += *from == '\\' && strchr("\\\"", from[1]);
        *to++ = *from;
    }
    *to = '\0';
    return contents;
}

/* Records the assertion whose file, line and condition follow `at`, and returns its number. */
static uint32_t record_assertion(kernel *of, const token *at)
{
    const char *message = formatted("%s: %s:%s: assertion failed: %s", of->name, unquoted(at + 2),
                                    at[4].symbol->text, unquoted(at + 6));
    const pith_assertion_ assertion = {(uint32_t)XXH3_64bits(message, strlen(message)) | 1, message};
    for (size_t k = 0; k < of->assertion_count; ++k)
        if (of->assertions[k].code == assertion.code)
            return assertion.code;
    of->assertions = extend(of->assertions, of->assertion_count, sizeof *of->assertions);
    of->assertions[of->assertion_count++] = assertion;
    return assertion.code;
}

/* ---- Writing ---- */

typedef struct {
    const compiler *cc;
    FILE *out;
    const char *file;
    int line;
} writer;

/* Keeps the device compiler's idea of the file and line the same as the user's. */
static void move_to(writer *to, const token *at)
{
    if (at->file != to->file || at->line < to->line || at->line > to->line + 8) {
        const char *own = own_header(at->file, "/pith/kernel/");
        own = own ? own : own_header(at->file, "/pith/detail/");
        fprintf(to->out, "\n#line %d \"%s\"\n", at->line, own ? own + 1 : mapped_path(to->cc, at->file));
        *to = (writer){to->cc, to->out, at->file, at->line};
    }
    for (; to->line < at->line; ++to->line)
        fputc('\n', to->out);
}

static void put_directive(writer *to, const char *directive)
{
    fprintf(to->out, "\n%s", directive);
    to->file = "";
}

/* Whether `at` is a `char` with neither `signed` nor `unsigned` among the words of its type. */
static bool is_plain_char(const token *at)
{
    if (!is(at, "char"))
        return false;
    const token *first = at, *last = at;
    while (is_one_of(first - 1, "const volatile __global __local __constant __device__"))
        --first;
    while (is_one_of(last + 1, "const volatile"))
        ++last;
    return !is_one_of(first - 1, "signed unsigned") && !is_one_of(last + 1, "signed unsigned");
}

static void put_token(writer *to, const token *at)
{
    const char *spelling = at->symbol->text;
    const char *doubled = at->kind == NUMBER && *spelling != '\'' ? strcasestr(spelling, "ll") : NULL;
    if (at->kind == PRAGMA) {
        if (strncmp(spelling, "#pragma unroll", 14) == 0)
            put_directive(to, spelling);
        return;
    }
    move_to(to, at);
    if (is_plain_char(at) && !at->in_dialect) /* NVRTC gives it the host's sign, which on Arm is none */
        fputs("signed char ", to->out);
    else if (at->kind == NUMBER && strncmp(spelling, "'\\", 2) == 0 && strchr("x23", spelling[2]))
        fprintf(to->out, "((signed char)%s) ", spelling);
    else if (doubled) /* long long has 128 bits in OpenCL */
        fprintf(to->out, "%.*s%s ", (int)(doubled - spelling), spelling, doubled + 1);
    else
        fprintf(to->out, "%s%s ", spelling, at->symbol->renamed && !at->in_dialect ? "_u_" : "");
}

static void put_declaration(writer *to, const declaration *written, symbols asserting, kernel *of)
{
    for (const token *at = written->tokens.first; at < written->tokens.end; ++at) {
        if (is(at, "pith_site_code_")) {
            fprintf(to->out, "%uU ", record_assertion(of, at));
            at = at[1].partner;
            continue;
        }
        if (is(at, "pith_k_special_") && !written->function) {
            fputs("pith_k_special_in_table_ ", to->out);
            continue;
        }
        if (opens_literal(at))
            fputs("pith_k_literal_ ", to->out);
        put_token(to, at);
        if (is_call_of(asserting, at)) {
            fputs(at == written->function ? "( pith_fault_pointer_ pith_fault_ " : "( pith_fault_ ", to->out);
            at += is(at + 2, "void") ? 2 : 1;
            fputs(is(at + 1, ")") ? "" : ", ", to->out);
        }
    }
}

/* Why the kernel itself needs double precision, or NULL. Its body gives the reason nearest to the user. */
static const token *why_doubles(const kernel *of)
{
    static const char *const parts[] = {"body", "kernel", "helper"};
    const token *reason = NULL;
    for (size_t k = 0; k < sizeof parts / sizeof *parts && !reason; ++k)
        reason = intern(formatted("%s_%s_", of->name, parts[k]))->double_because;
    return reason;
}

char *device_text(const compiler *cc, declarations unit, kernel *of, bool may_lack_doubles)
{
    const span roots = tokenize(formatted("%s_kernel_ %s_helper_", of->name, of->name));
    mark_needed(unit, &roots, 1);
    const symbols asserting = find_asserting(unit);

    text collected;
    writer to = {cc, text_begin(&collected), "", 0};
    const token **doubles = may_lack_doubles ? find_doubles(unit) : NULL;
    const token *reason = doubles ? why_doubles(of) : NULL;
    if (reason)
        fprintf(to.out, "\n#ifndef cl_khr_fp64\n" PITH_NEEDS_DOUBLES "%s:%d\"\n#endif",
                mapped_path(cc, reason->file), reason->line);
    for (size_t k = 0; k < unit.count; ++k) {
        const bool conditional = doubles && doubles[k] && !reason;
        if (conditional)
            put_directive(&to, "#ifdef cl_khr_fp64");
        if (unit.all[k].needed)
            put_declaration(&to, &unit.all[k], asserting, of);
        if (conditional)
            put_directive(&to, "#endif");
    }
    fputc('\n', to.out);
    return text_end(&collected);
}
