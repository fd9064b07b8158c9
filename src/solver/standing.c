#include "solver/standing.h"

#include "solver/survey_kernels.h"

#include <math.h>

/* How much larger the relative residual may be once all rows have one size, which is only estimated. */
#define EVEN_SLACK 10

/* The share of b beyond which rounding in A x makes a small residual mean nothing. */
#define SWAMPING 1e-3

double pith_largest_of(pith_solver *solver, pith_view *v)
{
    pith_krylov *s = &solver->krylov;
    double largest = 0;
    PITH_PASS(s, pith_largest_element, , &largest, v);
    s->status = pith_solver_agree(solver, s->status, NULL);
    return fmax(largest, 0);
}

static double ratio(double norm, double goal)
{
    return norm == 0 ? 0 : norm / goal;
}

pith_standing pith_measure(pith_solver *solver, pith_view *b, double unit)
{
    pith_krylov *s = &solver->krylov;
    const pith_operator *a = &solver->scaled.given.base;
    const pith_units units = {1 / unit, solver->survey.row_size, pith_solver_epsilon(solver)};
    double norms[PITH_RESIDUAL_SUMS] = {0};
    PITH_DO(s, a->apply(a->context, s->queue, s->x, s->vectors[0]));
    PITH_PASS(s, pith_measure_residual, , norms, units, solver->row_sizes, b, s->x, s->vectors[0]);
    s->status = pith_solver_agree(solver, s->status, NULL);
    for (int k = 0; k < PITH_RESIDUAL_SUMS; ++k)
        norms[k] = sqrt(norms[k]);

    /* A tolerance below the precision asks for a residual of zero all the same. */
    const double rtol = fmax(solver->options.rtol, 1e-100), absolute = solver->options.atol / unit,
                 noise = norms[PITH_OF_NOISE];
    const bool is_swamped = noise > fmax(fmax(rtol, SWAMPING) * norms[PITH_OF_B], absolute);
    const double norm = is_swamped && noise > norms[PITH_OF_R] ? noise : norms[PITH_OF_R];
    const double plain = ratio(norm, rtol * norms[PITH_OF_B]);
    const double even = ratio(norms[PITH_OF_EVEN_R], EVEN_SLACK * rtol * norms[PITH_OF_EVEN_B]);
    const double relative = even > plain ? even : plain;
    return (pith_standing){norms[PITH_OF_B],
                           .residual = norm / norms[PITH_OF_B],
                           .excess = absolute > 0 && norm / absolute < relative ? norm / absolute : relative,
                           .kept = norms[PITH_OF_KEPT_R],
                           .is_rounding = !is_swamped && norm <= 16 * noise && even <= 1e3 * plain,
                           .is_swamped = is_swamped};
}

double pith_start_from(pith_solver *solver, pith_view *b, double unit, const pith_standing *now)
{
    pith_krylov *s = &solver->krylov;
    const double own = pith_solver_unit(solver, unit * now->kept);
    PITH_PASS(s, pith_start_residual, _into, s->sum[PITH_LATEST].squares, 1 / own,
              pith_solver_epsilon(solver), b, s->vectors[0]);
    return own;
}
