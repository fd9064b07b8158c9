/* Kernels that sort rows. */
#ifndef PITH_SPARSE_BUILD_SORT_KERNELS_H
#define PITH_SPARSE_BUILD_SORT_KERNELS_H

#include "sparse/build/entry_helpers.h"

/* A team of one ranks a vector of entries at a time. */
#define PITH_RANKED_AT_ONCE 8

/* A team sorts the rows that start within a window of this many entries. */
#define PITH_SORT_WINDOW 768
#define PITH_SORT_STAGE (PITH_SORT_WINDOW + PITH_RANKED_ROW)

/* For each window, and the end, the first row that starts in it or later. */
PITH_FOR(pith_find_window_rows, window, (VALUE, pith_index, rows), (IN, int64_t, offsets),
         (OUT, int32_t, first_rows))
{
    const pith_index before = window * PITH_SORT_WINDOW - 1;
    first_rows[window] = window == 0 ? 0 : (int32_t)pith_min(pith_row_of(offsets, rows, 0, before) + 1, rows);
}

/* The ranks of `count` entries of a row, from entry `at`. Those past the row's end have no meaning. */
static inline void pith_rank_in_row(const int32_t *row, int32_t length, int32_t at, int32_t count,
                                    int32_t *ranks)
{
    int32_t column[PITH_RANKED_AT_ONCE];
    for (int32_t l = 0; l < count; ++l) {
        column[l] = row[pith_min(at + l, length - 1)];
        ranks[l] = 0;
    }
    for (int32_t k = 0; k < length; ++k)
        for (int32_t l = 0; l < count; ++l)
            ranks[l] += row[k] < column[l] + (k < at + l);
}

PITH_TEAM(pith_sort_short_rows, team, (VALUE, int32_t, words), (IN, int32_t, first_rows),
          (IN, int64_t, offsets), (INOUT, int32_t, columns), (INOUT, uint32_t, values),
          (SCRATCH, int32_t, staged_columns), (SCRATCH, uint32_t, staged_values))
{
    pith_index row = first_rows[pith_league_rank(team)];
    const pith_index end_row = first_rows[pith_league_rank(team) + 1], begin = offsets[row];
    const pith_index count = pith_min(offsets[end_row] - begin, (pith_index)PITH_SORT_STAGE);
    PITH_TEAM_FOR(team, k, count)
        staged_columns[k] = columns[begin + k];
    PITH_TEAM_FOR(team, k, count * words)
        staged_values[k] = values[begin * words + k];
    pith_team_barrier(team);

    const int32_t members = pith_team_size(team), at_once = members == 1 ? PITH_RANKED_AT_ONCE : 1;
    pith_index row_begin = 0, row_end = 0;
    for (pith_index k = pith_team_rank(team); k < count;
         k = members == 1 ? pith_min(k + at_once, row_end) : k + members) {
        if (k >= row_end) {
            row = pith_row_of(offsets, end_row, row, begin + k);
            row_begin = offsets[row] - begin;
            row_end = offsets[row + 1] - begin;
        }
        if (row_end - row_begin > PITH_RANKED_ROW)
            continue;
        int32_t ranks[PITH_RANKED_AT_ONCE];
        pith_rank_in_row(staged_columns + row_begin, (int32_t)(row_end - row_begin), (int32_t)(k - row_begin),
                         at_once, ranks);
        for (int32_t l = 0; l < at_once && k + l < row_end; ++l) {
            const pith_index place = begin + row_begin + ranks[l];
            columns[place] = staged_columns[k + l];
            PITH_MOVE_VALUE(words, values, place, staged_values, k + l);
        }
    }
}

/* ---- Longer rows are laid end to end, and sorted together by row and column ---- */

PITH_REDUCE(pith_count_long_rows, row, (SUM, pith_index, count), (SUM, pith_index, entries),
            (IN, int64_t, offsets))
{
    const pith_index length = offsets[row + 1] - offsets[row];
    *count += length > PITH_RANKED_ROW;
    *entries += length > PITH_RANKED_ROW ? length : 0;
}

/* For each long row, where it starts in the matrix and, with one more for the end, in the line of long rows.
 */
PITH_SCAN(pith_list_long_rows, row, last, (SUM, pith_index, count), (SUM, pith_index, entries),
          (IN, int64_t, offsets), (OUT, int64_t, origins), (OUT, int64_t, starts))
{
    const pith_index length = offsets[row + 1] - offsets[row];
    if (length <= PITH_RANKED_ROW)
        return;
    if (last && *count == 0)
        starts[0] = 0;
    if (last) {
        origins[*count] = offsets[row];
        starts[*count + 1] = *entries + length;
    }
    *count += 1;
    *entries += length;
}

/* The first long row that starts at or after `entry` of the line, and where. */
PITH_REDUCE(pith_find_batch_end, r, (MINLOC, pith_loc_i64, end), (VALUE, pith_index, entry),
            (IN, int64_t, starts))
{
    if (starts[r] >= entry)
        *end = pith_minloc(*end, starts[r], r);
}

/* Long rows [first_row, end_row), which are entries [begin, end) of the line. */
typedef struct pith_batch {
    pith_index first_row, end_row, begin, end;
    int32_t column_bits, words;
} pith_batch;

/* Before the sort, `items` are the entries' values if those fit, else where they lie in `saved`. */
PITH_TEAM(pith_gather_long_rows, team, (VALUE, pith_batch, batch), (IN, int64_t, origins),
          (IN, int64_t, starts), (IN, int32_t, columns), (IN, uint32_t, values), (OUT, uint64_t, keys),
          (OUT, uint64_t, items), (OUT, uint32_t, saved))
{
    const pith_index first = pith_league_rank(team) * PITH_SORT_WINDOW;
    pith_index row = batch.first_row;
    PITH_TEAM_FOR(team, k, first, pith_min(first + PITH_SORT_WINDOW, batch.end - batch.begin)) {
        row = pith_row_of(starts, batch.end_row, row, batch.begin + k);
        const pith_index from = origins[row] + batch.begin + k - starts[row];
        keys[k] = (uint64_t)(row - batch.first_row) << batch.column_bits | (uint64_t)columns[from];
        if (batch.words == 4)
            PITH_MOVE_VALUE(4, saved, k, values, from);
        items[k] = batch.words == 1   ? values[from]
                   : batch.words == 2 ? (uint64_t)values[2 * from + 1] << 32 | values[2 * from]
                                      : (uint64_t)k;
    }
}

PITH_FOR(pith_scatter_long_rows, k, (VALUE, pith_batch, batch), (IN, int64_t, origins), (IN, int64_t, starts),
         (IN, uint64_t, keys), (IN, uint64_t, items), (IN, uint32_t, saved), (INOUT, int32_t, columns),
         (INOUT, uint32_t, values))
{
    const pith_index row = batch.first_row + (pith_index)(keys[k] >> batch.column_bits);
    const pith_index place = origins[row] + batch.begin + k - starts[row];
    columns[place] = (int32_t)(keys[k] & (((uint64_t)1 << batch.column_bits) - 1));
    if (batch.words == 4)
        PITH_MOVE_VALUE(4, values, place, saved, (pith_index)items[k]);
    else
        for (int part = 0; part < batch.words; ++part)
            values[place * batch.words + part] = (uint32_t)(items[k] >> 32 * part);
}

#endif
