#include "plan.h"

#include "harness/parameters.h"
#include "sweep.h"
#include "workloads/catalog.h"

#include <stdlib.h>
#include <string.h>

const option size_option = {"size", "SIZE", .help = "small, medium (the default) or large"};
const option set_option = {"set", "NAME=VALUE",
                           .help = "set a parameter in the workloads that have it; repeatable"};
const option sweep_option = {
    "sweep", "NAME=LIST", .help = "run with each value of 10,20,50, of 1..64 (doubling) or of 1e3..1e8:10"};
const option all_variants_option = {"all-variants", .help = "run every variant, not just the default one"};
const option input_option = {"input", "ARRAY=FILE",
                             .help = "take an input from a .npy file, or bytes from any file; repeatable"};
const option load_option = {"load", "DIR", .help = "take DIR/params.json and DIR/in/*.npy as the inputs"};

enum { MAX_PROBLEMS = 2000 };

typedef struct assignment {
    phrase name;
    const char *value;
} assignment;

static outcome split_assignment(const argument *use, assignment *parts)
{
    const char *equals = strchr(use->text, '=');
    if (!equals || equals == use->text || !equals[1])
        return REFUSAL("--%s takes %s, not '%s'", use->option->name, use->option->value, use->text);
    *parts = (assignment){phrase_of("%.*s", (int)(equals - use->text), use->text), equals + 1};
    return DONE;
}

void plan_drop(plan *made)
{
    for (int k = 0; k < made->count; k++)
        problem_release(&made->problems[k]);
    free(made->problems);
}

bool has_input_files(const arguments *given)
{
    return last_value(given, &input_option) || last_value(given, &load_option);
}

/* One problem for each workload named, or for all. */
static outcome choose_workloads(const arguments *given, plan *made)
{
    const char *size_name = last_value(given, &size_option);
    int size = MEDIUM;
    if (size_name)
        PITH_TRY(find_name("size", size_name, preset_names, PRESETS, &size));
    FOR_USES(operand, given, NULL) {
        const workload *w;
        PITH_TRY(find_workload(operand->text, &w));
        made->problems[made->count++] = problem_of(w, (preset)size);
    }
    if (!made->count)
        for (; made->count < WORKLOAD_COUNT; made->count++)
            made->problems[made->count] = problem_of(catalog[made->count], (preset)size);
    return DONE;
}

/* Refuses a parameter that none of the workloads has, offering the nearest that one does. */
static outcome require_parameter(const plan *made, const char *name)
{
    const char *names[WORKLOAD_COUNT * MAX_PARAMETERS] = {0};
    int count = 0;
    int index;
    for (int k = 0; k < made->count; k++)
        for (const parameter *p = made->problems[k].workload->parameters; p->name; p++)
            if (find_name("parameter", p->name, names, count, &index))
                names[count++] = p->name;
    return find_name("parameter", name, names, count, &index);
}

static outcome apply_settings(const arguments *given, plan *made)
{
    FOR_USES(use, given, &set_option) {
        assignment setting;
        PITH_TRY(split_assignment(use, &setting));
        PITH_TRY(require_parameter(made, setting.name.text));
        if (!strcmp(setting.name.text, "variant") && last_value(given, &all_variants_option))
            return REFUSAL("give either --all-variants or --set variant, not both");
        for (problem *p = made->problems; p < made->problems + made->count; p++)
            if (parameter_place(p->workload, setting.name.text) >= 0)
                PITH_TRY(set_parameter(p, setting.name.text, setting.value));
    }
    return DONE;
}

/* Replaces each problem by one for each of its variants. */
static outcome expand_variants(plan *made)
{
    PITH_SCOPED(plan) old = *made;
    *made = (plan){0};
    PITH_TRY(ALLOCATE(made->problems, (pith_index)old.count * MAX_CHOICES));
    for (const problem *p = old.problems; p < old.problems + old.count; p++) {
        int place = parameter_place(p->workload, "variant");
        int variants = place < 0 ? 1 : choice_count(&p->workload->parameters[place]);
        for (int variant = 0; variant < variants; variant++, made->count++) {
            made->problems[made->count] = *p;
            if (place >= 0)
                made->problems[made->count].values[place] = variant;
        }
    }
    return DONE;
}

