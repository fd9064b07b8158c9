/* The scalar recurrences. Each kernel runs on one index, between two passes over the vectors. */
#ifndef PITH_SOLVER_KRYLOV_STEP_KERNELS_H
#define PITH_SOLVER_KRYLOV_STEP_KERNELS_H

#include "solver/krylov/scalars.h"

#include <pith/kernel.h>

enum { PITH_STEP_BEGIN, PITH_STEP_ALPHA, PITH_STEP_OMEGA, PITH_STEP_BETA };

PITH_FOR(pith_cycle_set, i, (VALUE, pith_cycle, start), (OUT, pith_cycle, cycle))
{
    cycle[i] = start;
}

static inline int pith_halt_unless_divisor(pith_cf64 z)
{
    if (!isfinite(z.re) || !isfinite(z.im))
        return PITH_NOT_FINITE;
    return z.re == 0 && z.im == 0 ? PITH_BROKE_DOWN : 0;
}

static inline int pith_halt_unless_positive(double x)
{
    return x < 0 ? PITH_INDEFINITE : pith_halt_unless_divisor(pith_make_cf64(x, 0));
}

static inline void pith_count_iteration(pith_cycle *c, double norm)
{
    c->iterations += 1;
    c->norm = norm;
    c->halt = norm <= c->goal ? PITH_AT_GOAL : 0;
    if (!isfinite(norm))
        c->halt = PITH_NOT_FINITE;
}

/* Finds alpha = rho / divisor, unless the cycle has halted. */
static inline pith_cf64 pith_choose_alpha(pith_cycle *c, pith_cf64 divisor)
{
    c->moving = !c->halt;
    c->alpha = c->moving ? pith_div(c->rho, divisor) : pith_make_cf64(0, 0);
    c->along_direction = pith_scale(c->alpha, c->unit);
    return c->alpha;
}

/* The latest dot is p'Ap for alpha, and otherwise r'z, which with no preconditioner is the squares. */
PITH_FOR(pith_cg_step, i, (VALUE, int, step), (VALUE, int, preconditioned), (INOUT, pith_cycle, cycle),
         (INOUT, pith_sums, sums))
{
    pith_cycle *c = cycle + i;
    const pith_sums latest = sums[PITH_LATEST];
    const double product = preconditioned || step == PITH_STEP_ALPHA ? latest.dot.re : latest.squares;
    if (step == PITH_STEP_BETA && !c->halt)
        pith_count_iteration(c, sqrt(latest.squares));
    if (!c->halt)
        c->halt = pith_halt_unless_positive(product);
    if (step == PITH_STEP_ALPHA) {
        sums[PITH_FACTOR].dot = pith_choose_alpha(c, pith_make_cf64(product, 0));
        return;
    }
    c->beta.re = step == PITH_STEP_BETA && !c->halt ? product / c->rho.re : 0;
    c->rho.re = product;
}

/* With r0 the first residual, the latest dot is r0'r to begin and for beta, r0'v for alpha, and t's for
 * omega. */
PITH_FOR(pith_bicgstab_step, i, (VALUE, int, step), (INOUT, pith_cycle, cycle), (INOUT, pith_sums, sums))
{
    pith_cycle *c = cycle + i;
    const pith_sums latest = sums[PITH_LATEST];
    const pith_cf64 zero = pith_make_cf64(0, 0);
    if (step == PITH_STEP_BEGIN) {
        c->rho = latest.dot;
    } else if (step == PITH_STEP_ALPHA) {
        if (!c->halt)
            c->halt = pith_halt_unless_divisor(latest.dot);
        sums[PITH_FACTOR].dot = pith_choose_alpha(c, latest.dot);
    } else if (step == PITH_STEP_OMEGA) {
        /* t is 0 if the first half of the iteration was exact. */
        c->omega =
            c->halt || latest.squares == 0 ? zero : pith_div(latest.dot, pith_make_cf64(latest.squares, 0));
        c->along_residual = pith_scale(c->omega, c->unit);
        sums[PITH_FACTOR].dot = c->omega;
    } else if (!c->halt) {
        pith_count_iteration(c, sqrt(latest.squares));
        if (!c->halt)
            c->halt = pith_halt_unless_divisor(c->omega);
        if (!c->halt)
            c->halt = pith_halt_unless_divisor(latest.dot);
        c->beta = c->halt ? zero : pith_mul(pith_div(latest.dot, c->rho), pith_div(c->alpha, c->omega));
        c->rho = latest.dot;
    }
}

PITH_FOR(pith_refinement_step, i, (INOUT, pith_cycle, cycle), (INOUT, pith_sums, sums))
{
    cycle[i].iterations += 1;
    sums[PITH_FACTOR].dot = pith_make_cf64(-cycle[i].unit, 0);
}

/* ---- MINRES ----
 *
 * The residual is minimised in the norm of the preconditioner's inverse, which is `rho`. The estimate of its
 * 2-norm falls in proportion. */

