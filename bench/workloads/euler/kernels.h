#ifndef WORKLOADS_EULER_KERNELS_H
#define WORKLOADS_EULER_KERNELS_H

#include <pith/kernel.h>

#include "scheme.h"

/* Each field is a plane for each equation. A stage takes the gas from `now` to `next`. A flux is that through
 * the face before its cell. */
PITH_VIEWS(gas, (INOUT, double, now, RANK(3)), (INOUT, double, next, RANK(3)),
           (INOUT, double, primitive, RANK(3)), (INOUT, double, slope_x, RANK(3)),
           (INOUT, double, slope_y, RANK(3)), (INOUT, double, flux_x, RANK(3)),
           (INOUT, double, flux_y, RANK(3)), (INOUT, double, clock), (VALUE, double, width));

static inline cell cell_at(PITH_VIEW_PARAMETER(const double, field, 3), pith_index i, pith_index j)
{
    cell found;
    for (int q = 0; q < EQUATIONS; q++)
        found.of[q] = PITH_AT(field, q, i, j);
    return found;
}

static inline void put_cell(PITH_VIEW_PARAMETER(double, field, 3), pith_index i, pith_index j, cell given)
{
    for (int q = 0; q < EQUATIONS; q++)
        PITH_AT(field, q, i, j) = given.of[q];
}

PITH_FOR_2D(euler_start, i, j, (VIEWS, gas, g), (VALUE, int, problem), (VALUE, double, height))
{
    const double x = ((double)j - GHOSTS + 0.5) * g.width, y = ((double)i - GHOSTS + 0.5) * g.width;
    put_cell(PITH_VIEW_ARGUMENT(g.now), i, j, initial_cell(problem, x, y, height));
}

/* ---- The length of a step ---- */

PITH_REDUCE_2D(euler_find_speed, i, j, (MAX, double, fastest), (VIEWS, gas, g))
{
    *fastest = pith_max(*fastest, signal_speed(primitive_of(cell_at(PITH_VIEW_ARGUMENT(g.now), i, j))));
}

PITH_FOR(euler_tick, once, (VIEWS, gas, g), (VALUE, double, end), (IN, double, fastest))
{
    g.clock[STEP] = step_for(g.width, *fastest, g.clock[TIME], end);
    g.clock[TIME] += g.clock[STEP];
}

/* ---- A stage ---- */

/* Ghost cells mirror the gas in the wall before index `wall`. */
PITH_FOR_2D(euler_reflect_x, i, j, (VIEWS, gas, g), (VALUE, pith_index, wall))
{
    for (int q = 0; q < EQUATIONS; q++)
        PITH_AT(g.now, q, i, j) = (q == ALONG_X ? -1 : 1) * PITH_AT(g.now, q, i, 2 * wall - 1 - j);
}

PITH_FOR_2D(euler_reflect_y, i, j, (VIEWS, gas, g), (VALUE, pith_index, wall))
{
    for (int q = 0; q < EQUATIONS; q++)
        PITH_AT(g.now, q, i, j) = (q == ALONG_Y ? -1 : 1) * PITH_AT(g.now, q, 2 * wall - 1 - i, j);
}

PITH_FOR_2D(euler_primitives, i, j, (VIEWS, gas, g))
{
    put_cell(PITH_VIEW_ARGUMENT(g.primitive), i, j, primitive_of(cell_at(PITH_VIEW_ARGUMENT(g.now), i, j)));
}

PITH_FOR_2D(euler_slopes_x, i, j, (VIEWS, gas, g))
{
    for (int q = 0; q < EQUATIONS; q++)
        PITH_AT(g.slope_x, q, i, j) =
            limited_slope(PITH_AT(g.primitive, q, i, j - 1), PITH_AT(g.primitive, q, i, j),
                          PITH_AT(g.primitive, q, i, j + 1));
}

PITH_FOR_2D(euler_slopes_y, i, j, (VIEWS, gas, g))
{
    for (int q = 0; q < EQUATIONS; q++)
        PITH_AT(g.slope_y, q, i, j) =
            limited_slope(PITH_AT(g.primitive, q, i - 1, j), PITH_AT(g.primitive, q, i, j),
                          PITH_AT(g.primitive, q, i + 1, j));
}

PITH_FOR_2D(euler_fluxes_x, i, j, (VIEWS, gas, g))
{
    cell left, right;
    for (int q = 0; q < EQUATIONS; q++) {
        left.of[q] = PITH_AT(g.primitive, q, i, j - 1) + 0.5 * PITH_AT(g.slope_x, q, i, j - 1);
        right.of[q] = PITH_AT(g.primitive, q, i, j) - 0.5 * PITH_AT(g.slope_x, q, i, j);
    }
    put_cell(PITH_VIEW_ARGUMENT(g.flux_x), i, j, flux_between(left, right, ALONG_X));
}

PITH_FOR_2D(euler_fluxes_y, i, j, (VIEWS, gas, g))
{
    cell left, right;
    for (int q = 0; q < EQUATIONS; q++) {
        left.of[q] = PITH_AT(g.primitive, q, i - 1, j) + 0.5 * PITH_AT(g.slope_y, q, i - 1, j);
        right.of[q] = PITH_AT(g.primitive, q, i, j) - 0.5 * PITH_AT(g.slope_y, q, i, j);
    }
    put_cell(PITH_VIEW_ARGUMENT(g.flux_y), i, j, flux_between(left, right, ALONG_Y));
}

static inline double advanced(const gas *g, int q, pith_index i, pith_index j)
{
    const double outflow = (PITH_AT(g->flux_x, q, i, j + 1) - PITH_AT(g->flux_x, q, i, j)) +
                           (PITH_AT(g->flux_y, q, i + 1, j) - PITH_AT(g->flux_y, q, i, j));
    return PITH_AT(g->now, q, i, j) - g->clock[STEP] / g->width * outflow;
}

/* Heun's method: a whole step, and then the mean of the start and of a second one. */
PITH_FOR_2D(euler_predict, i, j, (VIEWS, gas, g))
{
    for (int q = 0; q < EQUATIONS; q++)
        PITH_AT(g.next, q, i, j) = advanced(&g, q, i, j);
}

PITH_FOR_2D(euler_correct, i, j, (VIEWS, gas, g))
{
    for (int q = 0; q < EQUATIONS; q++)
        PITH_AT(g.next, q, i, j) = 0.5 * (PITH_AT(g.next, q, i, j) + advanced(&g, q, i, j));
}

#endif
