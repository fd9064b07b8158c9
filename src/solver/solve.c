/* A solve, for every method: measure the true residual, judge it, and run a cycle of iterations from it. So a
 * method's own estimate never declares convergence, and one that has drifted gets a fresh start. */
#include "runtime/core/fenv.h"
#include "runtime/core/integers.h"
#include "solver/krylov/step_kernels.h"
#include "solver/standing.h"
#include "vector/vectors.h"

#include <math.h>
#include <string.h>

_Static_assert(PITH_AT_GOAL == (int)PITH_STOP_CONVERGED && PITH_NOT_FINITE == (int)PITH_STOP_NOT_FINITE &&
                   PITH_BROKE_DOWN == (int)PITH_STOP_BREAKDOWN &&
                   PITH_INDEFINITE == (int)PITH_STOP_INDEFINITE,
               "a cycle halts with a pith_stop");

enum { MOST_BREAKDOWNS = 3 /* of one method, that gain nothing */ };

/* One solve. */
typedef struct {
    pith_solver *solver;
    pith_view *b;
    double unit;
    pith_standing guess, now, best;
    pith_index iterations;
    bool has_been_swamped, may_start_over;
    pith_rung rung; /* the latest to have run */
    const char *name;
} solving;

/* ---- A cycle ---- */

/* It waits for this queue alone. */
static pith_cycle fetch_cycle(pith_solver *solver)
{
    pith_krylov *s = &solver->krylov;
    pith_cycle seen;
    PITH_DO(s, pith_copy(s->queue, solver->seen_cycle, s->cycle));
    PITH_DO(s, pith_queue_fence(s->queue));
    s->status = pith_solver_agree(solver, s->status, NULL);
    memcpy(&seen, pith_pointer(solver->seen_cycle->address), sizeof seen);
    return seen;
}

/* How many iterations to queue before looking at the cycle again. Those after it halts are wasted, so they
 * are kept to a small share of those done, and to none if they are dear. Looking costs a wait on a GPU, and
 * an agreement. */
static pith_index look_ahead(const pith_solver *solver, pith_index done)
{
    const pith_krylov *s = &solver->krylov;
    if (solver->monitored || s->m.refresh || (s->queue->device->info.host_memory && !s->inner.communicates))
        return 1;
    return pith_smaller(2 + done / 32, 16);
}

static bool monitor_stops(pith_solver *solver, pith_index iteration, double residual)
{
    const pith_solver_options *options = &solver->options;
    bool stop = options->monitor && !options->monitor(options->context, iteration, residual);
    solver->krylov.status = pith_solver_agree(solver, PITH_OK, &stop);
    return stop;
}

/* Returns why it halted, or 0 if it ran its length, which is at most `most`. */
static pith_stop run_cycle(solving *it, pith_index most)
{
    pith_solver *solver = it->solver;
    pith_krylov *s = &solver->krylov;
    const pith_krylov_method *method = solver->method;
    const pith_index longest = method->bases ? solver->options.restart : method->longest_cycle;
    const pith_index before = it->iterations, length = longest ? pith_smaller(most, longest) : most;
    const double unit = pith_start_from(solver, it->b, it->unit, &it->now),
                 epsilon = pith_solver_epsilon(solver);
    const double norm = it->now.kept * (it->unit / unit), per_b = unit / it->unit / it->now.b_norm;
    /* After a cycle that fell short of the true goal, a margin saves doing so again. Below epsilon an
     * estimate means nothing. */
    const double gain = fmax((before > 0 && !method->bases ? 0.5 : 1) / it->now.excess, epsilon);
    pith_cycle cycle = {.unit = unit * solver->scaled.factor, .goal = gain * norm, norm, epsilon};
    PITH_STEP(s, pith_cycle_set, cycle, s->cycle);
    method->begin(s);
    for (pith_index k = 0; k < length && !cycle.halt && !s->status;) {
        for (const pith_index end = k + pith_smaller(look_ahead(solver, before + k), length - k); k < end;
             ++k)
            method->iterate(s, k);
        cycle = fetch_cycle(solver);
        if (!s->status && solver->monitored && cycle.iterations == k &&
            monitor_stops(solver, before + k, cycle.norm * per_b))
            cycle.halt = PITH_STOP_MONITOR;
    }
    if (method->end && cycle.iterations > 0)
        method->end(s, cycle.iterations);
    it->iterations += s->status ? 0 : cycle.iterations;
    return (pith_stop)cycle.halt;
}

