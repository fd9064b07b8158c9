#include "signature.h"

#include "support.h"

#include <string.h>

typedef struct {
    const char *macro, *leading; /* `leading` is what stands before the parameters */
    pith_pattern_ pattern;
    int rank, leading_count;
    bool reduces;
} pattern_form;

static const pattern_form patterns[] = {
    {"PITH_FOR", "name, i", PITH_PATTERN_RANGE_, 1, 2, false},
    {"PITH_FOR_2D", "name, i, j", PITH_PATTERN_RANGE_, 2, 3, false},
    {"PITH_FOR_3D", "name, i, j, k", PITH_PATTERN_RANGE_, 3, 4, false},
    {"PITH_REDUCE", "name, i", PITH_PATTERN_RANGE_, 1, 2, true},
    {"PITH_REDUCE_2D", "name, i, j", PITH_PATTERN_RANGE_, 2, 3, true},
    {"PITH_REDUCE_3D", "name, i, j, k", PITH_PATTERN_RANGE_, 3, 4, true},
    {"PITH_SCAN", "name, i, last", PITH_PATTERN_SCAN_, 1, 3, true},
    {"PITH_TEAM", "name, team", PITH_PATTERN_TEAM_, 1, 2, false},
    {"PITH_REDUCE_TEAMS", "name, team", PITH_PATTERN_TEAM_, 1, 2, true},
};

static const char *const modes[] = {
    [PITH_ROLE_VALUE_] = "VALUE",
    [PITH_ROLE_FIXED_] = "FIXED",
    [PITH_ROLE_IN_] = "IN",
    [PITH_ROLE_OUT_] = "OUT",
    [PITH_ROLE_INOUT_] = "INOUT",
    [PITH_ROLE_SCRATCH_] = "SCRATCH",
    [PITH_ROLE_REDUCER_] = "SUM PRODUCT MIN MAX MINLOC MAXLOC ALL ANY BIT_AND BIT_OR CUSTOM",
};

bool is_view(const parameter *of)
{
    return of->role == PITH_ROLE_IN_ || of->role == PITH_ROLE_OUT_ || of->role == PITH_ROLE_INOUT_;
}

static bool is_word(span item)
{
    return item.end == item.first + 1 && item.first->kind == WORD;
}

static pith_role_ read_role(span mode)
{
    for (pith_role_ role = PITH_ROLE_VALUE_; role <= PITH_ROLE_REDUCER_; ++role)
        if (is_word(mode) && is_one_of(mode.first, modes[role]))
            return role;
    reject(mode.first, "'%s' is not a mode; the modes are VALUE FIXED IN OUT INOUT SCRATCH %s", spell(mode),
           modes[PITH_ROLE_REDUCER_]);
}

static void read_options(parameter *read, span options)
{
    if (options.first < options.end && !is_view(read))
        reject(options.first, "'%s' is not a view, so it takes no options", read->name);
    while (options.first < options.end) {
        const span option = next_item(&options);
        if (is_word(option) && is(option.first, "ALIASED"))
            read->aliased = true;
        else if (is(option.first, "RANK") && option.end == option.first + 4 && !read->aliased &&
                 !read->rank && is_one_of(option.first + 2, "1 2 3 4 5 6"))
            read->rank = option.first[2].symbol->text[0] - '0';
        else
            reject(option.first, "a view's options are RANK(1) to RANK(6), then ALIASED; '%s' has '%s'",
                   read->name, spell(option));
    }
}

static parameter read_parameter(span item)
{
    if (!is(item.first, "(") || skip(item.first) != item.end)
        reject(item.first, "a parameter is written (MODE, type, name), not '%s'", spell(item));
    span fields = inside(item.first);
    const span mode = next_item(&fields), type = next_item(&fields), name = next_item(&fields);
    if (type.first == type.end || !is_word(name))
        reject(item.first, "a parameter is written (MODE, type, name), not '%s'", spell(item));

    parameter read = {.name = spell(name), .mode = spell(mode), .type = spell(type), .type_tokens = type};
    read.role = read_role(mode);
    for (const token *at = type.first; at < type.end; ++at)
        if (at->kind != WORD || is_one_of(at, "const volatile void"))
            reject(at, "the type of '%s' is the element's alone, without '%s'; its mode says the rest",
                   read.name, at->symbol->text);
    if (is(mode.first, "CUSTOM") && !is_word(type))
        reject(type.first, "the type of the custom reducer '%s' needs a one-word name; use a typedef",
               read.name);
    read_options(&read, fields);
    return read;
}

