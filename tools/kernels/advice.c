#include "advice.h"

#include "support.h"

#include <string.h>

/* `phrases` are separated by '|'. */
static bool says(const char *error, const char *phrases)
{
    char *rest = formatted("%s", phrases);
    for (const char *phrase; (phrase = strtok_r(rest, "|", &rest));)
        if (strstr(error, phrase))
            return true;
    return false;
}

/* Whether the name at `use`, or an element or a field of it, is assigned to. */
static bool is_changed(const token *use)
{
    const bool indexed = is(use - 1, "(") && is(use - 2, "PITH_AT");
    const token *after = indexed ? skip(use - 1) : use + 1;
    while (is_one_of(after, "[ ."))
        after = is(after, ".") ? after + 2 : skip(after);
    return is_one_of(after, "= += -= *= /= %= &= |= ^= <<= >>= ++ --") ||
           is_one_of(use - (indexed ? 3 : 1), "++ --");
}

static const char *advise_on_change(const parameter *of, const token *use)
{
    const char *name = of->name;
    if (of->role == PITH_ROLE_IN_)
        return formatted("'%s' is IN; declare it INOUT, or OUT, to write its elements", name);
    if (of->role == PITH_ROLE_VALUE_ || of->role == PITH_ROLE_FIXED_)
        return formatted("every iteration sees the same '%s'; change a local copy, or make it a reducer such "
                         "as (SUM, %s, %s)",
                         name, of->type, name);
    if (of->role == PITH_ROLE_REDUCER_ && (!is(use - 1, "*") || is_one_of(use + 1, "++ --")))
        return formatted("the reducer '%s' is a pointer to its value, as in *%s += 1", name, name);
    return NULL;
}

static const char *advise_on_use(const kernel *in, const token *use, const char *error)
{
    const bool changed = says(error, "read-only|cannot assign|invalid operands") && is_changed(use);
    for (const parameter *each = in->parameters; each < in->parameters + in->parameter_count; ++each) {
        if (!is(use, each->name))
            continue;
        if (is_view(each) && ((is(use + 1, "(") && says(error, "called object")) ||
                              (is(use + 1, "[") && is(skip(use + 1), "[") && says(error, "subscripted"))))
            return formatted("an element of a view is %s[i], or with RANK(2) PITH_AT(%s, i, j)", each->name,
                             each->name);
        return changed ? advise_on_change(each, use) : NULL;
    }
    const token *first_index = in->source->function + 4;
    for (const token *index = first_index; changed && index < first_index + 2L * in->rank; index += 2)
        if (index->symbol == use->symbol)
            return formatted("the launch sets '%s'; change a local copy", use->symbol->text);
    return NULL;
}

static const char *advise_on_words(const char *error)
{
    static const char *const rules[][2] = {
        {"address space|address_space",
         "a pointer into a view is declared PITH_GLOBAL, one into scratch PITH_SCRATCH, and a plain one "
         "points "
         "to a local variable. Pass a struct by value, and index a PITH_CONSTANT table in place"},
        {"pith_layout__rank|pith_offset__rank",
         "PITH_AT takes as many indices as the view's RANK, which PITH_VIEW_PARAMETER must also match"},
        {"_layout_", "PITH_AT and PITH_EXTENT need a view that is declared with its rank, as in "
                     "(IN, double, a, RANK(2)), or in a helper with PITH_VIEW_PARAMETER"},
        {"continue statement|'continue' statement", "the body is one iteration, which 'return' ends"},
        {"break statement|'break' statement", "an iteration cannot stop the others; 'return' ends this one, "
                                              "and a MIN reducer finds the first index"},
        {"variable length array", "an array's size must be a constant, such as an enum; SCRATCH is sized at "
                                  "launch, and RANK(2) gives a "
                                  "view rows"},
        {"threadIdx|blockIdx|blockDim|gridDim",
         "the kernel's index replaces CUDA's; a PITH_TEAM kernel has pith_league_rank and pith_team_rank"},
        {"__shared__", "shared memory is a (SCRATCH, type, name) parameter of a PITH_TEAM kernel"},
        {"implicit declaration|undeclared function",
         "a kernel may call the language's functions, and each PITH_FUNCTION that is declared before it"},
        {"undeclared", "a kernel does not see its caller's variables; pass each as a parameter, such as "
                       "(VALUE, double, dt)"},
        {"unknown type name", "declare a type in the kernel file or in a header that it includes; a "
                              "parameter is (MODE, type, name)"},
    };
    for (size_t k = 0; k < sizeof rules / sizeof *rules; ++k)
        if (says(error, rules[k][0]))
            return rules[k][1];
    return NULL;
}

/* The language's functions for several types are macros, whose errors speak of their insides. */
static const char *advise_on_call(const token *call, const char *error)
{
    const char *name = call->symbol->text;
    if (strncmp(name, "pith_atomic_", 12) == 0 && says(error, "of unary|indirection|eneric"))
        return formatted("%s takes the address of an integer or a real of 32 or 64 bits, such as &y[k]",
                         name);
    if (is_one_of(call, "pith_add pith_sub pith_mul pith_div") && says(error, "eneric"))
        return formatted("%s takes two reals, or two complex numbers, of one type", name);
    return NULL;
}

static const kernel *kernel_around(const kernel_file *file, const token *at)
{
    for (const kernel *each = file->kernels; each < file->kernels + file->kernel_count; ++each)
        if (each->source->body < at && at < each->source->tokens.end)
            return each;
    return NULL;
}

const char *advise(const kernel_file *file, const char *path, int line, const char *error)
{
    const char *advice = NULL;
    for (const token *at = file->survey.all[0].tokens.first; at->kind != BOUNDARY && !advice; ++at) {
        if (at->line != line || at->kind != WORD || is_one_of(at - 1, ". ->") || strcmp(at->file, path) != 0)
            continue;
        const kernel *in = kernel_around(file, at);
        advice = advise_on_call(at, error);
        if (in && !advice)
            advice = advise_on_use(in, at, error);
    }
    return advice ? advice : advise_on_words(error);
}
