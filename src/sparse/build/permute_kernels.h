/* Kernels that renumber rows and columns together. */
#ifndef PITH_SPARSE_BUILD_PERMUTE_KERNELS_H
#define PITH_SPARSE_BUILD_PERMUTE_KERNELS_H

#include "sparse/build/entry_helpers.h"

/* `inverse` starts at zero. Where an index is repeated, it gets the last place that holds it. */
PITH_FOR(pith_invert_rows, i, (IN, int32_t, permutation), (INOUT, int32_t, inverse))
{
    pith_atomic_max(inverse + permutation[i], (int32_t)i);
}

PITH_REDUCE(pith_find_repeated_row, i, (MIN, pith_index, first), (IN, int32_t, permutation),
            (IN, int32_t, inverse))
{
    if (inverse[permutation[i]] != i)
        *first = pith_min(*first, i);
}

PITH_SCAN(pith_permute_offsets, row, last, (SUM, int64_t, entries), (VALUE, pith_index, rows),
          (IN, int32_t, old_of_new), (IN, int64_t, old_offsets), (OUT, int64_t, offsets))
{
    if (last)
        offsets[row] = *entries;
    if (row < rows)
        *entries += old_offsets[old_of_new[row] + 1] - old_offsets[old_of_new[row]];
}

PITH_FOR(pith_permute_entries, k, (VALUE, int32_t, words), (IN, int32_t, new_of_old), (IN, int32_t, old_rows),
         (IN, int64_t, old_offsets), (IN, int32_t, old_columns), (IN, uint32_t, old_values),
         (IN, int64_t, offsets), (OUT, int32_t, columns), (OUT, uint32_t, values))
{
    const pith_index place = offsets[new_of_old[old_rows[k]]] + k - old_offsets[old_rows[k]];
    columns[place] = new_of_old[old_columns[k]];
    PITH_MOVE_VALUE(words, values, place, old_values, k);
}

#endif