/* Replaces each problem that has the parameter by one for each value. */
static outcome expand_parameter(plan *made, const char *name, const json_t *values)
{
    PITH_SCOPED(plan) old = *made;
    *made = (plan){0};
    PITH_TRY(ALLOCATE(made->problems, MAX_PROBLEMS));
    for (const problem *p = old.problems; p < old.problems + old.count; p++) {
        const bool swept = parameter_place(p->workload, name) >= 0;
        for (size_t k = 0; k < (swept ? json_array_size(values) : 1); k++) {
            if (made->count == MAX_PROBLEMS)
                return REFUSAL("--sweep makes more than the limit of %d cases", MAX_PROBLEMS);
            problem *copy = &made->problems[made->count++];
            *copy = *p;
            if (swept)
                PITH_TRY(set_parameter(copy, name, json_string_value(json_array_get(values, k))));
        }
    }
    return DONE;
}

/* Refuses a swept parameter that another option gives too. */
static outcome require_alone(const arguments *given, const argument *sweep, const char *name)
{
    for (const argument *use = given->items; use < given->items + given->count; use++) {
        bool assigns = (use->option == &set_option || use->option == &sweep_option) &&
                       !strncmp(use->text, sweep->text, strlen(name) + 1);
        if (use != sweep && (assigns || (use->option == &all_variants_option && !strcmp(name, "variant"))))
            return REFUSAL("both --sweep and %s--%s give %s its value",
                           use->option == &sweep_option ? "another " : "", use->option->name, name);
    }
    return DONE;
}

static outcome apply_sweeps(const arguments *given, plan *made)
{
    FOR_USES(use, given, &sweep_option) {
        assignment sweep;
        PITH_TRY(split_assignment(use, &sweep));
        if (!strcmp(sweep.name.text, "threads"))
            return REFUSAL("the thread count is no parameter; write --threads %s", sweep.value);
        PITH_TRY(require_parameter(made, sweep.name.text));
        PITH_TRY(require_alone(given, use, sweep.name.text));
        PITH_SCOPED(json_t) *values = json_array();
        PITH_TRY(expand_sweep(sweep_option.name, sweep.value, values));
        PITH_TRY(expand_parameter(made, sweep.name.text, values));
    }
    return DONE;
}

phrase swept_phrase(const arguments *given, const problem *p)
{
    phrase list = {0};
    FOR_USES(use, given, &sweep_option) {
        assignment sweep;
        int k = split_assignment(use, &sweep) ? -1 : parameter_place(p->workload, sweep.name.text);
        if (k >= 0)
            append_item(&list, " ", "%s=%s", sweep.name.text,
                        value_phrase(&p->workload->parameters[k], p->values[k]).text);
    }
    return list;
}

outcome make_plan(const arguments *given, plan *made)
{
    *made = (plan){0};
    PITH_TRY(ALLOCATE(made->problems, given->count + WORKLOAD_COUNT));
    PITH_TRY(choose_workloads(given, made));
    if (has_input_files(given) && made->count != 1)
        return REFUSAL("--input and --load need one workload, as in: pith run wordcount --input text=FILE");
    const char *folder = last_value(given, &load_option);
    if (folder)
        PITH_TRY(load_parameters(made->problems, folder));
    PITH_TRY(apply_settings(given, made));
    if (last_value(given, &all_variants_option))
        PITH_TRY(expand_variants(made));
    return apply_sweeps(given, made);
}

outcome find_input_files(const arguments *given, problem *p, problem_files *files)
{
    *files = (problem_files){.folder = last_value(given, &load_option),
                             .changes_parameters =
                                 last_value(given, &set_option) || last_value(given, &sweep_option)};
    FOR_USES(use, given, &input_option) {
        assignment file;
        array *a;
        PITH_TRY(split_assignment(use, &file));
        PITH_TRY(find_input(p, file.name.text, &a));
        if (files->inputs[a - p->arrays])
            return REFUSAL("the input %s is given twice", file.name.text);
        files->inputs[a - p->arrays] = file.value;
    }
    return DONE;
}

/* The problems that have files are of one workload, but its variants may differ in their arrays. */
outcome claim_input_files(const arguments *given, const plan *made)
{
    bool claimed[MAX_ARRAYS] = {0};
    PITH_TRY(claim_parameters(last_value(given, &load_option)));
    for (problem *p = made->problems; p < made->problems + made->count; p++) {
        problem_files files;
        PITH_TRY(find_input_files(given, p, &files));
        FOR_ARRAYS(k, p, INPUT) {
            if (!claimed[k])
                PITH_TRY(claim_loaded_array(p, &files, k));
            claimed[k] = true;
        }
    }
    return DONE;
}
