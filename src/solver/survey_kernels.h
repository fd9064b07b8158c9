#ifndef PITH_SOLVER_SURVEY_KERNELS_H
#define PITH_SOLVER_SURVEY_KERNELS_H

#include "algorithms/scalars.h"

/* Places among the sums of a residual r: of the squares of b and r; of those with each row scaled to the same
 * size; of r without the rows that are mere rounding; and of what rounding may hide. */
enum {
    PITH_OF_B,
    PITH_OF_R,
    PITH_OF_EVEN_B,
    PITH_OF_EVEN_R,
    PITH_OF_KEPT_R,
    PITH_OF_NOISE,
    PITH_RESIDUAL_SUMS
};

/* The units of b and r, and of a row of A; and the precision. */
typedef struct pith_units {
    double per_b, row, epsilon;
} pith_units;

#define PITH_GENERIC_FILE "solver/survey_generic.h"
#define PITH_GENERIC_TYPES (PITH_WITH_REALS | PITH_WITH_COMPLEX)
#include <pith/generic.h>

#endif