/* Rotates the new column of the tridiagonal matrix, which ends with `below`. */
static inline void pith_minres_rotate(pith_cycle *c, double below)
{
    pith_lanczos *l = &c->lanczos;
    const double alpha = c->alpha.re, rest = l->sine * l->beside - l->cosine * alpha;
    const double diagonal = sqrt(rest * rest + below * below);
    l->size = pith_max(l->size, fabs(alpha) + below);
    c->halt = diagonal <= 16 * c->epsilon * l->size ? PITH_BROKE_DOWN : pith_halt_unless_positive(diagonal);
    if (c->halt)
        return;
    l->of_older = l->above;
    l->of_newer = l->cosine * l->beside + l->sine * alpha;
    l->per_diagonal = 1 / diagonal;
    l->above = l->sine * below;
    l->beside = -l->cosine * below;
    l->cosine = rest / diagonal;
    l->sine = below / diagonal;
    c->moving = true;
    c->along_direction.re = l->cosine * c->rho.re * c->unit;
    c->rho.re *= l->sine;
    pith_count_iteration(c, c->norm * l->sine);
}

/* The latest dot is v'Av for alpha, and otherwise r'z. The factor is that of the next residual to be
 * subtracted. */
PITH_FOR(pith_minres_step, i, (VALUE, int, step), (INOUT, pith_cycle, cycle), (INOUT, pith_sums, sums))
{
    pith_cycle *c = cycle + i;
    const double product = sums[PITH_LATEST].dot.re, earlier = c->lanczos.per_beta;
    c->moving = false;
    if (step == PITH_STEP_ALPHA) {
        c->alpha.re = product;
        sums[PITH_FACTOR].dot = pith_make_cf64(product * earlier, 0);
        return;
    }
    if (!c->halt && (product != 0 || step == PITH_STEP_BEGIN))
        c->halt = pith_halt_unless_positive(product);
    const double beta = c->halt ? 0 : sqrt(product);
    if (step == PITH_STEP_BEGIN) {
        c->rho.re = beta;
        c->lanczos.cosine = -1;
    } else if (!c->halt) {
        pith_minres_rotate(c, beta);
    }
    c->lanczos.per_beta = c->halt ? 0 : 1 / beta;
    sums[PITH_FACTOR].dot = pith_make_cf64(beta * earlier, 0);
}

/* ---- GMRES ----
 *
 * Rotations keep its least-squares problem triangular. Column k of the triangle starts at k (k + 1) / 2. */

typedef struct pith_rotation {
    pith_cf64 cosine, right_side;
    double sine, unused;
} pith_rotation;

static inline double pith_hypotenuse(double a, double b)
{
    return pith_abs(pith_make_cf64(a, b));
}

/* Adds column k, whose elements are the projections and then the latest norm; k = -1 begins. The factor then
 * normalises the newest vector. */
PITH_FOR(pith_gmres_extend, i, (VALUE, pith_index, k), (INOUT, pith_cycle, cycle), (INOUT, pith_sums, sums),
         (INOUT, pith_rotation, rotations), (INOUT, pith_cf64, triangle))
{
    pith_cycle *c = cycle + i;
    const double below = sqrt(sums[PITH_LATEST].squares);
    sums[PITH_FACTOR].dot = pith_make_cf64(below > 0 && !c->halt ? 1 / below : 0, 0);
    if (k < 0)
        c->rho = pith_make_cf64(below, 0);
    if (k < 0 || c->halt)
        return;

    pith_cf64 *column = triangle + k * (k + 1) / 2;
    pith_cf64 upper = sums[PITH_PROJECTIONS].dot;
    double largest = 0;
    for (pith_index j = 0; j < k; ++j) {
        const pith_rotation r = rotations[j];
        const pith_cf64 lower = sums[PITH_PROJECTIONS + j + 1].dot;
        const pith_cf64 settled = pith_add(pith_mul(pith_conj(r.cosine), upper), pith_scale(lower, r.sine));
        column[j] = settled;
        largest = pith_max(largest, fabs(settled.re) + fabs(settled.im));
        upper = pith_sub(pith_mul(r.cosine, lower), pith_scale(upper, r.sine));
    }
    const double diagonal = pith_hypotenuse(pith_abs(upper), below);
    c->halt =
        diagonal <= c->epsilon * largest ? PITH_BROKE_DOWN : pith_halt_unless_positive(diagonal + below);
    if (c->halt)
        return;
    column[k] = pith_make_cf64(diagonal, 0);
    rotations[k].cosine = pith_make_cf64(upper.re / diagonal, upper.im / diagonal);
    rotations[k].sine = below / diagonal;
    rotations[k].right_side = pith_scale(pith_conj(rotations[k].cosine), c->rho.re);
    c->rho.re *= -rotations[k].sine;
    pith_count_iteration(c, fabs(c->rho.re));
}

/* Solves for the weights of the basis vectors. They and the factor are left as pith_krylov_scale and
 * pith_krylov_subtract need them to add up the correction and add it to x. */
PITH_FOR(pith_gmres_weigh, i, (IN, pith_cycle, cycle), (INOUT, pith_sums, sums),
         (IN, pith_rotation, rotations), (IN, pith_cf64, triangle))
{
    pith_sums *weights = sums + PITH_PROJECTIONS;
    const pith_index count = cycle[i].iterations;
    for (pith_index row = count - 1; row >= 0; --row) {
        pith_cf64 rest = rotations[row].right_side;
        for (pith_index k = row + 1; k < count; ++k)
            rest = pith_add(rest, pith_mul(triangle[k * (k + 1) / 2 + row], weights[k].dot));
        const pith_cf64 weight = pith_div(rest, triangle[row * (row + 1) / 2 + row]);
        weights[row].dot = row == 0 ? weight : pith_neg(weight);
    }
    sums[PITH_FACTOR].dot = pith_make_cf64(-cycle[i].unit, 0);
}

#endif
