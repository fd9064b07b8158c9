/* Chebyshev's polynomial in D^-1 A, where D is the diagonal. It damps the eigenvalues from `largest` down to
 * `largest` / `spread`, by one step of Jacobi's method for each of its roots. */
#ifndef PITH_SOLVER_PRECONDITION_CHEBYSHEV_H
#define PITH_SOLVER_PRECONDITION_CHEBYSHEV_H

#include "solver/precondition/preconditioner.h"

enum { PITH_HIGHEST_DEGREE = 16 };

typedef struct pith_chebyshev {
    pith_operator a;
    pith_policy range;
    pith_view *inverse, *product; /* of the diagonal; and room for A x */
    double largest, spread;
    int degree;
} pith_chebyshev;

/* Takes the diagonal in `inverse`, and estimates `largest`. `x` is room to work in, and `first` is the number
 * of its first element among those of all processes. */
pith_status pith_tune_chebyshev(pith_queue *queue, pith_chebyshev *c, pith_index first, pith_view *x);

/* Improves x, or makes it from b alone if there is no guess. */
pith_status pith_smooth(pith_queue *queue, const pith_chebyshev *c, bool has_guess, pith_view *b,
                        pith_view *x);

static inline void pith_chebyshev_drop(pith_chebyshev *c)
{
    pith_view_release(c->inverse);
    pith_view_release(c->product);
}

#endif
