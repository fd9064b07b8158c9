#include "comparison.h"

#include <math.h>

/* ---- Finding series and runs ---- */

/* Runs, arranged for looking up. */
typedef struct run_index {
    json_t *runs;   /* without repeats */
    json_t *series; /* their names, by key */
    json_t *cases;  /* by key, an array of all the runs of each, repeats too */
} run_index;

static void run_index_drop(run_index *index)
{
    json_decref(index->runs);
    json_decref(index->series);
    json_decref(index->cases);
}

static json_t *series_of(const json_t *run)
{
    return json_object_get(run, "series");
}

static double units_of(const json_t *series)
{
    return number_member(series, "compute_units");
}

static bool make_index(run_index *index, const json_t *runs)
{
    *index = (run_index){without_repeats(runs), json_object(), json_object()};
    size_t k;
    json_t *run;
    json_array_foreach(runs, k, run) {
        PITH_SCOPED(json_t) *series_key = key_of(json_incref(series_of(run)));
        const char *case_key = text_member(run, "case", "");
        if (!json_object_get(index->cases, case_key))
            json_object_set_new(index->cases, case_key, json_array());
        if (json_array_append(json_object_get(index->cases, case_key), run) ||
            json_object_set(index->series, json_string_value(series_key), series_of(run)))
            return false;
    }
    return index->runs;
}

/* Whether a series' name has every member of `pattern`. Nothing fits NULL. */
static bool fits(const json_t *series, json_t *pattern)
{
    const char *member;
    json_t *value;
    json_object_foreach(pattern, member, value)
        if (!json_equal(value, json_object_get(series, member)))
            return false;
    return pattern;
}

/* Counts the series that fit, and finds the one with the most threads. */
static int find_series(const run_index *index, json_t *pattern, json_t **found)
{
    int count = 0;
    const char *key;
    json_t *series;
    *found = NULL;
    json_object_foreach(index->series, key, series)
        if (fits(series, pattern) && (!count++ || units_of(series) > units_of(*found)))
            *found = series;
    return count;
}

static bool is_better_match(const json_t *run, const json_t *other, const json_t *baseline)
{
    const double file = number_member(baseline, "file");
    const bool at_home = number_member(run, "file") == file;
    if (at_home != (number_member(other, "file") == file))
        return at_home;
    const double more_units = units_of(series_of(run)) - units_of(series_of(other));
    return more_units == 0 ? outranks(run, other) : more_units > 0;
}

/* The run of the baseline's case in a series that fits; NULL if there is none. */
static json_t *find_match(const run_index *index, json_t *pattern, const json_t *baseline)
{
    const json_t *candidates = json_object_get(index->cases, text_member(baseline, "case", ""));
    json_t *found = NULL, *run;
    size_t k;
    json_array_foreach(candidates, k, run)
        if (fits(series_of(run), pattern) && (!found || is_better_match(run, found, baseline)))
            found = run;
    return found;
}

/* ---- Ratios ---- */

static json_t *side_json(const json_t *run)
{
    return json_pack("{ss so sO*}", "verdict", verdict_of(run), "seconds",
                     median_of(run) > 0 ? json_real(median_of(run)) : json_null(), "run",
                     json_object_get(run, "id"));
}