/* ---- One method ---- */

static void keep_if_best(solving *it)
{
    pith_krylov *s = &it->solver->krylov;
    it->has_been_swamped |= it->now.is_swamped;
    if (it->now.excess <= 1 || (it->now.is_swamped && it->name) ||
        !(it->now.excess <= it->best.excess && it->now.residual <= it->guess.residual))
        return;
    it->best = it->now;
    PITH_DO(s, pith_copy(s->queue, it->solver->best, s->x));
}

static void return_to_best(solving *it)
{
    pith_krylov *s = &it->solver->krylov;
    PITH_DO(s, pith_copy(s->queue, s->x, it->solver->best));
    it->now = pith_measure(it->solver, it->b, it->unit);
}

/* Returns 0 to go on. A breakdown is worth a fresh start. */
static pith_stop judge(solving *it, const pith_standing *previous, pith_stop halt)
{
    pith_krylov *s = &it->solver->krylov;
    const bool has_gained = it->now.excess < previous->excess || it->now.kept < previous->kept;
    if (it->now.excess <= 1)
        return PITH_STOP_CONVERGED;
    if (!isfinite(it->now.residual))
        return PITH_STOP_NOT_FINITE;
    if (halt == PITH_STOP_BREAKDOWN && !has_gained && ++s->breakdowns >= MOST_BREAKDOWNS)
        return halt;
    if (halt && halt != PITH_STOP_CONVERGED && halt != PITH_STOP_BREAKDOWN)
        return halt;
    if (it->iterations == it->solver->options.max_iterations)
        return PITH_STOP_MAX_ITERATIONS;
    return (has_gained || halt == PITH_STOP_BREAKDOWN) && it->now.kept > 0 ? (pith_stop)0
                                                                           : PITH_STOP_STAGNATED;
}

static pith_stop run_rung(solving *it)
{
    pith_solver *solver = it->solver;
    pith_krylov *s = &solver->krylov;
    it->rung = solver->ladder[solver->rung];
    it->name = solver->method->name;
    s->breakdowns = 0;
    /* A real solve never writes the imaginary parts, where a failed one may have left a NaN. */
    pith_view sums = pith_view_window(s->sums, 0, PITH_F64, s->sums->bytes / pith_type_size(PITH_F64));
    PITH_DO(s, pith_vector_fill(s->queue, &sums, PITH_REAL(0)));
    pith_stop stop = it->now.kept > 0 ? (pith_stop)0 : PITH_STOP_STAGNATED;
    while (!stop && !s->status) {
        const double excess = it->now.excess;
        const pith_index limit = solver->options.max_iterations;
        const pith_index end =
            it->rung.patience ? pith_smaller(it->iterations + it->rung.patience, limit) : limit;
        while (!stop && !s->status && it->iterations < end) {
            const pith_standing previous = it->now;
            const pith_stop halt = run_cycle(it, end - it->iterations);
            it->now = pith_measure(solver, it->b, it->unit);
            keep_if_best(it);
            stop = judge(it, &previous, halt);
        }
        if (!stop && it->now.excess > excess / 100)
            stop = PITH_STOP_STAGNATED;
    }
    return stop;
}

/* ---- A whole solve ---- */

/* Measures the guess. One whose residual dwarfs b is replaced with zeros, which are better. Returns 0 to go
 * on. */
