/* pith compare */
#include "commands.h"
#include "comparison.h"
#include "comparison_table.h"
#include "harness/result_file.h"
#include "support/claims.h"
#include "support/document.h"

#include <stdlib.h>
#include <string.h>

static const option backends_option = {"backends", "A,B", .help = "in one file, back end A's time over B's"};
static const option only_option = {"only", "NAME,...", .help = "compare just these workloads"};
static const option fail_below_option = {
    "fail-below", "R", .help = "exit with 1 if a ratio is below R, or a run failed or is absent"};

typedef struct compare_state {
    const char *paths[2];
    json_t *files[2];
    int count;
    phrase backends[2]; /* empty without --backends */
    double least_ratio; /* 0 without --fail-below */
} compare_state;

static void compare_state_drop(compare_state *s)
{
    json_decref(s->files[0]);
    json_decref(s->files[1]);
}

static json_t *results_of(const compare_state *s, int file)
{
    return json_object_get(s->files[file], "results");
}

/* Refuses a name that no result in the first file has under `key`. */
static outcome require_name(const compare_state *s, const char *kind, const char *key, const char *name)
{
    PITH_SCOPED(json_t) *seen = json_object();
    PITH_HEAP const char **names = NULL;
    PITH_TRY(ALLOCATE(names, (pith_index)json_array_size(results_of(s, 0))));
    int count = 0;
    size_t k;
    json_t *entry;
    json_array_foreach(results_of(s, 0), k, entry) {
        const char *text = text_member(entry, key, "");
        if (!json_object_get(seen, text) && !json_object_set(seen, text, json_true()))
            names[count++] = text;
    }
    int index;
    return find_name(kind, name, names, count, &index) ? REFUSAL("%s: %s", s->paths[0], last_cause()) : DONE;
}

static outcome read_options(const arguments *given, compare_state *s)
{
    const char *least = last_value(given, &fail_below_option);
    if (least && !(parse_number(least, &s->least_ratio) && s->least_ratio > 0))
        return REFUSAL("--fail-below must be a number above 0, not '%s'", least);
    FOR_USES(operand, given, NULL)
        s->paths[s->count++] = operand->text;
    if (!s->count)
        return REFUSAL("compare: name one result file or two; see pith compare --help");
    const char *pair = last_value(given, &backends_option);
    if (!pair)
        return DONE;
    const char *comma = strchr(pair, ',');
    if (!comma || s->count > 1)
        return REFUSAL(
            "--backends takes two names and one file, as in: pith compare gpu.json --backends opencl,cuda");
    append(&s->backends[0], "%.*s", (int)(comma - pair), pair);
    append(&s->backends[1], "%s", comma + 1);
    return DONE;
}

/* Drops the first file's results of the workloads that are not in a comma-separated list. */
static outcome keep_only(const compare_state *s, const char *list)
{
    PITH_SCOPED(json_t) *wanted = json_object();
    while (list) {
        const phrase name = take_item(&list, ',');
        PITH_TRY(require_name(s, "workload", "workload", name.text));
        PITH_TRY(outcome_of_json(json_object_set(wanted, name.text, json_true())));
    }
    json_t *results = results_of(s, 0);
    for (size_t k = json_array_size(results); k-- > 0;)
        if (!json_object_get(wanted, text_member(json_array_get(results, k), "workload", "")))
            json_array_remove(results, k);
    return DONE;
}

static outcome read_files(const arguments *given, compare_state *s)
{
    for (int k = 0; k < s->count; k++)
        PITH_TRY(read_result_file(s->paths[k], false, &s->files[k]));
    for (int k = 0; k < 2 && last_value(given, &backends_option); k++)
        PITH_TRY(require_name(s, "back end", "backend", s->backends[k].text));
    const char *only = last_value(given, &only_option);
    return only ? keep_only(s, only) : DONE;
}

static json_t *list_or_empty(const json_t *file, const char *key)
{
    json_t *list = json_object_get(file, key);
    return json_is_array(list) ? json_incref(list) : json_array();
}

