/* pith list */
#include "commands.h"
#include "harness/parameters.h"
#include "harness/result_json.h"
#include "support/document.h"
#include "support/terminal.h"
#include "workloads/catalog.h"

static const char *const directions[] = {[INPUT] = "in", [OUTPUT] = "out", [IN_OUT] = "in-out"};

static phrase valid_phrase(const parameter *declared)
{
    int choices = choice_count(declared);
    return choices ? list_phrase(declared->choices, choices) : interval_phrase(declared->range);
}

static void print_row(const workload *w)
{
    int variant = parameter_place(w, "variant");
    printf("%-13s%-9s%s", w->name, bound_names[w->bound], w->summary);
    if (variant >= 0)
        printf(" [%s]", valid_phrase(&w->parameters[variant]).text);
    printf("\n");
}

static void print_details(const workload *w)
{
    printf("%s: %s\nPattern: %s; %s-bound\n\n", w->name, w->summary, w->pattern, bound_names[w->bound]);
    print_coloured(BOLD, 0, "parameter   small       medium      large       meaning");
    for (const parameter *p = w->parameters; p->name; p++) {
        printf("\n%-11s ", p->name);
        for (int size = 0; size < PRESETS; size++)
            printf("%-11s ", value_phrase(p, p->presets[size]).text);
        printf("%s: %s", p->meaning, valid_phrase(p).text);
    }
    if (w->limit)
        printf("\nLimit: %s", w->limit);
    printf("\n\n");
    print_coloured(BOLD, 0, "array       direction   dtype       shape");
    for (const array_spec *a = w->arrays; a->name; a++) {
        if (a->direction == WORK)
            continue;
        printf("\n%-11s %-11s %-11s %s", a->name, directions[a->direction], pith_type_name(a->type),
               declared_shape(a).text);
        if (a->variants)
            printf(" [%s]", a->variants);
    }
    printf("\n");
}

static json_t *words_json(const char *const *words, int most)
{
    json_t *list = json_array();
    for (int k = 0; k < most && words[k]; k++)
        json_array_append_new(list, json_string(words[k]));
    return list;
}

static json_t *workload_json(const workload *w)
{
    json_t *parameters = json_array();
    for (const parameter *p = w->parameters; p->name; p++) {
        json_t *choices = choice_count(p) ? words_json(p->choices, MAX_CHOICES) : NULL;
        json_array_append_new(parameters, json_pack("{ss ss ss so*}", "name", p->name, "meaning", p->meaning,
                                                    "valid", valid_phrase(p).text, "choices", choices));
    }
    json_t *sizes = json_object();
    for (preset size = SMALL; size < PRESETS; size++) {
        problem p = problem_of(w, size);
        json_object_set_new(sizes, preset_names[size], parameters_json(&p));
    }
    json_t *arrays = json_array();
    for (const array_spec *a = w->arrays; a->name; a++)
        if (a->direction != WORK)
            json_array_append_new(
                arrays, json_pack("{ss ss ss so ss*}", "name", a->name, "direction", directions[a->direction],
                                  "dtype", pith_type_name(a->type), "shape",
                                  words_json(a->shape, PITH_MAX_RANK), "variants", a->variants));
    return json_pack("{ss ss ss ss so ss* so so}", "name", w->name, "summary", w->summary, "pattern",
                     w->pattern, "bound", bound_names[w->bound], "parameters", parameters, "limit", w->limit,
                     "sizes", sizes, "arrays", arrays);
}

static outcome list(const arguments *given)
{
    const char *name = last_value(given, NULL);
    const char *json_path = last_value(given, &json_option);
    const workload *named = NULL;
    if (name)
        PITH_TRY(find_workload(name, &named));

    bool table = !replaces_table(json_path);
    if (table && named) {
        print_details(named);
    } else if (table) {
        print_coloured(BOLD, 0, "workload     bound    computes [variants]");
        printf("\n");
        for (int k = 0; k < WORKLOAD_COUNT; k++)
            print_row(catalog[k]);
    }
    json_t *workloads = json_array();
    for (int k = 0; k < WORKLOAD_COUNT; k++)
        if (!named || catalog[k] == named)
            json_array_append_new(workloads, workload_json(catalog[k]));
    return write_document(json_path, json_pack("{so}", "workloads", workloads));
}

const command list_command = {
    .name = "list",
    .operands = "[NAME]",
    .summary = "Lists the workloads, or the parameters and arrays of one",
    .max_operands = 1,
    .options = {&json_option},
    .examples = "  pith list\n"
                "  pith list softmax\n",
    .run = list,
};
