/* A solve, for every method: compute the true residual, judge it, and run a cycle of iterations from it. So a
 * method's own estimate never declares convergence, and one that has drifted gets a fresh start. */
#include "runtime/core/fenv.h"
#include "runtime/core/integers.h"
#include "solver/create.h"
#include "solver/krylov/pass_kernels.h"
#include "solver/krylov/step_kernels.h"
#include "vector/vectors.h"

#include <float.h>
#include <math.h>
#include <string.h>

_Static_assert(PITH_AT_GOAL == (int)PITH_STOP_CONVERGED && PITH_NOT_FINITE == (int)PITH_STOP_NOT_FINITE &&
                   PITH_BROKE_DOWN == (int)PITH_STOP_BREAKDOWN &&
                   PITH_INDEFINITE == (int)PITH_STOP_INDEFINITE,
               "a cycle halts with a pith_stop");

static const struct {
    const char *name, *cause;
} stops[] = {
    [PITH_STOP_CONVERGED] = {"converged", ""},
    [PITH_STOP_MAX_ITERATIONS] = {"max_iterations", "it ran out of iterations"},
    [PITH_STOP_NOT_FINITE] = {"not_finite", "it met a NaN or an infinity"},
    [PITH_STOP_BREAKDOWN] = {"breakdown",
                             "it broke down; the matrix may be singular or not positive definite"},
    [PITH_STOP_INDEFINITE] = {"indefinite", "the matrix or its preconditioner is not positive definite"},
    [PITH_STOP_STAGNATED] = {"stagnated", "the residual has stopped falling"},
    [PITH_STOP_MONITOR] = {"monitor", "the monitor stopped it"},
};

const char *pith_stop_name(pith_stop stop)
{
    return (size_t)stop < sizeof stops / sizeof *stops ? stops[stop].name : NULL;
}

static bool is_single(const pith_krylov *s)
{
    return pith_real_type(s->a.base.type) == PITH_F32;
}

static pith_status agree(pith_krylov *s, pith_status status, bool *flag)
{
    return s->inner.agree(s->inner.context, status, flag);
}

/* The only way that numbers reach the host. It waits for this queue alone. */
static void fetch(pith_krylov *s, void *to, pith_view *seen, pith_view *from)
{
    PITH_DO(s, pith_copy(s->queue, seen, from));
    PITH_DO(s, pith_queue_fence(s->queue));
    if (!s->status)
        s->status = agree(s, PITH_OK, NULL);
    memcpy(to, pith_pointer(seen->address), (size_t)seen->bytes);
}

static pith_sums fetch_sums(pith_solver *solver)
{
    pith_sums latest = {0};
    fetch(&solver->krylov, &latest, solver->seen_sums, solver->krylov.sum[PITH_LATEST].all);
    return latest;
}

/* How many iterations to queue before looking at the cycle again. Those after it halts are wasted, so they
 * are kept to a small share of those done. Looking costs a wait on a GPU, and an agreement. */
static pith_index look_ahead(const pith_solver *solver, pith_index done)
{
    const pith_krylov *s = &solver->krylov;
    if (solver->monitored || (s->queue->device->info.host_memory && !s->inner.communicates))
        return 1;
    return pith_smaller(2 + done / 32, 16);
}

static bool monitor_stops(pith_solver *solver, pith_index iteration, double residual)
{
    const pith_solver_options *options = &solver->options;
    bool stop = options->monitor && !options->monitor(options->context, iteration, residual);
    solver->krylov.status = agree(&solver->krylov, PITH_OK, &stop);
    return stop;
}

/* Returns why it halted, or 0 if it ran its length. */
static pith_stop run_cycle(pith_solver *solver, pith_cycle cycle, double b_norm, pith_index *iterations)
{
    pith_krylov *s = &solver->krylov;
    const pith_krylov_method *method = solver->method;
    const pith_solver_options *options = &solver->options;
    const pith_index before = *iterations, left = options->max_iterations - before;
    const pith_index length = method->has_basis ? pith_smaller(left, options->restart) : left;
    PITH_STEP(s, pith_cycle_set, cycle, s->cycle);
    method->begin(s);
    for (pith_index k = 0; k < length && !cycle.halt && !s->status;) {
        for (const pith_index end = k + pith_smaller(look_ahead(solver, before + k), length - k); k < end;
             ++k)
            method->iterate(s, k);
        fetch(s, &cycle, solver->seen_cycle, s->cycle);
        if (!s->status && solver->monitored && cycle.iterations == k &&
            monitor_stops(solver, before + k, cycle.norm / b_norm))
            cycle.halt = PITH_STOP_MONITOR;
    }
    if (method->end && cycle.iterations > 0)
        method->end(s, cycle.iterations);
    *iterations += s->status ? 0 : cycle.iterations;
    return (pith_stop)cycle.halt;
}

