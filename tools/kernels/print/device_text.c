#include "print/device_text.h"

#include "print/doubles.h"
#include "runtime/backends/gpu/variant.h"

typedef struct {
    const print_options *options;
    FILE *out;
    const char *file;
    int line;
} writer;

static const char *shown_path(const print_options *options, const token *at)
{
    return at->in_library ? own_header(at->file) : mapped_path(options, at->file);
}

/* Keeps the device compiler's idea of the file and line the same as the user's. */
static void move_to(writer *to, const token *at)
{
    if (at->file != to->file || at->line < to->line || at->line > to->line + 8) {
        fprintf(to->out, "\n#line %d \"%s\"\n", at->line, shown_path(to->options, at));
        *to = (writer){to->options, to->out, at->file, at->line};
    }
    for (; to->line < at->line; ++to->line)
        fputc('\n', to->out);
}

static void put_directive(writer *to, const char *directive)
{
    fprintf(to->out, "\n%.*s", (int)strcspn(directive, "\n"), directive);
    to->file = "";
}

static void put_tokens(writer *to, span tokens)
{
    for (const token *at = tokens.first; at < tokens.end; ++at) {
        if (at->pragmas)
            put_directive(to, at->pragmas);
        move_to(to, at);
        fprintf(to->out, "%s ", text_of(at));
    }
}

/* Why the kernel itself needs double precision, or NULL. Its step gives the reason nearest to the user. */
static const token *why_doubles(const char *entry)
{
    static const char *const parts[] = {"step", "kernel", "helper"};
    const token *reason = NULL;
    for (size_t k = 0; k < COUNT_OF(parts) && !reason; ++k)
        reason = intern(formatted("%s_%s_", entry, parts[k]))->double_because;
    return reason;
}

char *device_text(declarations unit, const char *entry, const print_options *options, bool may_lack_doubles)
{
    const span roots = tokenize(formatted("%s_kernel_ %s_helper_", entry, entry));
    mark_needed(unit, &roots, 1);

    text collected;
    writer to = {options, text_begin(&collected), "", 0};
    const token **doubles = may_lack_doubles ? find_doubles(unit) : NULL;
    const token *reason = doubles ? why_doubles(entry) : NULL;
    if (reason)
        fprintf(to.out, "\n#ifndef cl_khr_fp64\n" PITH_NEEDS_DOUBLES "%s:%d\"\n#endif",
                shown_path(options, reason), reason->line);
    for (size_t k = 0; k < unit.count; ++k) {
        const bool conditional = doubles && doubles[k] && !reason;
        if (conditional)
            put_directive(&to, "#ifdef cl_khr_fp64");
        if (unit.all[k].needed)
            put_tokens(&to, unit.all[k].tokens);
        if (conditional)
            put_directive(&to, "#endif");
    }
    fputc('\n', to.out);
    return text_end(&collected);
}
