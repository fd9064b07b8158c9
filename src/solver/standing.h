/* How good an iterate is, by its true residual. */
#ifndef PITH_SOLVER_STANDING_H
#define PITH_SOLVER_STANDING_H

#include "solver/solver.h"

/* Norms are in multiples of the solve's unit, a power of two near the size of b. */
typedef struct pith_standing {
    double b_norm;
    double residual;  /* relative to that */
    double excess;    /* over what the tolerances allow, so converged is at most 1 */
    double kept;      /* the norm without the rows that are mere rounding */
    bool is_rounding; /* it can hardly fall further in this precision */
    bool is_swamped;  /* x is so large that rounding hides the residual */
} pith_standing;

/* Leaves A x in the first vector. */
pith_standing pith_measure(pith_solver *solver, pith_view *b, double unit);

/* Replaces that with the residual for a cycle, in a unit of its own, which it returns. */
double pith_start_from(pith_solver *solver, pith_view *b, double unit, const pith_standing *now);

/* The size of the largest element of a vector; infinite if one is NaN. */
double pith_largest_of(pith_solver *solver, pith_view *v);

#endif
