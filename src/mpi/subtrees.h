/* A run of leaves of the fixed order's tree, joined as far as they can be without their neighbours. That
 * leaves the roots of its largest aligned subtrees, of which there are at most two of each height. */
#ifndef PITH_MPI_FOREST_H
#define PITH_MPI_FOREST_H

#include "runtime/core/types.h"

#include <pith/detail/abi.h>

enum { PITH_MOST_ROOTS = 128 };

/* What precedes the roots in a message. */
typedef struct pith_forest_head {
    pith_index first, end; /* leaves */
    int32_t roots, value_bytes;
    int32_t failed, flag; /* on any of the ranks that it comes from */
} pith_forest_head;

typedef struct pith_forest {
    alignas(PITH_ALIGNMENT) char padding[PITH_ALIGNMENT - sizeof(pith_forest_head)];
    pith_forest_head head;
    char values[PITH_MOST_ROOTS * PITH_MAX_REDUCER_BYTES_];
} pith_forest;

/* Adds the root of the next `leaves` leaves, a power of two. */
void pith_forest_add(pith_forest *forest, const pith_kernel_ *kernel, const void *value, pith_index leaves);

/* Adds the forest that follows this one. */
void pith_forest_merge(pith_forest *forest, const pith_kernel_ *kernel, const pith_forest *next);

/* Joins the roots of a forest that starts at leaf 0, and leaves the result, or the identity, as the first. */
void pith_forest_close(pith_forest *forest, const pith_kernel_ *kernel);

#endif
