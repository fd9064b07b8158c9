#include "harness/trial.h"

#include "harness/elements.h"
#include "harness/memory.h"
#include "harness/verify.h"
#include "support/clock.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

/* ---- What a driver sees ---- */

pith_view *view_of(const trial *t, const char *name)
{
    return t->views[array_place(t->problem, name, EVERY_ARRAY)];
}

pith_view *packed_view_of(trial *t, const char *name, pith_type type)
{
    int k = array_place(t->problem, name, EVERY_ARRAY);
    if (!t->packed[k] || pith_view_describe(t->packed[k])->type != type) {
        pith_index count = (pith_index)array_bytes(&t->problem->arrays[k]) / pith_type_size(type);
        pith_view_release(t->packed[k]);
        if (pith_view_reinterpret(t->views[k], type, PITH_SHAPE(count), &t->packed[k]))
            return NULL;
    }
    return t->packed[k];
}

void *host_output(const trial *t, const char *name)
{
    return output(t->problem, name)->after.data;
}

void report_phase(trial *t, phase timed)
{
    phase *kept = t->phases;
    while (kept->name && (kept->bytes != timed.bytes || strcmp(kept->name, timed.name) != 0))
        kept++;
    assert(kept + 1 < t->phases + MAX_PHASES);
    if (!kept->name || timed.seconds < kept->seconds)
        *kept = timed;
}

/* ---- Moving the arrays ---- */

/* Where the device works on host memory, a mirror is the host's array itself. */
static pith_status place_arrays(trial *t, pith_device *device)
{
    FOR_ARRAYS(k, t->problem, EVERY_ARRAY) {
        const array *a = &t->problem->arrays[k];
        pith_view *host = a->after.view ? a->after.view : a->before.view;
        if (host)
            PITH_TRY(pith_view_mirror(host, a->spec->on_host ? pith_host() : device, &t->views[k]));
        else
            PITH_TRY(pith_view_create(device, a->spec->name, a->spec->type, a->shape, &t->views[k]));
    }
    return pith_queue_fence(t->queue);
}

/* Copies the inputs in, or the outputs back, and adds the time to *seconds. */
static pith_status transfer(const trial *t, direction way, double *seconds)
{
    const double start = clock_seconds();
    FOR_ARRAYS(k, t->problem, way) {
        const array *a = &t->problem->arrays[k];
        PITH_TRY(way == INPUT ? pith_deep_copy(t->views[k], a->before.view)
                              : pith_deep_copy(a->after.view, t->views[k]));
    }
    if (!t->device->host_memory)
        *seconds += clock_seconds() - start;
    return PITH_OK;
}

/* A reset from the device's own memory is a hundred times faster than from the host, which serves if there is
 * no room. */
static pith_status keep_initial_values(trial *t, pith_device *device)
{
    const pith_view_options options = {.uninitialized = true};
    FOR_ARRAYS(k, t->problem, OUTPUT) {
        const array *a = &t->problem->arrays[k];
        /* Twice its size leaves room for the workload's own needs. */
        if (!t->device->host_memory && a->before.view && !a->spec->on_host &&
            !require_bytes(device, 2 * array_bytes(a)) &&
            !pith_view_create_with(device, a->spec->name, a->spec->type, a->shape, &options, &t->initial[k]))
            PITH_TRY(pith_deep_copy(t->initial[k], t->views[k]));
    }
    return PITH_OK;
}

/* A real becomes NaN, and an integer a value that is neither small nor -1. */
static pith_status poison(const trial *t, int k)
{
    const array_spec *spec = t->problem->arrays[k].spec;
    uint64_t pattern;
    memset(&pattern, is_real_type(spec->type) ? 0xFF : 0xA5, sizeof pattern);
    pith_queue *queue = spec->on_host ? pith_device_queue(pith_host()) : t->queue;
    return pith_fill(queue, t->views[k], spec->type, &pattern);
}

/* ---- The benchmark ---- */

static pith_status prepare(void *context)
{
    trial *t = context;
    return t->problem->workload->prepare ? t->problem->workload->prepare(t) : PITH_OK;
}

static pith_status run(void *context)
{
    trial *t = context;
    return t->problem->workload->run(t);
}

static pith_status reset(void *context, bool with_poison)
{
    trial *t = context;
    FOR_ARRAYS(k, t->problem, OUTPUT) {
        pith_view *initial = t->initial[k] ? t->initial[k] : t->problem->arrays[k].before.view;
        if (initial)
            PITH_TRY(pith_deep_copy(t->views[k], initial));
        else if (with_poison)
            PITH_TRY(poison(t, k));
    }
    if (with_poison && t->problem->workload->clear)
        PITH_TRY(t->problem->workload->clear(t));
    return pith_queue_fence(t->queue);
}

static outcome check(void *context)
{
    const trial *t = context;
    PITH_TRY(outcome_of(transfer(t, OUTPUT, &(double){0})));
    return verify(t->problem);
}

pith_status trial_open(trial *t, const problem *p, pith_device *device, timing *seconds, benchmark *b)
{
    *t = (trial){.problem = p,
                 .queue = pith_device_queue(device),
                 .device = pith_device_describe(device),
                 .phases = seconds->phases};
    *b = (benchmark){device, t, prepare, run, reset, .check = check};
    PITH_TRY(place_arrays(t, device));
    PITH_TRY(transfer(t, INPUT, &seconds->transfer));
    return keep_initial_values(t, device);
}

void trial_drop(trial *t)
{
    if (t->state)
        t->problem->workload->release(t);
    for (int k = 0; k < MAX_ARRAYS; k++) {
        pith_view_release(t->initial[k]);
        pith_view_release(t->packed[k]);
        pith_view_release(t->views[k]);
    }
}

static outcome time_and_fetch(const problem *p, pith_device *device, int repetitions, contender *pith)
{
    PITH_SCOPED(trial) t = {0};
    benchmark b;
    PITH_TRY(outcome_of(trial_open(&t, p, device, &pith->result.seconds, &b)));
    PITH_TRY(time_alone(&b, pith, repetitions));
    return outcome_of(transfer(&t, OUTPUT, &pith->result.seconds.transfer));
}

result run_trial(problem *p, pith_device *device, trial_options options)
{
    PITH_SCOPED(contender) pith = {0};
    const outcome ran = time_and_fetch(p, device, options.repetitions, &pith);
    pith.result.has_outputs = !ran;
    if (!ran && options.unchecked)
        pith.result.verdict = VERDICT_UNCHECKED;
    else
        judge(&pith.result, ran ? ran : verify(p));
    return pith.result;
}
