#include "subset.h"

#include "support.h"

#include <string.h>

static void check_word(const token *at)
{
    static const struct {
        const char *words, *advice;
    } banned[] = {
        {"_Complex _Imaginary __complex__", "use pith_cf32 or pith_cf64"},
        {"_Atomic", "use pith_atomic_add and its kin"},
        {"and and_eq bitand bitor compl not not_eq or or_eq xor xor_eq", "it is an operator in CUDA"},
        {"_Generic", "use <pith/generic.h>"},
        {"static extern _Thread_local __thread",
         "a table is PITH_CONSTANT at file scope; anything else is a parameter"},
        {"asm __asm __asm__ __int128 _Float16 _Float128 __float128 __auto_type typeof __typeof__ "
         "__extension__ ...",
         "devices differ on it"},
    };
    for (size_t k = 0; k < sizeof banned / sizeof *banned; ++k)
        if (is_one_of(at, banned[k].words))
            reject(at, "kernels cannot use '%s': %s", at->symbol->text, banned[k].advice);
    if (strncmp(at->symbol->text, "__builtin_", 10) == 0)
        reject(at, "kernels cannot use '%s': it belongs to one compiler", at->symbol->text);

    const token *next = at + 1;
    while (is_one_of(next, "unsigned signed int const volatile"))
        ++next;
    if (is(at, "long") && is(next, "long"))
        reject(at, "kernels cannot use 'long long': use int64_t or uint64_t");
    if ((is(at, "long") && is(next, "double")) || (is(at, "double") && is(next, "long")))
        reject(at, "kernels cannot use 'long double': use double");
    if (is(at, "void") && is(next, "*"))
        reject(at, "kernels cannot use 'void *': name the type that it points to");
}

static void check_number(const token *at)
{
    const char *digits = at->symbol->text;
    const bool hexadecimal = strncasecmp(digits, "0x", 2) == 0;
    if (digits[0] != '\'' && strpbrk(digits, hexadecimal ? "pP" : ".eE") && strpbrk(digits, "lL"))
        reject(at, "kernels cannot use 'long double': drop the L of %s", digits);
}

static void check_function_pointer(const token *at)
{
    if (is(at, "(") && is(at + 1, "*") && is(at->partner + 1, "(") &&
        !is_one_of(at - 1, "if while switch for"))
        reject(at, "kernels cannot use function pointers");
}

/* Whether `at`, in the body of a struct, is the name of a field. */
static bool names_field(const token *at)
{
    return at->kind == WORD && is_one_of(at + 1, "; , [");
}

static bool some_struct_orders(declarations survey, const symbol *earlier, const symbol *later)
{
    for (const token *at = survey.all[0].tokens.first; at->kind != BOUNDARY; ++at) {
        const token *body = type_body(at);
        bool seen = false;
        for (const token *field = body; field && field < body->partner; ++field) {
            if (seen && field->symbol == later && names_field(field))
                return true;
            seen |= field->symbol == earlier && names_field(field);
        }
    }
    return false;
}

/* CUDA is C++, which takes designators only for a struct's own fields, in their order. */
static void check_designators(declarations survey, const token *brace)
{
    const token *previous = NULL;
    for (span list = inside(brace); list.first < list.end;) {
        const token *item = next_item(&list).first;
        if (is(item, ".") != is(brace + 1, "."))
            reject(item, "kernels name every field of an initialiser, or none");
        if (is(item, "[") || (is(item, ".") && !is(item + 2, "=")))
            reject(item, "kernels cannot use array or nested designators: list the values in order");
        if (!is(item, "."))
            continue;
        if (previous && !some_struct_orders(survey, previous->symbol, item[1].symbol))
            reject(item, "'.%s' must come before '.%s': kernels name fields in the struct's order",
                   item[1].symbol->text, previous->symbol->text);
        previous = item + 1;
    }
}

static void check_tokens(declarations survey, span tokens)
{
    const token *text_allowed_until = tokens.first;
    for (const token *at = tokens.first; at < tokens.end; ++at) {
        check_word(at);
        check_function_pointer(at);
        if (at->kind == NUMBER)
            check_number(at);
        if (opens_literal(at) && (is(at - 1, "&") || is(at->partner - 1, "]")))
            reject(at, "kernels cannot use a compound literal's address, or one that is an array: declare a "
                       "variable");
        if (is(at, "{") && is(at - 1, "("))
            reject(at, "kernels cannot use statement expressions: write a PITH_FUNCTION");
        if (is(at, "{"))
            check_designators(survey, at);

        if (is_called(at) && is_one_of(at, "printf PITH_ASSERT _Static_assert") &&
            at[1].partner > text_allowed_until)
            text_allowed_until = at[1].partner;
        if (at->kind == STRING && at > text_allowed_until)
            reject(at, "kernels use strings only in printf and in assertions");
        if (is_called(at) && is(at, "printf") && at[2].kind != STRING)
            reject(at, "the format of printf must be a literal");

        const token *body = type_body(at);
        for (const token *field = body ? body + 1 : NULL; field && field < body->partner; field = skip(field))
            if (is(field, ":") && !is(at, "enum"))
                reject(field, "kernels cannot use bit-fields: devices lay them out differently");
    }
}