static void check_roles(const kernel *read, const pattern_form *form)
{
    const token *where = read->source->function;
    bool has_reducer = false;
    for (const parameter *each = read->parameters; each < read->parameters + read->parameter_count; ++each) {
        has_reducer |= each->role == PITH_ROLE_REDUCER_;
        if (each->role == PITH_ROLE_REDUCER_ && !form->reduces)
            reject(where, "'%s' is a reducer, which %s does not take; use a PITH_REDUCE pattern", each->name,
                   form->macro);
        if (each->role == PITH_ROLE_SCRATCH_ && form->pattern != PITH_PATTERN_TEAM_)
            reject(where, "'%s' is scratch, which only a team kernel has", each->name);
    }
    if (form->reduces && !has_reducer)
        reject(where, "%s needs a reducer, such as (SUM, double, total)", form->macro);
}

static void check_names(const kernel *read, const pattern_form *form)
{
    const token *name = read->source->function + 2;
    for (const parameter *each = read->parameters; each < read->parameters + read->parameter_count; ++each) {
        bool taken = false;
        for (long k = 1; k < form->leading_count; ++k)
            taken |= is(name + 2 * k, each->name);
        for (const parameter *earlier = read->parameters; earlier < each; ++earlier)
            taken |= strcmp(earlier->name, each->name) == 0;
        if (taken)
            reject(each->type_tokens.first, "the kernel '%s' uses the name '%s' twice", read->name,
                   each->name);
    }
}

static kernel read_kernel(const declaration *source, const pattern_form *form)
{
    kernel read = {.source = source, .pattern = form->pattern, .rank = form->rank, .reduces = form->reduces};
    span list = inside(source->function + 1);
    read.name = list.first->symbol->text;
    for (int k = 0; k < form->leading_count; ++k)
        if (!is_word(next_item(&list)))
            reject(source->function, "a kernel begins %s(%s, parameters...)", form->macro, form->leading);
    if (!source->body)
        reject(source->function, "the kernel '%s' has no body", read.name);
    while (list.first < list.end) {
        if (read.parameter_count == PITH_MAX_PARAMETERS_)
            reject(list.first, "a kernel has at most %d parameters; put values in a struct",
                   PITH_MAX_PARAMETERS_);
        read.parameters[read.parameter_count++] = read_parameter(next_item(&list));
    }
    if (is(list.end - 1, ","))
        reject(list.end - 1, "no parameter follows the last ',' of the kernel '%s'", read.name);
    check_names(&read, form);
    check_roles(&read, form);
    return read;
}

static bool includes_the_language(declarations survey)
{
    for (const declaration *each = survey.all; each < survey.all + survey.count; ++each)
        if (each->name_count == 1 && is(each->names[0], "pith_language_included_"))
            return true;
    return false;
}

static bool same_signature(const kernel *a, const kernel *b)
{
    bool same = strcmp(a->name, b->name) == 0 && a->source->function->symbol == b->source->function->symbol &&
                a->parameter_count == b->parameter_count;
    for (int k = 0; same && k < a->parameter_count; ++k) {
        const parameter *x = &a->parameters[k], *y = &b->parameters[k];
        same = strcmp(x->mode, y->mode) == 0 && x->rank == y->rank && x->aliased == y->aliased;
    }
    return same;
}

void reconcile(kernel_file *cpu, kernel_file *gpu)
{
    for (size_t n = 0; n < cpu->kernel_count || n < gpu->kernel_count; ++n) {
        const kernel *named = n < gpu->kernel_count ? &gpu->kernels[n] : &cpu->kernels[n];
        if (n >= cpu->kernel_count || n >= gpu->kernel_count || !same_signature(&cpu->kernels[n], named))
            reject(named->source->function,
                   "from the kernel '%s' on, a CPU and a GPU see different kernels or parameters; keep #if "
                   "within the bodies",
                   named->name);
        for (int k = 0; k < named->parameter_count; ++k)
            cpu->kernels[n].parameters[k].at_index &= named->parameters[k].at_index;
    }
}

kernel_file read_kernels(const char *path, declarations survey)
{
    kernel_file file = {.path = path, .survey = survey};
    for (const declaration *each = survey.all; each < survey.all + survey.count; ++each) {
        file.contract |= is(each->tokens.first, "PITH_ALLOW_CONTRACTION");
        for (size_t k = 0; k < sizeof patterns / sizeof *patterns; ++k) {
            if (each->function && is(each->function, patterns[k].macro)) {
                if (each->function != each->tokens.first)
                    reject(each->tokens.first, "nothing may stand before %s; is a ';' missing?",
                           patterns[k].macro);
                file.kernels = extend(file.kernels, file.kernel_count, sizeof *file.kernels);
                file.kernels[file.kernel_count++] = read_kernel(each, &patterns[k]);
            }
        }
    }
    if (file.kernel_count == 0)
        quit(EXIT_REJECTED, "%s holds no kernel; one begins with PITH_FOR or another pattern", path);
    if (!includes_the_language(survey))
        reject(file.kernels->source->function, "a kernel file must include <pith/kernel.h>");
    return file;
}