static pith_stop begin(solving *it)
{
    pith_solver *solver = it->solver;
    pith_krylov *s = &solver->krylov;
    const double largest = pith_largest_of(solver, it->b);
    if (s->status || !isfinite(largest)) {
        it->now.residual = NAN;
        return PITH_STOP_NOT_FINITE;
    }
    if (largest == 0) {
        PITH_DO(s, pith_vector_fill(s->queue, s->x, PITH_REAL(0)));
        PITH_DO(s, pith_queue_fence(s->queue));
        s->status = pith_solver_agree(solver, s->status, NULL);
        return PITH_STOP_CONVERGED;
    }
    it->unit = pith_solver_unit(solver, largest);
    it->now = pith_measure(solver, it->b, it->unit);
    if (!(it->now.residual * pith_solver_epsilon(solver) <= 1) && !(it->now.excess <= 1)) {
        if (!isfinite(pith_largest_of(solver, s->vectors[0])) || !isfinite(pith_largest_of(solver, s->x)))
            return PITH_STOP_NOT_FINITE;
        PITH_DO(s, pith_vector_fill(s->queue, s->x, PITH_REAL(0)));
        it->now = pith_measure(solver, it->b, it->unit);
    }
    it->guess = it->best = it->now;
    keep_if_best(it);
    return it->now.excess <= 1 ? PITH_STOP_CONVERGED : (pith_stop)0;
}

/* Moves to another rung, or to the first again if A has changed since the solver chose. */
static bool finds_another_way(solving *it, pith_stop stop)
{
    pith_solver *solver = it->solver;
    pith_krylov *s = &solver->krylov;
    const pith_solver_options *o = &solver->options;
    const double fingerprint = solver->survey.fingerprint;
    const bool has_chosen = o->method == PITH_DIRECT || solver->rung_count > 1;
    if (!has_chosen || stop == PITH_STOP_MONITOR || it->iterations == o->max_iterations ||
        it->best.is_rounding)
        return false;
    s->status = pith_solver_survey(s->queue, solver);
    const bool has_changed = fabs(solver->survey.fingerprint - fingerprint) > 0;
    if (s->status || (!has_changed && solver->rung + 1 == solver->rung_count))
        return false;
    s->status = has_changed && it->may_start_over ? pith_solver_start_over(s->queue, solver, PITH_MAKE_ANEW)
                                                  : pith_solver_climb(s->queue, solver, stop);
    it->may_start_over = false;
    return !s->status && solver->method;
}

static pith_stop solve(solving *it)
{
    pith_solver *solver = it->solver;
    pith_stop stop = begin(it);
    if (stop)
        return stop;
    while ((stop = run_rung(it)) != PITH_STOP_CONVERGED && !solver->krylov.status) {
        const bool goes_on = finds_another_way(it, stop);
        if (solver->krylov.status)
            break;
        return_to_best(it);
        if (!goes_on) {
            solver->method =
                solver->rung > 0 ? NULL : solver->method; /* the next b gets the first rung again */
            break;
        }
    }
    return stop;
}

/* Whether the residual lies nearly in the null space of A, where no x can reach it. */
static bool is_out_of_range(solving *it)
{
    pith_solver *solver = it->solver;
    pith_krylov *s = &solver->krylov;
    pith_start_from(solver, it->b, it->unit, &it->now);
    pith_krylov_apply(s, s->vectors[0], s->vectors[1]);
    const double shrinks = pith_largest_of(solver, s->vectors[1]) / pith_largest_of(solver, s->vectors[0]);
    return shrinks <
           sqrt(pith_solver_epsilon(solver)) * solver->survey.row_size * fabs(solver->scaled.factor);
}

