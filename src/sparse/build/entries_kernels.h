/* Kernels that find entries' rows, and survey their order. */
#ifndef PITH_SPARSE_BUILD_ENTRIES_KERNELS_H
#define PITH_SPARSE_BUILD_ENTRIES_KERNELS_H

#include "sparse/build/entry_helpers.h"

#define PITH_EXPAND_ENTRIES 2048

PITH_TEAM(pith_find_entry_rows, team, (VALUE, pith_index, rows), (IN, int64_t, offsets),
          (OUT, int32_t, entry_rows))
{
    const pith_index begin = pith_league_rank(team) * PITH_EXPAND_ENTRIES;
    pith_index row = 0;
    PITH_TEAM_FOR(team, k, begin, pith_min(begin + PITH_EXPAND_ENTRIES, offsets[rows])) {
        row = pith_row_of(offsets, rows, row, k);
        entry_rows[k] = (int32_t)row;
    }
}

/* The row that holds the first entry of each stretch, or else the last entry of all. */
PITH_FOR(pith_find_stretch_rows, stretch, (VALUE, pith_index, length), (VALUE, pith_index, rows),
         (IN, int64_t, offsets), (OUT, int32_t, first_rows))
{
    const pith_index entry = pith_min(stretch * length, offsets[rows] - 1);
    pith_index row = 0;
    for (pith_index step = (pith_index)1 << (63 - pith_clz64((uint64_t)rows)); step > 0; step /= 2)
        if (row + step < rows && offsets[row + step] <= entry)
            row += step;
    first_rows[stretch] = (int32_t)row;
}

/* Compares all neighbours. The next kernel counts those of them that lie across the start of a row. */
PITH_REDUCE(pith_compare_neighbors, k, (SUM, pith_index, falls), (SUM, pith_index, repeats),
            (IN, int32_t, columns))
{
    *falls += columns[k] < columns[k - 1];
    *repeats += columns[k] == columns[k - 1];
}

PITH_REDUCE(pith_compare_across_rows, row, (SUM, pith_index, falls), (SUM, pith_index, repeats),
            (IN, int64_t, offsets), (IN, int32_t, columns))
{
    const pith_index k = offsets[row];
    if (k == 0 || k == offsets[row + 1])
        return;
    *falls += columns[k] < columns[k - 1];
    *repeats += columns[k] == columns[k - 1];
}

#endif
