#include "harness/result_json.h"

#include "harness/elements.h"
#include "harness/memory.h"
#include "harness/parameters.h"
#include "runtime/core/hash.h"

#include <inttypes.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

#ifdef __clang__
#define COMPILER __VERSION__
#else
#define COMPILER "gcc " __VERSION__
#endif

extern const char built_commit[]; /* from cmake/WriteCommit.cmake */

const char *const bound_names[] = {
    [MEMORY_BOUND] = "memory", [COMPUTE_BOUND] = "compute", [LATENCY_BOUND] = "latency"};

json_t *machine_json(void)
{
    const pith_device_info *host = pith_device_describe(pith_host());
    struct utsname names = {0};
    uname(&names);
    const phrase system = phrase_of("%s %s %s", names.sysname, names.release, names.machine);

    char date[32];
    struct tm utc;
    time_t now = time(NULL);
    strftime(date, sizeof date, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&now, &utc));

    return json_pack("{so si sI sI so so ss ss ss}", "cpu", text_json(host->model), "cores",
                     (int)sysconf(_SC_NPROCESSORS_ONLN), "memory_bytes", (json_int_t)host->memory_bytes,
                     "cache_bytes", (json_int_t)host->cache_bytes, "system", text_json(system.text),
                     "compiler", text_json(COMPILER), "version", PITH_VERSION, "commit", built_commit, "date",
                     date);
}

/* JSON has no number for NaN or an infinity, so those are words. */
static json_t *scalar_json(const array *a)
{
    if (!is_real_type(a->spec->type))
        return json_integer(integer_at(a->spec->type, a->after.data, 0));
    double value = number_at(a->spec->type, a->after.data, 0);
    if (isfinite(value))
        return json_real(value);
    return json_string(isnan(value) ? "nan" : number_phrase(value).text);
}

json_t *outputs_json(const problem *p)
{
    PITH_SCOPED(json_t) *object = json_object();
    FOR_ARRAYS(k, p, OUTPUT) {
        const array *a = &p->arrays[k];
        if (array_count(a) == 1 && json_object_set_new(object, a->spec->name, scalar_json(a)))
            return NULL;
    }
    return PITH_KEEP(object);
}

uint64_t outputs_digest(const problem *p)
{
    uint64_t digest = 0;
    FOR_ARRAYS(k, p, OUTPUT)
        digest = XXH3_64bits_withSeed(p->arrays[k].after.data, (size_t)array_bytes(&p->arrays[k]), digest);
    return digest;
}

static json_t *seconds_json(const result *r)
{
    if (r->verdict == VERDICT_FAIL)
        return json_null();
    const timing *t = &r->seconds;
    return json_pack("{sf sf sf}", "median", t->median, "min", t->min, "max", t->max);
}

static json_t *setup_json(const result *r)
{
    if (r->verdict == VERDICT_FAIL)
        return json_null();
    const timing *t = &r->seconds;
    return json_pack("{sf sf sf sf sf}", "compile", t->compile, "transfer", t->transfer, "warm_up",
                     t->warm_up, "generate", t->generate, "verify", t->verify);
}

/* Also NULL if there are none. */
static json_t *phases_json(const result *r)
{
    json_t *list = r->seconds.phases[0].name ? json_array() : NULL;
    for (const phase *timed = r->seconds.phases; timed->name; timed++)
        json_array_append_new(
            list, json_pack("{ss sI sf sf}", "name", timed->name, "bytes", (json_int_t)timed->bytes,
                            "seconds", timed->seconds, "bytes_per_second",
                            timed->seconds > 0 ? (double)timed->bytes / timed->seconds : 0));
    return list;
}

/* The widest real type among the inputs, or if they have none among all the arrays. */
static const char *precision_of(const problem *p)
{
    static const direction groups[] = {INPUT, IN_OUT | WORK};
    for (int group = 0; group < 2; group++) {
        const char *widest = NULL;
        FOR_ARRAYS(k, p, groups[group]) {
            pith_type type = p->arrays[k].spec->type;
            if (type == PITH_F64 || (type == PITH_F32 && !widest))
                widest = pith_type_name(type);
        }
        if (widest)
            return widest;
    }
    return "integer";
}

json_t *limits_json(const pith_device_info *device, const limits *found)
{
    return json_pack("{ss so si sf sf sf}", "backend", device->backend, "device", text_json(device->model),
                     "compute_units", device->compute_units, "bytes_per_second", found->bytes_per_second,
                     "f32_per_second", found->f32_per_second, "f64_per_second", found->f64_per_second);
}

json_t *result_json(const problem *p, const pith_device_info *device, const result *r)
{
    static const char *const verdicts[] = {"FAIL", "UNCHECKED", "PASS"};
    cost work = p->workload->cost(p);
    bool fits_in_cache = fmin(device_footprint(p), work.bytes) <= (double)device->cache_bytes;
    const phrase digest = phrase_of("%016" PRIx64, r->has_outputs ? outputs_digest(p) : 0);
    /* clang-format off */
    return json_pack("{ss ss ss so ss so si so ss so* so so si sI sI ss ss so* so* sb so ss*}",
        "workload", p->workload->name,
        "implementation", "pith",
        "backend", device->backend,
        "device", text_json(device->model),
        "device_name", device->name,
        "target", text_json(device->target),
        "compute_units", device->compute_units,
        "params", parameters_json(p),
        "verdict", verdicts[r->verdict],
        "reason", r->verdict == VERDICT_FAIL ? text_json(r->reason.text) : NULL,
        "seconds", seconds_json(r),
        "setup_seconds", setup_json(r),
        "repetitions", r->seconds.repetitions,
        "bytes", (json_int_t)work.bytes,
        "operations", (json_int_t)work.operations,
        "bound", bound_names[p->workload->bound],
        "precision", precision_of(p),
        "launches", work.launches > 0 ? json_integer((json_int_t)work.launches) : NULL,
        "phases", phases_json(r),
        "fits_in_cache", fits_in_cache,
        "outputs", r->has_outputs ? outputs_json(p) : json_object(),
        "digest", r->has_outputs ? digest.text : NULL);
    /* clang-format on */
}
