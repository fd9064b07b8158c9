#include "comparison.h"

#include "support/json_file.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

/* ---- Results ---- */

static bool has(const json_t *object, const char *key, const char *text)
{
    return !strcmp(text_member(object, key, ""), text);
}

static bool share(const json_t *a, const json_t *b, const char *key)
{
    return has(a, key, text_member(b, key, ""));
}

/* 0 for a FAIL, whatever its file says. */
static double median_of(const json_t *entry)
{
    return has(entry, "verdict", "FAIL") ? 0 : number_member(json_object_get(entry, "seconds"), "median");
}

/* Of two runs of a case, a failure counts first, then a verified time, then the lower time. */
static bool outranks(const json_t *entry, const json_t *other)
{
    if (share(entry, other, "verdict"))
        return median_of(entry) < median_of(other);
    return has(entry, "verdict", "FAIL") || has(other, "verdict", "UNCHECKED");
}

/* Text for the caller to free, equal for equal values. Releases `value`. */
static char *key_of(json_t *value)
{
    char *key = json_dumps(value, JSON_COMPACT | JSON_SORT_KEYS);
    json_decref(value);
    return key;
}

/* Every number becomes a real, so that 1 equals 1.0. */
static char *case_key(json_t *entry)
{
    json_t *params = json_object();
    const char *name;
    json_t *value;
    json_object_foreach(json_object_get(entry, "params"), name, value)
        json_object_set_new(params, name,
                            json_is_number(value) ? json_real(json_number_value(value)) : json_incref(value));
    return key_of(json_pack("[Oo]", json_object_get(entry, "workload"), params));
}

/* ---- Series: {"name": {what tells it from the others}, "cases": {key: result}} ---- */

static json_t *name_of(const json_t *series)
{
    return json_object_get(series, "name");
}

static double units_of(const json_t *series)
{
    return number_member(name_of(series), "compute_units");
}

static bool add_result(json_t *all, json_t *entry)
{
    /* Several on serial are MPI ranks, which are a parameter of the case. */
    double units = has(entry, "backend", "serial") ? 1 : number_member(entry, "compute_units");
    json_t *name =
        json_pack("{ss ss ss sI}", "implementation", text_member(entry, "implementation", "pith"), "backend",
                  text_member(entry, "backend", ""), "device", text_member(entry, "device", ""),
                  "compute_units", (json_int_t)fmin(units, 0x1p53));
    char *series_key = key_of(json_incref(name));
    char *key = case_key(entry);
    if (series_key && !json_object_get(all, series_key))
        json_object_set_new(all, series_key, json_pack("{sO s{}}", "name", name, "cases"));
    json_t *cases = json_object_get(json_object_get(all, series_key), "cases");
    json_t *earlier = json_object_get(cases, key);
    bool added = (earlier && !outranks(entry, earlier)) || !json_object_set(cases, key, entry);
    free(key);
    free(series_key);
    json_decref(name);
    return added;
}

/* An object of series, in the order of their first results. */
static json_t *series_of(json_t *results)
{
    json_t *all = json_object();
    size_t k;
    json_t *entry;
    json_array_foreach(results, k, entry) {
        if (!add_result(all, entry)) {
            json_decref(all);
            return NULL;
        }
    }
    return all;
}

/* Counts the series whose names have every member of `pattern`, and finds the one with the most threads. */
static int find_series(json_t *all, json_t *pattern, json_t **found)
{
    int count = 0;
    const char *key;
    json_t *series;
    *found = NULL;
    json_object_foreach(all, key, series) {
        bool fits = true;
        const char *member;
        json_t *value;
        json_object_foreach(pattern, member, value)
            fits = fits && json_equal(value, json_object_get(name_of(series), member));
        if (fits && (!count++ || units_of(series) > units_of(*found)))
            *found = series;
    }
    return count;
}

/* ---- Comparisons ---- */

static json_t *side_json(const json_t *entry)
{
    double median = median_of(entry);
    return json_pack("{ss so}", "verdict", text_member(entry, "verdict", ""), "seconds",
                     median > 0 ? json_real(median) : json_null());
}

