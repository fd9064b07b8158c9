/* Kernels that transpose a matrix whose pattern is symmetric, and find out whether it is. */
#ifndef PITH_SPARSE_BUILD_TRANSPOSE_KERNELS_H
#define PITH_SPARSE_BUILD_TRANSPOSE_KERNELS_H

#include "sparse/build/entry_helpers.h"

#define PITH_SYMMETRIC_STRETCH 128

/* The position of entry (row, column) in a sorted row, or -1. */
static inline pith_index pith_position_of(const int64_t *offsets, const int32_t *columns, int32_t row,
                                          int32_t column)
{
    pith_index low = offsets[row], count = offsets[row + 1] - low;
    for (; count > 1; count -= count / 2)
        low += columns[low + count / 2] <= column ? count / 2 : 0;
    return count > 0 && columns[low] == column ? low : -1;
}

/* Tries the first and the last entry of one row in every `step`. */
PITH_REDUCE(pith_probe_symmetry, sample, (ALL, int32_t, symmetric), (VALUE, pith_index, step),
            (IN, int64_t, offsets), (IN, int32_t, columns))
{
    const pith_index row = sample / 2 * step, begin = offsets[row], end = offsets[row + 1];
    if (begin < end &&
        pith_position_of(offsets, columns, columns[sample % 2 ? begin : end - 1], (int32_t)row) < 0)
        *symmetric = 0;
}

PITH_REDUCE(pith_transpose_symmetric, k, (ALL, int32_t, symmetric), (FIXED, int, words),
            (FIXED, bool, paired), (IN, int32_t, first_rows), (IN, int64_t, offsets), (IN, int32_t, columns),
            (IN, uint32_t, values), (OUT, int32_t, made_columns), (OUT, uint32_t, made_values))
{
    const int32_t column = columns[k], previous = columns[pith_max(k - 1, (pith_index)0)];
    int32_t row = first_rows[k / PITH_SYMMETRIC_STRETCH];
    for (int32_t count = first_rows[k / PITH_SYMMETRIC_STRETCH + 1] - row + 1; count > 1; count -= count / 2)
        row += offsets[row + count / 2] <= k ? count / 2 : 0;
    const pith_index image = pith_position_of(offsets, columns, column, row);
    if (image < 0 || (k > offsets[row] && previous >= column)) {
        *symmetric = 0;
        return;
    }
    made_columns[k] = column;
    for (int word = 0; word < words; word += 2)
        pith_write_words(words, paired, made_values + k * words + word,
                         pith_read_words(words, paired, values + image * words + word));
}

#endif