static bool has_word(span tokens, const char *words)
{
    for (const token *at = tokens.first; at < tokens.end; at = skip(at))
        if (is_one_of(at, words))
            return true;
    return false;
}

static void check_file_scope(const declaration *used)
{
    const token *name = used->names[used->name_count - 1];
    const bool is_type = has_word(used->tokens, "typedef") ||
                         (is_one_of(used->tokens.first, "struct union enum") &&
                          (is(used->tokens.end - 2, "}") || used->tokens.end == used->tokens.first + 3));
    if (used->function && !has_word(used->tokens, "PITH_FUNCTION"))
        reject(name, "a kernel calls '%s', so it must be declared PITH_FUNCTION", name->symbol->text);
    if (!used->function && !is_type && !has_word(used->tokens, "PITH_CONSTANT"))
        reject(name, "a kernel uses '%s', so it must be PITH_CONSTANT, or else a parameter",
               name->symbol->text);
}

enum { UNVISITED, ON_PATH, CLEARED };

/* NOLINTNEXTLINE(misc-no-recursion): as deep as the user's calls are */
static void check_calls(declarations survey, size_t caller, char *states)
{
    states[caller] = ON_PATH;
    const token *body = survey.all[caller].body;
    for (const token *at = body; at < body->partner; ++at) {
        for (size_t k = 0; is_called(at) && k < survey.count; ++k) {
            if (!survey.all[k].body || survey.all[k].function->symbol != at->symbol)
                continue;
            if (states[k] == ON_PATH)
                reject(at, "kernels cannot use recursion, and this call leads back to '%s'",
                       at->symbol->text);
            if (states[k] == UNVISITED)
                check_calls(survey, k, states);
        }
    }
    states[caller] = CLEARED;
}

/* A parameter's bytes are copied between machines, where a pointer means nothing and a bool has no set size.
 */
static void check_parameter_type(declarations survey, const parameter *checked)
{
    mark_needed(survey, &checked->type_tokens, 1);
    for (const declaration *each = survey.all; each < survey.all + survey.count; ++each) {
        const bool is_type = each->needed && !each->function && !has_word(each->tokens, "PITH_CONSTANT");
        for (const token *at = each->tokens.first; is_type && at < each->tokens.end;
             at = is_one_of(at, "[ (") ? skip(at) : at + 1) {
            if (is(at, "*") && !has_word((span){each->tokens.first, at}, "enum"))
                reject(at, "the type of the parameter '%s' holds a pointer; pass a view", checked->name);
            if (is(at, "bool"))
                reject(at, "the type of the parameter '%s' holds a bool; use uint8_t", checked->name);
        }
    }
}

static void mark_used(const kernel_file *file)
{
    span *roots = NULL;
    size_t count = 0;
    for (const kernel *each = file->kernels; each < file->kernels + file->kernel_count; ++each) {
        roots = extend(roots, count, sizeof *roots);
        roots[count++] = (span){each->source->function + 1, each->source->tokens.end};
    }
    /* A custom reducer's functions are named by pasting, so no token of the survey refers to them. */
    for (const token *at = file->survey.all[0].tokens.first; at->kind != BOUNDARY; ++at) {
        if (is(at, "CUSTOM") && is(at + 1, ",")) {
            roots = extend(roots, count, sizeof *roots);
            roots[count++] =
                tokenize(formatted("%s_identity %s_join", at[2].symbol->text, at[2].symbol->text));
        }
    }
    mark_needed(file->survey, roots, count);
}

void check_subset(const kernel_file *file)
{
    const declarations survey = file->survey;
    mark_used(file);
    for (const declaration *each = survey.all; each < survey.all + survey.count; ++each) {
        if (each->needed && !each->tokens.first->in_dialect) {
            check_file_scope(each);
            check_tokens(survey, each->tokens);
        }
    }
    char *states = allocate(survey.count, 1);
    for (const kernel *each = file->kernels; each < file->kernels + file->kernel_count; ++each) {
        check_tokens(survey, each->source->tokens);
        check_calls(survey, (size_t)(each->source - survey.all), states);
        for (int k = 0; k < each->parameter_count; ++k)
            if (each->parameters[k].role != PITH_ROLE_SCRATCH_)
                check_parameter_type(survey, &each->parameters[k]);
    }
}
