/* Kernels that group a list of entries by their target row. */
#ifndef PITH_SPARSE_BUILD_GROUP_COUNTING_KERNELS_H
#define PITH_SPARSE_BUILD_GROUP_COUNTING_KERNELS_H

#include "sparse/build/entry_helpers.h"

typedef struct pith_grouping {
    pith_index entries, rows, cols, parts;
    int32_t source, words;
} pith_grouping;

/* ---- By counting: each thread takes one part of the list, and has counters of its own ---- */

/* The target rows whose counters one thread turns into cursors. */
#define PITH_CURSOR_ROWS 1024

/* How many entries ahead a thread asks for the places that it will write. */
#define PITH_DEAL_AHEAD ((pith_index)16)

/* A part has counters only for rows [low, high), which are few if the matrix is banded. */
typedef struct pith_part {
    pith_index low, high;
    pith_index base; /* row r's counter is counters[base + r] */
} pith_part;

PITH_FUNCTION pith_index pith_part_begin(const pith_grouping grouping, pith_index part)
{
    return pith_min((grouping.entries + grouping.parts - 1) / grouping.parts * part, grouping.entries);
}

PITH_FOR(pith_measure_parts, p, (VALUE, pith_grouping, grouping), (IN, int32_t, targets),
         (OUT, pith_part, parts))
{
    const pith_index end = pith_part_begin(grouping, p + 1);
    int32_t low = INT32_MAX, last = -1;
    for (pith_index k = pith_part_begin(grouping, p); k < end; ++k) {
        low = pith_min(low, targets[k]);
        last = pith_max(last, targets[k]);
    }
    parts[p].low = pith_min(low, last + 1);
    parts[p].high = last + 1;
}

PITH_SCAN(pith_place_parts, p, last, (SUM, pith_index, counters), (INOUT, pith_part, parts))
{
    if (last)
        parts[p].base = *counters - parts[p].low;
    *counters += parts[p].high - parts[p].low;
}

PITH_FOR(pith_count_parts, p, (VALUE, pith_grouping, grouping), (IN, pith_part, parts),
         (IN, int32_t, targets), (OUT, int64_t, counters))
{
    const pith_part part = parts[p];
    const pith_index end = pith_part_begin(grouping, p + 1);
    for (pith_index row = part.low; row < part.high; ++row)
        counters[part.base + row] = 0;
    for (pith_index k = pith_part_begin(grouping, p); k < end; ++k)
        ++counters[part.base + targets[k]];
}

/* Without `placing`, puts the length of row r in offsets[r + 1]. With it, and the offsets complete, replaces
 * each count with the place of the part's first entry in that row. */
PITH_FOR(pith_sum_parts, block, (VALUE, pith_grouping, grouping), (VALUE, int32_t, placing),
         (IN, pith_part, parts), (INOUT, int64_t, counters), (INOUT, int64_t, offsets))
{
    const pith_index first = block * PITH_CURSOR_ROWS,
                     end = pith_min(first + PITH_CURSOR_ROWS, grouping.rows);
    int64_t running[PITH_CURSOR_ROWS];
    for (pith_index row = first; row < end; ++row)
        running[row - first] = placing ? offsets[row] : 0;
    for (pith_index p = 0; p < grouping.parts; ++p) {
        const pith_part part = parts[p];
        for (pith_index row = pith_max(first, part.low); row < pith_min(end, part.high); ++row) {
            const int64_t count = counters[part.base + row];
            if (placing)
                counters[part.base + row] = running[row - first];
            running[row - first] += count;
        }
    }
    if (placing)
        return;
    for (pith_index row = first; row < end; ++row)
        offsets[row + 1] = running[row - first];
    if (block == 0)
        offsets[0] = 0;
}

PITH_FOR(pith_deal_parts, p, (VALUE, pith_grouping, grouping), (IN, pith_part, parts), (IN, int32_t, targets),
         (IN, int32_t, given), (IN, int64_t, given_offsets), (IN, uint32_t, given_values),
         (INOUT, int64_t, cursors), (OUT, int32_t, columns), (OUT, uint32_t, values))
{
    const pith_index base = parts[p].base, end = pith_part_begin(grouping, p + 1);
    pith_index row = 0;
    for (pith_index k = pith_part_begin(grouping, p); k < end;) {
        pith_index stop = end;
        if (grouping.source == PITH_FROM_OFFSETS) {
            row = pith_row_of(given_offsets, grouping.cols, row, k);
            stop = pith_min(end, given_offsets[row + 1]);
        }
        for (; k < stop; ++k) {
            if (k + 2 * PITH_DEAL_AHEAD < end) {
                pith_prefetch(&cursors[base + targets[k + 2 * PITH_DEAL_AHEAD]], 1);
                pith_prefetch(columns + cursors[base + targets[k + PITH_DEAL_AHEAD]], 1);
                if (grouping.words > 0)
                    pith_prefetch(values + cursors[base + targets[k + PITH_DEAL_AHEAD]] * grouping.words, 1);
            }
            const pith_index place = cursors[base + targets[k]]++;
            columns[place] = grouping.source == PITH_FROM_COLUMNS   ? given[k]
                             : grouping.source == PITH_FROM_OFFSETS ? (int32_t)row
                                                                    : (int32_t)k;
            PITH_MOVE_VALUE(grouping.words, values, place, given_values, k);
        }
    }
}

/* ---- By sorting the targets, with the position that each came from ---- */

PITH_FOR(pith_fetch_entries, k, (VALUE, pith_grouping, grouping), (IN, int64_t, positions),
         (IN, int32_t, given), (IN, uint32_t, given_values), (OUT, int32_t, columns), (OUT, uint32_t, values))
{
    const pith_index from = positions[k];
    columns[k] = grouping.source == PITH_FROM_POSITION ? (int32_t)from : given[from];
    PITH_MOVE_VALUE(grouping.words, values, k, given_values, from);
}

#endif