/* `subject` may be NULL. */
static json_t *case_json(const json_t *baseline, const json_t *subject)
{
    const json_t *result = json_object_get(baseline, "result");
    const bool timed = median_of(baseline) > 0 && median_of(subject) > 0;
    return json_pack("{sO sO so so? so? sb}", "workload", json_object_get(result, "workload"), "params",
                     json_object_get(result, "params"), "baseline", side_json(baseline), "subject",
                     subject ? side_json(subject) : NULL, "ratio",
                     timed ? json_real(median_of(baseline) / median_of(subject)) : NULL, "verified",
                     !strcmp(verdict_of(baseline), "PASS") && !strcmp(verdict_of(subject), "PASS"));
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

/* Sets a run against its match, in the comparison of their two series. `pairs` holds those by key. */
static bool add_case(json_t *pairs, const json_t *baseline, const run_index *subjects, json_t *pattern)
{
    const json_t *subject = find_match(subjects, pattern, baseline);
    json_t *series = series_of(subject);
    if (!subject)
        find_series(subjects, pattern, &series);
    PITH_SCOPED(json_t) *fresh =
        json_pack("{sO sO? s[]}", "baseline", series_of(baseline), "subject", series, "cases");
    PITH_SCOPED(json_t) *key = key_of(json_incref(fresh));
    if (!json_object_get(pairs, json_string_value(key)))
        json_object_set(pairs, json_string_value(key), fresh);
    json_t *cases = json_object_get(json_object_get(pairs, json_string_value(key)), "cases");
    return !json_array_append_new(cases, case_json(baseline, subject));
}

static json_t *summed_up(json_t *pairs)
{
    PITH_SCOPED(json_t) *comparisons = json_array();
    const char *key;
    json_t *comparison;
    json_object_foreach(pairs, key, comparison)
        if (json_object_update_new(comparison, summary_json(json_object_get(comparison, "cases"))) ||
            json_array_append(comparisons, comparison))
            return NULL;
    return PITH_KEEP(comparisons);
}

/* ---- What is set against what ---- */

json_t *compare_peers(const json_t *runs)
{
    PITH_SCOPED(run_index) all = {0};
    PITH_SCOPED(json_t) *pairs = json_object();
    if (!make_index(&all, runs))
        return NULL;
    size_t k;
    json_t *run;
    json_array_foreach(all.runs, k, run) {
        if (is_pith(run))
            continue;
        PITH_SCOPED(json_t) *pattern =
            merged_json(json_copy(series_of(run)), json_pack("{ss}", "implementation", "pith"));
        if (units_of(pattern) == 0)
            json_object_del(pattern, "compute_units");
        if (!pattern || !add_case(pairs, run, &all, pattern))
            return NULL;
    }
    return summed_up(pairs);
}

static json_t *pith_on(const run_index *all, const char *backend)
{
    PITH_SCOPED(json_t) *pattern = json_pack("{ss ss}", "implementation", "pith", "backend", backend);
    json_t *found;
    find_series(all, pattern, &found);
    return found;
}

json_t *compare_backends(const json_t *runs, const char *baseline, const char *backend)
{
    PITH_SCOPED(run_index) all = {0};
    PITH_SCOPED(json_t) *pairs = json_object();
    if (!make_index(&all, runs))
        return NULL;
    json_t *first = pith_on(&all, baseline), *second = pith_on(&all, backend), *run;
    size_t k;
    json_array_foreach(all.runs, k, run)
        if (fits(series_of(run), first) && !add_case(pairs, run, &all, second))
            return NULL;
    return summed_up(pairs);
}

/* Gives up one member of the name after another, until the rest picks out one series on each side. */
static json_t *counterpart(json_t *series, const run_index *its_file, const run_index *other_file)
{
    static const char *const given_up[] = {"device", "compute_units", "backend", "implementation"};
    PITH_SCOPED(json_t) *pattern = json_copy(series);
    json_t *found;
    for (size_t k = 0; k < sizeof given_up / sizeof *given_up && find_series(its_file, pattern, &found) == 1;
         k++) {
        if (find_series(other_file, pattern, &found) == 1)
            return found;
        json_object_del(pattern, given_up[k]);
    }
    return NULL;
}

json_t *compare_files(const json_t *baseline, const json_t *runs)
{
    PITH_SCOPED(run_index) before = {0};
    PITH_SCOPED(run_index) after = {0};
    PITH_SCOPED(json_t) *pairs = json_object();
    if (!make_index(&before, baseline) || !make_index(&after, runs))
        return NULL;
    size_t k;
    json_t *run;
    json_array_foreach(before.runs, k, run)
        if (!add_case(pairs, run, &after, counterpart(series_of(run), &before, &after)))
            return NULL;
    return summed_up(pairs);
}
