/* Checking and applying a permutation. */
#ifndef PITH_VECTOR_PERMUTE_KERNELS_H
#define PITH_VECTOR_PERMUTE_KERNELS_H

#include <pith/kernel.h>

/* The indices are in whichever of the two views is not empty, which spares a kernel for each index type. */
#define PITH_INDEX_AT(i) (is_wide ? wide[i] : (pith_index)narrow[i])

/* Marks each index that is named, and finds the first place that holds one outside the vector. */
PITH_REDUCE(pith_permutation_mark, i, (MIN, int64_t, outside), (VALUE, pith_index, count),
            (INOUT, uint8_t, named), (VALUE, bool, is_wide), (IN, int32_t, narrow), (IN, int64_t, wide))
{
    const pith_index target = PITH_INDEX_AT(i);
    if (target >= 0 && target < count)
        named[target] = 1;
    else
        *outside = pith_min(*outside, i);
}

PITH_REDUCE(pith_permutation_find_gap, i, (MIN, int64_t, missing), (IN, uint8_t, named))
{
    *missing = pith_min(*missing, named[i] ? PITH_INDEX_MAX : i);
}

/* One type of each size. */
#define PITH_GENERIC_FILE "vector/permute_generic.h"
#define PITH_GENERIC_TYPES (PITH_WITH_U32 | PITH_WITH_U64 | PITH_WITH_CF64)
#include <pith/generic.h>

#endif
