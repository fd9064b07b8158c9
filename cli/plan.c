#include "plan.h"

#include "harness/archive.h"
#include "harness/parameters.h"
#include "workloads/catalog.h"

#include <stdlib.h>
#include <string.h>

const option size_option = {"size", "SIZE", .help = "small, medium (the default) or large"};
const option set_option = {"set", "NAME=VALUE",
                           .help = "set a parameter in the workloads that have it; repeatable"};
const option all_variants_option = {"all-variants", .help = "run every variant, not just the default one"};
const option input_option = {"input", "ARRAY=FILE",
                             .help = "take an input from a .npy file, or bytes from any file; repeatable"};
const option load_option = {"load", "DIR", .help = "take DIR/params.json and DIR/in/*.npy as the inputs"};

typedef struct assignment {
    phrase name;
    const char *value;
} assignment;

static outcome split_assignment(const argument *use, assignment *parts)
{
    const char *equals = strchr(use->text, '=');
    if (!equals || equals == use->text || !equals[1])
        return REFUSAL("--%s takes %s, not '%s'", use->option->name, use->option->value, use->text);
    *parts = (assignment){.value = equals + 1};
    append(&parts->name, "%.*s", (int)(equals - use->text), use->text);
    return DONE;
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
    if (size_name && find_name("size", size_name, preset_names, PRESETS, &size))
        return REFUSED;
    FOR_USES(operand, given, NULL) {
        const workload *w;
        if (find_workload(operand->text, &w))
            return REFUSED;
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
        if (split_assignment(use, &setting) || require_parameter(made, setting.name.text))
            return REFUSED;
        if (!strcmp(setting.name.text, "variant") && last_value(given, &all_variants_option))
            return REFUSAL("give either --all-variants or --set variant, not both");
        for (problem *p = made->problems; p < made->problems + made->count; p++)
            if (parameter_place(p->workload, setting.name.text) >= 0 &&
                set_parameter(p, setting.name.text, setting.value))
                return REFUSED;
    }
    return DONE;
}

/* Replaces each problem by one for each of its variants. */
static outcome expand_variants(plan *made)
{
    plan all = {.problems = calloc((size_t)made->count * MAX_CHOICES, sizeof(problem))};
    if (!all.problems)
        return FAILURE("out of memory");
    for (const problem *p = made->problems; p < made->problems + made->count; p++) {
        int place = parameter_place(p->workload, "variant");
        int variants = place < 0 ? 1 : choice_count(&p->workload->parameters[place]);
        for (int variant = 0; variant < variants; variant++, all.count++) {
            all.problems[all.count] = *p;
            if (place >= 0)
                all.problems[all.count].values[place] = variant;
        }
    }
    free(made->problems);
    *made = all;
    return DONE;
}

outcome make_plan(const arguments *given, plan *made)
{
    *made = (plan){.problems = calloc((size_t)given->count + WORKLOAD_COUNT, sizeof(problem))};
    if (!made->problems)
        return FAILURE("out of memory");
    if (choose_workloads(given, made))
        return REFUSED;
    if (has_input_files(given) && made->count != 1)
        return REFUSAL("--input and --load need one workload, as in: pith run wordcount --input text=FILE");
    const char *folder = last_value(given, &load_option);
    if ((folder && load_parameters(made->problems, folder)) || apply_settings(given, made))
        return REFUSED;
    return last_value(given, &all_variants_option) ? expand_variants(made) : DONE;
}

outcome load_and_settle(const arguments *given, problem *p)
{
    FOR_USES(use, given, &input_option) {
        assignment file;
        if (split_assignment(use, &file) || load_input(p, file.name.text, file.value))
            return REFUSED;
    }
    const char *folder = last_value(given, &load_option);
    return folder && load_other_inputs(p, folder) ? REFUSED : problem_settle(p);
}
