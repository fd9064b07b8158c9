/* A times a power of two or its negative. Methods and preconditioners see that in place of a matrix whose
 * size would make their products overflow, or whose sign does not suit them. */
#ifndef PITH_SOLVER_SYSTEM_SCALED_H
#define PITH_SOLVER_SYSTEM_SCALED_H

#include "solver/system/inner_product.h"
#include "solver/system/operator.h"

typedef struct pith_scaled {
    pith_solver_operator given;
    const pith_solver_inner_product *inner;
    double factor;
    pith_view *halfway; /* a vector, unless the factor is 1 */
} pith_scaled;

/* It lasts as long as `scaled`, whose factor may change. */
pith_solver_operator pith_scaled_operator(pith_scaled *scaled);

#endif