static const char *likely_cause(solving *it, pith_stop stop)
{
    const pith_solver *solver = it->solver;
    const bool needs_symmetry = it->rung.method == PITH_CG || it->rung.method == PITH_MINRES;
    const bool could_choose = solver->rung_count == 1 && solver->scaled.given.is_matrix;
    if (stop == PITH_STOP_MONITOR)
        return "the monitor stopped it";
    if (stop == PITH_STOP_NOT_FINITE)
        return it->name ? "it met a NaN or an infinity" : "A, b or the guess holds a NaN or an infinity";
    if (needs_symmetry && !solver->survey.is_hermitian)
        return "it needs a symmetric matrix, which this is not; use GMRES, or let Pith choose the method";
    if (it->best.is_rounding)
        return "rounding keeps the residual from falling further; ask for a larger tolerance";
    if (it->has_been_swamped || is_out_of_range(it))
        return "the matrix seems singular, and b inconsistent with it; fix one unknown, or take the null "
               "space out of b";
    if (stop == PITH_STOP_INDEFINITE)
        return "the matrix or its preconditioner is not positive definite; let Pith choose them, or use "
               "GMRES";
    if (stop == PITH_STOP_MAX_ITERATIONS)
        return could_choose ? "it ran out of iterations; allow more, or let Pith choose the method and the "
                              "preconditioner"
                            : "it ran out of iterations; allow more";
    if (stop == PITH_STOP_BREAKDOWN)
        return "it broke down; the matrix may be singular";
    return could_choose
               ? "the residual has stopped falling; let Pith choose the method and the preconditioner"
               : "the residual has stopped falling; the matrix may be singular";
}

static pith_status check_vectors(const char *call, const pith_queue *queue, const pith_solver *solver,
                                 const pith_view *b, const pith_view *x)
{
    if (!queue || !b || !x)
        return pith_refuse("%s: %s is NULL", call, !queue ? "queue" : !b ? "b" : "x");
    const pith_view *own = solver->best;
    PITH_TRY(pith_check_vectors(call, queue, "the solver", own, "b", b));
    PITH_TRY(pith_check_alike(call, queue, own, "x", x));
    return pith_views_overlap(b, x) ? pith_refuse("%s: b and x overlap", call) : PITH_OK;
}

/* Finishes what was put off until the operator could be applied, or what a failure has left undone. */
static pith_status get_ready(pith_queue *queue, pith_solver *solver)
{
    if (solver->method && solver->is_surveyed)
        return PITH_OK;
    const bool is_first = !solver->is_surveyed;
    solver->is_surveyed = true;
    return pith_solver_start_over(queue, solver, is_first ? PITH_KEEP_AS_IT_IS : PITH_MAKE_ANEW);
}

pith_status pith_solver_precondition(pith_queue *queue, pith_solver *solver, pith_view *r, pith_view *z)
{
    PITH_DEFAULT_FENV;
    if (!solver)
        return pith_refuse_null("solver");
    PITH_TRY(pith_solver_agree(solver, check_vectors(__func__, queue, solver, r, z), NULL));
    PITH_TRY(get_ready(queue, solver));
    const pith_solver_preconditioner *m = &solver->krylov.m;
    pith_status status = m->apply ? m->apply(m->context, queue, r, z) : pith_copy(queue, z, r);
    if (!status && m->apply && solver->scaled.factor != 1)
        status = pith_vector_scale(queue, z, PITH_REAL(solver->scaled.factor));
    return pith_solver_agree(solver, status, NULL);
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
    PITH_TRY(pith_solver_agree(solver, check_vectors(__func__, queue, solver, b, x), &solver->monitored));
    PITH_TRY(get_ready(queue, solver));

    pith_krylov *s = &solver->krylov;
    s->queue = queue;
    s->x = x;
    s->status = PITH_OK;
    solving it = {solver, b, .may_start_over = true, .rung = solver->ladder[solver->rung]};
    const pith_stop stop = solve(&it);
    const char *cause = s->status || stop == PITH_STOP_CONVERGED ? NULL : likely_cause(&it, stop);
    PITH_TRY(s->status);
    if (result)
        *result = (pith_solver_result){stop,           it.iterations,          it.now.residual,
                                       it.rung.method, it.rung.preconditioner, solver->reason};
    if (!cause)
        return PITH_OK;
    return pith_fail(PITH_ERROR_CONVERGENCE,
                     "%s did not converge, with a residual of %.3g at iteration %ld: %s",
                     it.name ? it.name : "The solve", it.now.residual, it.iterations, cause);
}