static json_t *members_of(const compare_state *s)
{
    PITH_SCOPED(json_t) *first = runs_of(results_of(s, 0), NULL);
    PITH_SCOPED(json_t) *second = runs_of(results_of(s, 1), NULL);
    if (s->count == 2)
        return json_pack("{so}", "comparisons", compare_files(first, second));
    if (*s->backends[0].text)
        return json_pack("{so}", "comparisons",
                         compare_backends(first, s->backends[0].text, s->backends[1].text));
    return json_pack("{so so so}", "comparisons", compare_peers(first), "missing",
                     list_or_empty(s->files[0], "missing"), "not_comparable",
                     list_or_empty(s->files[0], "not_comparable"));
}

static outcome require_something(const compare_state *s, const json_t *members)
{
    size_t k, i;
    const json_t *comparison, *row;
    json_array_foreach(json_object_get(members, "comparisons"), k, comparison)
        json_array_foreach(json_object_get(comparison, "cases"), i, row)
            if (json_is_object(json_object_get(row, "subject")))
                return DONE;
    if (s->count == 2)
        return REFUSAL("%s and %s have no workload with equal parameters on a like back end", s->paths[0],
                       s->paths[1]);
    if (*s->backends[0].text)
        return REFUSAL("%s has no workload with equal parameters on both back ends", s->paths[0]);
    if (json_array_size(json_object_get(members, "missing")) && s->least_ratio == 0)
        return DONE;
    return REFUSAL("%s has no peer with the workload and parameters of a run of Pith's; name a second file, "
                   "or use --backends",
                   s->paths[0]);
}

/* What the baseline did must not be slower, wrong or absent in the subject. */
static outcome require_ratios(const json_t *members, double least)
{
    int regressions = 0;
    phrase first = {0};
    size_t k, i;
    const json_t *comparison, *row;
    json_array_foreach(json_object_get(members, "comparisons"), k, comparison) {
        json_array_foreach(json_object_get(comparison, "cases"), i, row) {
            const json_t *subject = json_object_get(row, "subject");
            double ratio = number_member(row, "ratio");
            if ((number_member(subject, "seconds") > 0 && (ratio == 0 || ratio >= least)) || regressions++)
                continue;
            first = case_phrase(row);
            if (ratio > 0)
                append(&first, " has the ratio %.4g, below %g", ratio, least);
            else
                append(&first, json_is_object(subject) ? " failed" : " was not run");
        }
    }
    return regressions ? FAILURE("%d regression%s; %s", regressions, regressions == 1 ? "" : "s", first.text)
                       : DONE;
}

static outcome report_ratios(const compare_state *s, const char *json_path)
{
    PITH_SCOPED(json_t) *members = members_of(s);
    PITH_TRY(members ? require_something(s, members) : OUT_OF_MEMORY());
    if (!replaces_table(json_path)) {
        const char *const files[] = {"first", "second"};
        const char *const backends[] = {s->backends[0].text, s->backends[1].text};
        print_comparisons(members, s->count == 2 ? files : *backends[0] ? backends : NULL);
    }
    PITH_TRY(write_document(json_path, json_incref(members)));
    return s->least_ratio > 0 ? require_ratios(members, s->least_ratio) : DONE;
}

static outcome compare(const arguments *given)
{
    PITH_SCOPED(compare_state) s = {0};
    const char *json_path = last_value(given, &json_option);
    PITH_TRY(read_options(given, &s));
    for (int k = 0; k < s.count; k++)
        PITH_TRY(claim_input(s.paths[k]));
    PITH_TRY(claim_output("--json", json_path));
    PITH_TRY(read_files(given, &s));
    return report_ratios(&s, json_path);
}

const command compare_command = {
    .name = "compare",
    .operands = "A.json [B.json]",
    .summary = "Gives A's times over B's, or in one file each peer's over Pith's, and their geometric mean",
    .max_operands = 2,
    .options = {&backends_option, &only_option, &fail_below_option, &json_option},
    .examples = "  pith compare before.json after.json --fail-below 0.9\n"
                "  pith compare peers.json --only softmax,haversine\n"
                "  pith compare gpu.json --backends opencl,cuda\n",
    .run = compare,
};
