/* Kernels that sum the repeats in sorted rows. The first entry of each run of repeats is a head, and has a
 * bit set in `heads`; `before` counts the heads in all earlier words. */
#ifndef PITH_SPARSE_BUILD_MERGE_KERNELS_H
#define PITH_SPARSE_BUILD_MERGE_KERNELS_H

#include <pith/kernel.h>

static inline bool pith_is_head(const uint32_t *heads, pith_index k)
{
    return (heads[k / 32] >> k % 32 & 1) != 0;
}

static inline pith_index pith_heads_before(const uint32_t *heads, const int64_t *before, pith_index k)
{
    return before[k / 32] + pith_popcount32(heads[k / 32] & ((1U << k % 32) - 1));
}

PITH_FOR(pith_mark_new_columns, word, (VALUE, pith_index, entries), (IN, int32_t, columns),
         (OUT, uint32_t, heads))
{
    uint32_t bits = 0;
    for (pith_index k = pith_max(word * 32, (pith_index)1); k < pith_min(word * 32 + 32, entries); ++k)
        bits |= (uint32_t)(columns[k] != columns[k - 1]) << k % 32;
    heads[word] = bits;
}

/* The end counts as a head too, and so stops the last run. */
PITH_FOR(pith_mark_new_rows, row, (IN, int64_t, offsets), (INOUT, uint32_t, heads))
{
    if (row == 0 || offsets[row] != offsets[row - 1])
        pith_atomic_or(heads + offsets[row] / 32, 1U << offsets[row] % 32);
}

PITH_SCAN(pith_count_heads, word, last, (SUM, pith_index, count), (IN, uint32_t, heads),
          (OUT, int64_t, before))
{
    if (last)
        before[word] = *count;
    *count += pith_popcount32(heads[word]);
}

PITH_FOR(pith_merge_offsets, row, (IN, uint32_t, heads), (IN, int64_t, before), (IN, int64_t, offsets),
         (OUT, int64_t, merged))
{
    merged[row] = pith_heads_before(heads, before, offsets[row]);
}

PITH_FOR(pith_merge_columns, k, (IN, uint32_t, heads), (IN, int64_t, before), (IN, int32_t, columns),
         (OUT, int32_t, merged))
{
    if (pith_is_head(heads, k))
        merged[pith_heads_before(heads, before, k)] = columns[k];
}

#define PITH_GENERIC_FILE "sparse/build/merge_generic.h"
#define PITH_GENERIC_TYPES (PITH_WITH_REALS | PITH_WITH_COMPLEX)
#include <pith/generic.h>

#endif
