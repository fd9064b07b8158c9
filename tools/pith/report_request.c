#include "report_request.h"

#include "comparison.h"
#include "harness/result_file.h"

/* Files are from one machine if this is equal. A virtual machine's memory varies from boot to boot. */
static json_t *machine_key(const json_t *document)
{
    const json_t *m = json_object_get(document, "machine");
    return key_of(json_pack("[sfssss]", text_member(m, "cpu", ""), number_member(m, "cores"),
                            text_member(m, "system", ""), text_member(m, "compiler", ""),
                            text_member(m, "version", ""), text_member(m, "commit", "")));
}

static outcome add_file(const char *path, json_t *files, json_t *all, json_t *suite, json_t *solves)
{
    PITH_SCOPED(json_t) *document = NULL;
    PITH_TRY(read_result_file(path, true, &document));
    if (is_solve(document))
        return outcome_of_json(json_array_append(solves, document));
    PITH_SCOPED(json_t) *machine = machine_key(document);
    PITH_SCOPED(json_t) *listed = machine ? runs_of(json_object_get(document, "results"), machine) : NULL;
    PITH_SCOPED(json_t) *runs = without_repeats(listed);
    json_object_del(document, "results");

    bool has_peers = false;
    size_t k;
    json_t *item;
    json_array_foreach(runs, k, item) {
        json_t *place = json_pack("{sI sI}", "file", (json_int_t)json_array_size(files), "id",
                                  (json_int_t)json_array_size(all));
        PITH_TRY(outcome_of_json(json_object_update_new(item, place) || json_array_append(all, item)));
        has_peers |= !is_pith(item);
    }
    if (!has_peers)
        PITH_TRY(outcome_of_json(json_array_extend(suite, runs)));
    json_array_foreach(json_object_get(document, "limits"), k, item)
        PITH_TRY(outcome_of_json(json_object_set_new(item, "series", series_name(item, machine))));

    const char *name = strcmp(path, "-") ? basename(path) : "standard input";
    return outcome_of_json(json_array_append_new(
        files, json_pack("{so sO sO}", "name", text_json(name), "runs", runs, "document", document)));
}

static json_t *distinct_ids(const json_t *runs)
{
    json_t *kept = without_repeats(runs), *run;
    size_t k;
    json_array_foreach(kept, k, run)
        json_array_set(kept, k, json_object_get(run, "id"));
    return kept;
}

outcome make_report_request(const arguments *given, const char *baseline, json_t **request)
{
    PITH_SCOPED(json_t) *files = json_array();
    PITH_SCOPED(json_t) *all = json_array();
    PITH_SCOPED(json_t) *suite = json_array();
    PITH_SCOPED(json_t) *solves = json_array();
    FOR_USES(operand, given, NULL)
        PITH_TRY(add_file(operand->text, files, all, suite, solves));
    *request = json_pack("{sO sO so so so so}", "files", files, "solves", solves, "distinct",
                         distinct_ids(all), "suite", distinct_ids(suite), "peers", compare_peers(all),
                         "baseline", text_json(baseline ? baseline : ""));
    return *request ? DONE : OUT_OF_MEMORY();
}