/* `subject` may be NULL. */
static json_t *case_json(const json_t *baseline, const json_t *subject)
{
    bool timed = median_of(baseline) > 0 && median_of(subject) > 0;
    return json_pack("{sO sO so so? so? sb}", "workload", json_object_get(baseline, "workload"), "params",
                     json_object_get(baseline, "params"), "baseline", side_json(baseline), "subject",
                     subject ? side_json(subject) : NULL, "ratio",
                     timed ? json_real(median_of(baseline) / median_of(subject)) : NULL, "verified",
                     has(baseline, "verdict", "PASS") && has(subject, "verdict", "PASS"));
}

static json_t *summary_json(const json_t *cases)
{
    double logarithms = 0;
    int compared = 0;
    int unchecked = 0;
    json_t *worst = NULL;
    size_t k;
    json_t *row;
    json_array_foreach(cases, k, row) {
        double ratio = number_member(row, "ratio");
        if (ratio <= 0)
            continue;
        logarithms += log(ratio);
        compared++;
        unchecked += !json_is_true(json_object_get(row, "verified"));
        if (!worst || ratio < number_member(worst, "ratio"))
            worst = row;
    }
    return json_pack("{si si so? sO?}", "compared", compared, "unchecked", unchecked, "geometric_mean",
                     compared ? json_real(exp(logarithms / compared)) : NULL, "worst", worst);
}

/* Appends a comparison with a row for each of the baseline's cases. `subject` may be NULL. On failure it
 * releases the array and leaves NULL. */
static void add_comparison(json_t **comparisons, json_t *baseline, json_t *subject)
{
    json_t *cases = json_array();
    bool lost = false;
    const char *key;
    json_t *entry;
    json_object_foreach(json_object_get(baseline, "cases"), key, entry)
        lost |= json_array_append_new(
                    cases, case_json(entry, json_object_get(json_object_get(subject, "cases"), key))) != 0;
    json_t *comparison =
        json_pack("{sO sO? so}", "baseline", name_of(baseline), "subject", name_of(subject), "cases", cases);
    lost = lost || !comparison || json_object_update_new(comparison, summary_json(cases));
    if (json_array_append_new(*comparisons, comparison) || lost) {
        json_decref(*comparisons);
        *comparisons = NULL;
    }
}

json_t *compare_peers(json_t *results)
{
    json_t *all = series_of(results);
    json_t *comparisons = all ? json_array() : NULL;
    const char *key;
    json_t *peer;
    json_object_foreach(all, key, peer) {
        if (has(name_of(peer), "implementation", "pith"))
            continue;
        json_t *pattern = json_copy(name_of(peer));
        json_object_set_new(pattern, "implementation", json_string("pith"));
        if (units_of(peer) == 0)
            json_object_del(pattern, "compute_units");
        json_t *pith;
        find_series(all, pattern, &pith);
        add_comparison(&comparisons, peer, pith);
        json_decref(pattern);
    }
    json_decref(all);
    return comparisons;
}

static json_t *pith_on(json_t *all, const char *backend)
{
    json_t *pattern = json_pack("{ss ss}", "implementation", "pith", "backend", backend);
    json_t *found = NULL;
    if (pattern)
        find_series(all, pattern, &found);
    json_decref(pattern);
    return found;
}

json_t *compare_backends(json_t *results, const char *baseline, const char *backend)
{
    json_t *all = series_of(results);
    json_t *comparisons = all ? json_array() : NULL;
    if (pith_on(all, baseline))
        add_comparison(&comparisons, pith_on(all, baseline), pith_on(all, backend));
    json_decref(all);
    return comparisons;
}

/* Gives up one member of the name after another, until the rest picks out one series on each side. */
static json_t *counterpart(json_t *series, json_t *its_file, json_t *other_file)
{
    static const char *const given_up[] = {"device", "compute_units", "backend", "implementation"};
    json_t *pattern = json_copy(name_of(series));
    json_t *found = NULL;
    json_t *itself;
    for (size_t k = 0; k < sizeof given_up / sizeof *given_up && find_series(its_file, pattern, &itself) == 1;
         k++) {
        if (find_series(other_file, pattern, &found) == 1)
            break;
        found = NULL;
        json_object_del(pattern, given_up[k]);
    }
    json_decref(pattern);
    return found;
}

json_t *compare_files(json_t *baseline, json_t *results)
{
    json_t *before = series_of(baseline);
    json_t *after = series_of(results);
    json_t *comparisons = before && after ? json_array() : NULL;
    const char *key;
    json_t *series;
    json_object_foreach(before, key, series)
        add_comparison(&comparisons, series, counterpart(series, before, after));
    json_decref(before);
    json_decref(after);
    return comparisons;
}
