/* How a solver sums over its vectors. The kernels that update a vector also add up its products, so this is a
 * range to launch them over, and the means to keep all who take part in a sum in step. */
#ifndef PITH_SOLVER_SYSTEM_INNER_PRODUCT_H
#define PITH_SOLVER_SYSTEM_INNER_PRODUCT_H

#include "solver/system/collectives.h"

typedef struct pith_solver_inner_product {
    pith_policy range; /* this process's elements; a reduction over it gives the sum of the whole vector */
    pith_index first;  /* the number of the first of them in the whole vector */
    pith_index total;  /* elements of the whole vector */
    bool communicates; /* so an agreement is worth putting off */

    /* Returns a failure, or keeps it for the next agreement if the others would be left waiting. */
    pith_status (*defer)(void *context, pith_status failure);

    /* Returns the same status to all. Sets *flag, which may be NULL, for all if any has it set. */
    pith_status (*agree)(void *context, pith_status status, bool *flag);

    void (*release)(void *context); /* optional */
    void *context;

    /* If it communicates. */
    const pith_collectives *collectives;
    int rank, ranks;
} pith_solver_inner_product;

/* For vectors that lie whole on one device. */
pith_solver_inner_product pith_local_inner_product(pith_index size);

static inline void pith_solver_inner_product_drop(pith_solver_inner_product *inner)
{
    if (inner->release)
        inner->release(inner->context);
}

#endif
