/* Kernels that move the elements of any view as unsigned words. */
#ifndef PITH_ALGORITHMS_STRIDED_KERNELS_H
#define PITH_ALGORITHMS_STRIDED_KERNELS_H

#include <pith/kernel.h>

/* A view's dimensions, and one more for the words of an element. */
#define PITH_WALK_RANK 7

/* Dimensions from the innermost out, with strides in words. A kernel's column is the first of them, and its
 * row counts through all the others. */
typedef struct pith_walk {
    pith_index rank, extent[PITH_WALK_RANK], to[PITH_WALK_RANK], from[PITH_WALK_RANK];
} pith_walk;

typedef struct pith_offsets {
    pith_index to, from;
} pith_offsets;

static inline pith_offsets pith_walk_to(const pith_walk walk, pith_index row, pith_index column)
{
    pith_offsets at = {0, 0};
    for (int d = 1; d < PITH_WALK_RANK; ++d) {
        const pith_index outer = d + 1 < walk.rank ? row / walk.extent[d] : 0;
        at.to += (row - outer * walk.extent[d]) * walk.to[d];
        at.from += (row - outer * walk.extent[d]) * walk.from[d];
        row = outer;
    }
    at.to += column * walk.to[0];
    at.from += column * walk.from[0];
    return at;
}

#define PITH_GENERIC_FILE "algorithms/strided_generic.h"
#define PITH_GENERIC_TYPES (PITH_WITH_U8 | PITH_WITH_U16 | PITH_WITH_U32 | PITH_WITH_U64)
#include <pith/generic.h>

#endif