/* Returns 0 to go on. A breakdown is worth a fresh start if the cycle gained something. */
static pith_stop judge(double norm, double previous, double goal, pith_stop halt, bool out_of_iterations)
{
    if (!isfinite(norm))
        return PITH_STOP_NOT_FINITE;
    if (norm <= goal)
        return PITH_STOP_CONVERGED;
    if (halt && halt != PITH_STOP_CONVERGED && (halt != PITH_STOP_BREAKDOWN || norm >= previous))
        return halt;
    if (out_of_iterations)
        return PITH_STOP_MAX_ITERATIONS;
    return norm >= previous ? PITH_STOP_STAGNATED : (pith_stop)0;
}

/* Residuals are measured in a unit near the size of b, so that their squares neither overflow nor vanish. */
static double unit_for(const pith_krylov *s, double magnitude)
{
    const int limit = (is_single(s) ? FLT_MAX_EXP : DBL_MAX_EXP) - 8;
    return ldexp(1, (int)pith_larger(-limit, pith_smaller(ilogb(magnitude), limit)));
}

static pith_solver_result solve(pith_solver *solver, pith_view *b)
{
    pith_krylov *s = &solver->krylov;
    const pith_sum_views *latest = &s->sum[PITH_LATEST];
    /* A real solve never writes the imaginary parts, where a failed one may have left a NaN. */
    pith_view sums_as_reals =
        pith_view_window(s->sums, 0, PITH_F64, s->sums->bytes / pith_type_size(PITH_F64));
    PITH_DO(s, pith_vector_fill(s->queue, &sums_as_reals, PITH_REAL(0)));
    PITH_PASS(s, pith_pass_magnitude, _into, latest->real, b);
    const double magnitude = fetch_sums(solver).dot.re;
    if (s->status || !isfinite(magnitude))
        return (pith_solver_result){.stop = PITH_STOP_NOT_FINITE, .residual = NAN};
    if (magnitude == 0) {
        PITH_DO(s, pith_vector_fill(s->queue, s->x, PITH_REAL(0)));
        PITH_DO(s, pith_queue_fence(s->queue));
        s->status = agree(s, s->status, NULL);
        return (pith_solver_result){.stop = PITH_STOP_CONVERGED};
    }

    pith_solver_result result = {0};
    pith_cycle cycle = {.unit = unit_for(s, magnitude),
                        .norm = INFINITY,
                        .epsilon = is_single(s) ? FLT_EPSILON : DBL_EPSILON};
    for (pith_stop halt = 0;;) {
        pith_krylov_apply(s, s->x, s->vectors[0]);
        PITH_PASS(s, pith_pass_residual, _into, latest->real, latest->squares, 1 / cycle.unit, b,
                  s->vectors[0]);
        const pith_sums sums = fetch_sums(solver);
        const double b_norm = sqrt(sums.dot.re), norm = sqrt(sums.squares);
        const double goal = fmax(solver->options.rtol * b_norm, solver->options.atol / cycle.unit);
        result.residual = norm / b_norm;
        result.stop =
            judge(norm, cycle.norm, goal, halt, result.iterations == solver->options.max_iterations);
        if (result.stop || s->status)
            return result;
        cycle.norm = norm;
        cycle.goal = fmax(goal, cycle.epsilon * norm); /* below which an estimate means nothing */
        halt = run_cycle(solver, cycle, b_norm, &result.iterations);
    }
}

static pith_status check_vectors(const char *call, const pith_queue *queue, const pith_solver *solver,
                                 const pith_view *b, const pith_view *x)
{
    if (!queue || !b || !x)
        return pith_refuse("%s: %s is NULL", call, !queue ? "queue" : !b ? "b" : "x");
    const pith_view *own = solver->krylov.vectors[0];
    PITH_TRY(pith_check_vectors(call, queue, "the solver", own, "b", b));
    PITH_TRY(pith_check_alike(call, queue, own, "x", x));
    return pith_views_overlap(b, x) ? pith_refuse("%s: b and x overlap", call) : PITH_OK;
}

pith_status pith_solver_solve(pith_queue *queue, pith_solver *solver, pith_view *b, pith_view *x,
                              pith_solver_result *result)
{
    PITH_DEFAULT_FENV;
    if (result)
        *result = (pith_solver_result){0};
    if (!solver)
        return pith_refuse_null("solver");
    solver->monitored = solver->options.monitor != NULL;
    pith_krylov *s = &solver->krylov;
    PITH_TRY(agree(s, check_vectors(__func__, queue, solver, b, x), &solver->monitored));

    s->queue = queue;
    s->x = x;
    s->status = PITH_OK;
    const pith_solver_result found = solve(solver, b);
    PITH_TRY(s->status);
    if (result)
        *result = found;
    if (found.stop == PITH_STOP_CONVERGED)
        return PITH_OK;
    return pith_fail(PITH_ERROR_CONVERGENCE,
                     "%s did not converge, with a residual of %.3g at iteration %ld: %s",
                     solver->method->name, found.residual, found.iterations, stops[found.stop].cause);
}
