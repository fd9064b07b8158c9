#include "harness/trial.h"

#include "support/clock.h"
#include "harness/elements.h"
#include "harness/memory.h"
#include "harness/verify.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

/* Unless the user gives a count, repetitions go on until the budget is spent, within these bounds. */
static const double budget_seconds = 0.3;
enum { FEWEST_REPETITIONS = 3, MOST_REPETITIONS = 2000 };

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
    pith_status status = PITH_OK;
    FOR_ARRAYS(k, t->problem, EVERY_ARRAY) {
        const array *a = &t->problem->arrays[k];
        pith_view *host = a->after.view ? a->after.view : a->before.view;
        if (!host)
            status = pith_view_create(device, a->spec->name, a->spec->type, a->shape, &t->views[k]);
        else
            status = pith_view_mirror(host, a->spec->on_host ? pith_host() : device, &t->views[k]);
        if (status)
            return status;
    }
    return pith_queue_fence(t->queue);
}

/* Copies the inputs in, or the outputs back, and adds the time to *seconds. */
static pith_status transfer(const trial *t, direction way, double *seconds)
{
    pith_status status = PITH_OK;
    double start = clock_seconds();
    FOR_ARRAYS(k, t->problem, way) {
        const array *a = &t->problem->arrays[k];
        if (!status)
            status = way == INPUT ? pith_deep_copy(t->views[k], a->before.view)
                                  : pith_deep_copy(a->after.view, t->views[k]);
    }
    if (!t->device->host_memory)
        *seconds += clock_seconds() - start;
    return status;
}

/* A reset from the device's own memory is a hundred times faster than from the host, which serves if there is
 * no room. */
static pith_status keep_initial_values(trial *t, pith_device *device)
{
    const pith_view_options options = {.uninitialized = true};
    pith_status status = PITH_OK;
    FOR_ARRAYS(k, t->problem, OUTPUT) {
        const array *a = &t->problem->arrays[k];
        /* Twice its size leaves room for the workload's own needs. */
        if (!status && !t->device->host_memory && a->before.view && !a->spec->on_host &&
            !require_bytes(device, 2 * array_bytes(a)) &&
            !pith_view_create_with(device, a->spec->name, a->spec->type, a->shape, &options, &t->initial[k]))
            status = pith_deep_copy(t->initial[k], t->views[k]);
    }
    return status;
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

pith_status trial_reset(trial *t, bool with_poison)
{
    FOR_ARRAYS(k, t->problem, OUTPUT) {
        pith_view *initial = t->initial[k] ? t->initial[k] : t->problem->arrays[k].before.view;
        pith_status status = PITH_OK;
        if (initial)
            status = pith_deep_copy(t->views[k], initial);
        else if (with_poison)
            status = poison(t, k);
        if (status)
            return status;
    }
    const workload *w = t->problem->workload;
    pith_status status = with_poison && w->clear ? w->clear(t) : PITH_OK;
    return status ? status : pith_queue_fence(t->queue);
}

pith_status trial_open(trial *t, const problem *p, pith_device *device, timing *seconds)
{
    *t = (trial){.problem = p,
                 .queue = pith_device_queue(device),
                 .device = pith_device_describe(device),
                 .phases = seconds->phases};
    pith_status status = place_arrays(t, device);
    if (!status)
        status = transfer(t, INPUT, &seconds->transfer);
    return status ? status : keep_initial_values(t, device);
}

pith_status trial_fetch(const trial *t, timing *seconds)
{
    return transfer(t, OUTPUT, &seconds->transfer);
}

void trial_close(trial *t)
{
    for (int k = 0; k < MAX_ARRAYS; k++) {
        pith_view_release(t->initial[k]);
        pith_view_release(t->packed[k]);
        pith_view_release(t->views[k]);
    }
}

/* ---- Timing ---- */

static pith_status time_repetition(trial *t, double *seconds)
{
    double start = clock_seconds();
    pith_status status = t->problem->workload->run(t);
    if (!status)
        status = pith_queue_fence(t->queue);
    *seconds = clock_seconds() - start;
    return status;
}

static pith_status warm_up(trial *t, pith_device *device, timing *seconds)
{
    const workload *w = t->problem->workload;
    pith_device_usage before = {0};
    pith_device_usage after = {0};
    pith_status status = pith_device_get_usage(device, &before);
    if (!status && w->prepare)
        status = w->prepare(t);
    if (!status)
        status = time_repetition(t, &seconds->warm_up);
    if (!status)
        status = pith_device_get_usage(device, &after);
    seconds->compile = after.compile_seconds - before.compile_seconds;
    memset(seconds->phases, 0, sizeof seconds->phases);
    return status;
}

static int compare_doubles(const void *left, const void *right)
{
    double a = *(const double *)left;
    double b = *(const double *)right;
    return (a > b) - (a < b);
}

void summarize_samples(double *samples, int count, timing *seconds)
{
    qsort(samples, (size_t)count, sizeof *samples, compare_doubles);
    seconds->repetitions = count;
    seconds->min = samples[0];
    seconds->median = (samples[(count - 1) / 2] + samples[count / 2]) / 2;
    seconds->max = samples[count - 1];
}

/* The outputs are poisoned before the last repetition, so what is verified is the work of a timed one. */
static outcome time_repetitions(trial *t, int wanted, timing *seconds)
{
    int most = wanted ? wanted : MOST_REPETITIONS;
    double *samples = calloc((size_t)most, sizeof *samples);
    if (!samples)
        return FAILURE("out of memory");
    pith_status status = PITH_OK;
    int count = 0;
    double deadline = clock_seconds() + budget_seconds;
    for (bool last = false; !last && !status; count++) {
        bool spent = !wanted && count + 1 >= FEWEST_REPETITIONS && clock_seconds() >= deadline;
        last = spent || count + 1 == most;
        status = trial_reset(t, last);
        if (!status)
            status = time_repetition(t, &samples[count]);
    }
    summarize_samples(samples, count, seconds);
    free(samples);
    return outcome_of(status);
}

static outcome execute(const problem *p, pith_device *device, int repetitions, timing *seconds)
{
    trial t;
    outcome status = outcome_of(trial_open(&t, p, device, seconds));
    if (!status)
        status = outcome_of(warm_up(&t, device, seconds));
    if (!status)
        status = time_repetitions(&t, repetitions, seconds);
    if (!status)
        status = outcome_of(trial_fetch(&t, seconds));
    trial_close(&t);
    return status;
}

result run_trial(problem *p, pith_device *device, trial_options options)
{
    timing seconds = {0};
    result r = {.verdict = VERDICT_FAIL, .has_outputs = !execute(p, device, options.repetitions, &seconds)};
    if (!r.has_outputs || (!options.unchecked && verify(p))) {
        append(&r.reason, "%s", last_cause());
        return r;
    }
    r.verdict = options.unchecked ? VERDICT_UNCHECKED : VERDICT_PASS;
    r.seconds = seconds;
    return r;
}
