/* A run of leaves of the fixed order's tree, joined as far as they can be without their neighbours. That
 * leaves the roots of its largest aligned subtrees, of which there are at most two of each height. */
#ifndef PITH_MPI_SUBTREES_H
#define PITH_MPI_SUBTREES_H

#include "bridge/bridge.h"

enum { PITH_MOST_ROOTS = 128 };

/* What precedes the roots in a message. */
typedef struct pith_subtrees_head {
    pith_index first, end; /* leaves */
    int32_t roots, value_bytes;
    int32_t failed, flag; /* on any of the ranks that it comes from */
} pith_subtrees_head;

typedef struct pith_subtrees {
    alignas(PITH_BRIDGE_ALIGNMENT) char padding[PITH_BRIDGE_ALIGNMENT - sizeof(pith_subtrees_head)];
    pith_subtrees_head head;
    char values[PITH_MOST_ROOTS * PITH_MAX_REDUCER_BYTES_];
} pith_subtrees;

/* Adds the root of the next `leaves` leaves, a power of two. */
void pith_subtrees_add(pith_subtrees *subtrees, const pith_kernel_ *kernel, const void *value,
                       pith_index leaves);

/* Adds the subtrees that follow these. */
void pith_subtrees_merge(pith_subtrees *subtrees, const pith_kernel_ *kernel, const pith_subtrees *next);

/* Joins the roots of subtrees that start at leaf 0, and leaves the result, or the identity, as the first. */
void pith_subtrees_close(pith_subtrees *subtrees, const pith_kernel_ *kernel);

#endif
