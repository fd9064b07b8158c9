/* The numbers of a solve, which stay on the device. They are doubles whatever the vectors' type. */
#ifndef PITH_SOLVER_KRYLOV_SCALARS_H
#define PITH_SOLVER_KRYLOV_SCALARS_H

#include <pith/scalars.h>

/* What a pass over the vectors adds up. A later pass may take `dot` as its factor. */
typedef struct pith_sums {
    pith_cf64 dot;
    double squares, unused;
} pith_sums;

/* Places in the array of sums. GMRES has a projection for each vector of its basis. */
enum { PITH_LATEST, PITH_FACTOR, PITH_PROJECTIONS };

/* Why a cycle halted; the values are those of pith_stop. */
enum { PITH_AT_GOAL = 1, PITH_NOT_FINITE = 3, PITH_BROKE_DOWN = 4, PITH_INDEFINITE = 5 };

/* MINRES: the last rotation, and what it leaves in the next column of the tridiagonal matrix; the size of the
 * matrix so far; and the weights that make the next direction. */
typedef struct pith_lanczos {
    double cosine, sine, beside, above, size;
    double of_older, of_newer, per_diagonal, per_beta;
} pith_lanczos;

/* A cycle is the iterations from one computation of the true residual to the next. The host queues them ahead
 * without knowing when it will halt, so after that no kernel changes this or x. */
typedef struct pith_cycle {
    pith_cf64 rho, alpha, beta, omega;
    pith_cf64 along_direction, along_residual; /* what x moves by */
    pith_lanczos lanczos;
    double unit;       /* a power of two, in multiples of which the cycle finds its change to x */
    double goal, norm; /* of the residual that it works with, which starts near 1 */
    double epsilon;    /* of the vectors' type */
    pith_index iterations;
    int32_t halt;
    int32_t moving; /* this iteration changes x */
} pith_cycle;

#endif
