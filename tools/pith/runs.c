#include "runs.h"

#include <math.h>

const char *verdict_of(const json_t *run)
{
    return text_member(json_object_get(run, "result"), "verdict", "FAIL");
}

double median_of(const json_t *run)
{
    const json_t *seconds = json_object_get(json_object_get(run, "result"), "seconds");
    return strcmp(verdict_of(run), "FAIL") ? number_member(seconds, "median") : 0;
}

bool is_pith(const json_t *run)
{
    return !strcmp(text_member(json_object_get(run, "series"), "implementation", ""), "pith");
}

bool outranks(const json_t *run, const json_t *other)
{
    if (!strcmp(verdict_of(run), verdict_of(other)))
        return median_of(run) < median_of(other);
    return !strcmp(verdict_of(run), "FAIL") || !strcmp(verdict_of(other), "UNCHECKED");
}

json_t *key_of(json_t *value)
{
    PITH_HEAP char *text = json_dumps(value, JSON_COMPACT | JSON_SORT_KEYS);
    json_decref(value);
    return json_string(text);
}

/* Every number becomes a real, so that 1 equals 1.0. */
static json_t *case_key(const json_t *result)
{
    json_t *params = json_object(), *value;
    const char *name;
    json_object_foreach(json_object_get(result, "params"), name, value)
        json_object_set_new(params, name,
                            json_is_number(value) ? json_real(json_number_value(value)) : json_incref(value));
    return key_of(json_pack("[Oo]", json_object_get(result, "workload"), params));
}

json_t *series_name(const json_t *result, json_t *machine)
{
    /* Several on serial are MPI ranks, which are a parameter of the case. */
    const char *backend = text_member(result, "backend", "");
    const double units = strcmp(backend, "serial") ? number_member(result, "compute_units") : 1;
    return json_pack("{ss ss ss sI sO*}", "implementation", text_member(result, "implementation", "pith"),
                     "backend", backend, "device", text_member(result, "device", ""), "compute_units",
                     (json_int_t)fmin(units, 0x1p53), "machine", machine);
}

json_t *runs_of(const json_t *results, json_t *machine)
{
    PITH_SCOPED(json_t) *runs = json_array();
    size_t k;
    json_t *result;
    json_array_foreach(results, k, result)
        if (json_array_append_new(runs, json_pack("{sO so so}", "result", result, "case", case_key(result),
                                                  "series", series_name(result, machine))))
            return NULL;
    return PITH_KEEP(runs);
}

json_t *without_repeats(const json_t *runs)
{
    PITH_SCOPED(json_t) *places = json_object();
    PITH_SCOPED(json_t) *kept = runs ? json_array() : NULL;
    size_t k;
    json_t *run;
    json_array_foreach(runs, k, run) {
        PITH_SCOPED(json_t) *key =
            key_of(json_pack("[OO]", json_object_get(run, "series"), json_object_get(run, "case")));
        const json_t *earlier = json_object_get(places, json_string_value(key));
        const size_t place = earlier ? (size_t)json_integer_value(earlier) : json_array_size(kept);
        if (earlier && outranks(run, json_array_get(kept, place)))
            json_array_set(kept, place, run);
        if (!earlier &&
            (json_object_set_new(places, json_string_value(key), json_integer((json_int_t)place)) ||
             json_array_append(kept, run)))
            return NULL;
    }
    return PITH_KEEP(kept);
}
