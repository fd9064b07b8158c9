/* Each finds the first element that is wrong, or PITH_INDEX_MAX. */
#ifndef PITH_SPARSE_CHECK_KERNELS_H
#define PITH_SPARSE_CHECK_KERNELS_H

#include <pith/kernel.h>

PITH_REDUCE(pith_find_stray_index, k, (MIN, pith_index, first), (VALUE, int32_t, limit),
            (IN, int32_t, indices))
{
    const pith_index stray = (uint32_t)indices[k] < (uint32_t)limit ? PITH_INDEX_MAX : k;
    *first = pith_min(*first, stray);
}

PITH_REDUCE(pith_find_falling_offset, i, (MIN, pith_index, first), (IN, int64_t, offsets))
{
    const pith_index falling = offsets[i] < offsets[i - 1] ? i : PITH_INDEX_MAX;
    *first = pith_min(*first, falling);
}

#endif
