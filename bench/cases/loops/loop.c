#include "cases/loops/loop.h"

#include "cases/loops/reference.h"
#include "driver/task.h"
#include "harness/elements.h"
#include "harness/inputs.h"
#include "harness/memory.h"
#include "harness/trial.h"

#include <inttypes.h>

/* Where rounding may differ: an error as a part of its array's largest magnitude, and the part of a chaotic
 * loop's elements that may be anything. */
static const double double_bound = 1e-10, float_bound = 1e-5, chaotic_share = 0.002;

cost loop_cost(const problem *p)
{
    cost work = {0};
    FOR_ARRAYS(k, p, INPUT)
        work.bytes += array_bytes(&p->arrays[k]);
    FOR_ARRAYS(k, p, OUTPUT)
        work.bytes += array_bytes(&p->arrays[k]);
    return work;
}

pith_status zero_outputs(trial *t)
{
    FOR_ARRAYS(k, t->problem, OUTPUT) {
        const array_spec *spec = t->problem->arrays[k].spec;
        if (spec->direction == OUTPUT)
            PITH_TRY(pith_fill(t->queue, t->views[k], spec->type, &(uint64_t){0}));
    }
    return PITH_OK;
}

/* ---- The reference's answer ---- */

typedef struct answer {
    host_copy outputs[MAX_ARRAYS];
    double largest[MAX_ARRAYS]; /* magnitude */
} answer;

static void answer_drop(answer *expected)
{
    for (int k = 0; k < MAX_ARRAYS; k++)
        pith_view_release(expected->outputs[k].view);
}

/* Infinite if any element is not finite. */
static double largest_magnitude(const array *a, const void *data)
{
    const pith_type type = a->spec->type;
    const pith_index count = array_count(a);
    double largest = 0;
#pragma omp parallel for reduction(max : largest)
    for (pith_index i = 0; i < count; i++) {
        const double size = fabs(number_at(type, data, i));
        if (!(size <= largest))
            largest = isnan(size) ? INFINITY : size;
    }
    return largest;
}

static pith_status start_output(const array *a, host_copy *copy)
{
    PITH_TRY(pith_view_create(pith_host(), a->spec->name, a->spec->type, a->shape, &copy->view));
    if (a->before.view)
        PITH_TRY(pith_deep_copy(copy->view, a->before.view));
    return pith_view_host_pointer(copy->view, &copy->data);
}

static outcome find_answer(const problem *p, answer *expected)
{
    task on_host = task_of(p);
    FOR_ARRAYS(k, p, IN_OUT) {
        const array *a = &p->arrays[k];
        const bool written = a->spec->direction & OUTPUT;
        if (written)
            PITH_TRY(outcome_of(start_output(a, &expected->outputs[k])));
        task_add_view(&on_host, a->spec->name, written ? expected->outputs[k].view : a->before.view);
    }
    const char *error = run_reference(p->workload->name, &on_host);
    if (error)
        return FAILURE("the reference failed: %s", error);
    for (int k = 0; k < MAX_ARRAYS; k++) {
        if (!expected->outputs[k].data)
            continue;
        expected->largest[k] = largest_magnitude(&p->arrays[k], expected->outputs[k].data);
        if (expected->largest[k] == 0 || isinf(expected->largest[k]))
            return FAILURE("the reference's %s is all zero or not finite", p->arrays[k].spec->name);
    }
    return DONE;
}

/* With no tolerance the bits must be the same. `allowed` elements may be wrong. */
static outcome compare(const array *a, const char *expected, double tolerance, pith_index allowed)
{
    enum { PIECE = 4096 };
    const pith_type type = a->spec->type;
    const pith_index size = pith_type_size(type);
    const pith_index count = array_count(a);
    const char *actual = a->after.data;
    pith_index wrong = 0;
    pith_index first = count;
#pragma omp parallel for reduction(+ : wrong) reduction(min : first)
    for (pith_index begin = 0; begin < count; begin += PIECE) {
        const pith_index end = begin + PIECE < count ? begin + PIECE : count;
        if (!memcmp(actual + begin * size, expected + begin * size, (size_t)((end - begin) * size)))
            continue;
        for (pith_index i = begin; i < end; i++) {
            if (tolerance > 0 ? fabs(number_at(type, actual, i) - number_at(type, expected, i)) <= tolerance
                              : !memcmp(actual + i * size, expected + i * size, (size_t)size))
                continue;
            wrong++;
            first = i < first ? i : first;
        }
    }
    if (wrong <= allowed)
        return DONE;
    return FAILURE("%s is %.17g, not %.17g within %.2g; %" PRId64 " of %" PRId64 " are wrong",
                   element_phrase(a, first).text, number_at(type, actual, first),
                   number_at(type, expected, first), tolerance, wrong, count);
}

/* ---- The benchmark: the trial's own, but for the check ---- */

typedef struct loop_trial {
    trial *trial;
    benchmark plain;
    const answer *expected;
    bool by_pith; /* the outputs since the last reset */
} loop_trial;

static pith_status run_pith(void *context)
{
    loop_trial *t = context;
    t->by_pith = true;
    return t->plain.run(t->plain.context);
}

static pith_status reset(void *context, bool with_poison)
{
    loop_trial *t = context;
    t->by_pith = false;
    return t->plain.reset(t->plain.context, with_poison);
}

static outcome check(void *context)
{
    const loop_trial *t = context;
    const problem *p = t->trial->problem;
    const bool exact = t->by_pith && !loop_of(p)->rounds;
    FOR_ARRAYS(k, p, OUTPUT) {
        const array *a = &p->arrays[k];
        double bound = 0;
        if (!exact && is_real_type(a->spec->type))
            bound = a->spec->type == PITH_F32 ? float_bound : double_bound;
        const double share = !exact && loop_of(p)->chaotic ? chaotic_share : 0;
        PITH_TRY(outcome_of(pith_deep_copy(a->after.view, t->trial->views[k])));
        PITH_TRY(compare(a, t->expected->outputs[k].data, bound * t->expected->largest[k],
                         (pith_index)(share * (double)array_count(a))));
    }
    return DONE;
}

outcome run_loop(benchmark_run *run, problem *p)
{
    FOR_ARRAYS(k, p, IN_OUT)
        if (array_bytes(&p->arrays[k]) / (double)pith_type_size(p->arrays[k].spec->type) > INT32_MAX)
            return REFUSAL("%s has too many elements for subscripts of type int", p->arrays[k].spec->name);
    PITH_TRY(require_room(p, run->device));
    PITH_TRY(problem_fill(p));
    PITH_SCOPED(answer) expected = {0};
    PITH_TRY(find_answer(p, &expected));

    timing unused = {0};
    PITH_SCOPED(trial) on_device = {0};
    loop_trial t = {&on_device, .expected = &expected};
    PITH_TRY(outcome_of(trial_open(&on_device, p, run->device, &unused, &t.plain)));
    task for_peers = task_of(p);
    FOR_ARRAYS(k, p, IN_OUT)
        task_add_view(&for_peers, p->arrays[k].spec->name, on_device.views[k]);
    const benchmark b = {run->device, &t, .run = run_pith, .reset = reset, .check = check};
    return run_case(run, p, loop_cost(p), b, &for_peers);
}
