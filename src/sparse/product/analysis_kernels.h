/* Kernels that cut a matrix's rows into tasks. */
#ifndef PITH_SPARSE_PRODUCT_ANALYSIS_KERNELS_H
#define PITH_SPARSE_PRODUCT_ANALYSIS_KERNELS_H

#include "sparse/product/task.h"

#define PITH_MARK_SHORT 0
#define PITH_MARK_SHIFTED 1 /* short, and the row above moved one column to the right */
#define PITH_MARK_LONG 2

typedef struct pith_task_rules {
    pith_index rows;
    pith_index tile; /* a power of two; a task's short rows lie within one aligned run of this many */
    pith_index band; /* this many shifted rows in a row get tasks of their own; 0 for never */
} pith_task_rules;

PITH_FOR(pith_mark_rows, row, (IN, int64_t, offsets), (IN, int32_t, columns), (OUT, uint8_t, marks))
{
    const pith_index begin = offsets[row], length = offsets[row + 1] - begin;
    bool shifted = row > 0 && length > 0 && length <= PITH_SHORT_ROW && begin - offsets[row - 1] == length;
    for (pith_index k = begin; shifted && k < begin + length; ++k)
        shifted = columns[k] == columns[k - length] + 1;
    marks[row] = length > PITH_SHORT_ROW ? PITH_MARK_LONG : shifted ? PITH_MARK_SHIFTED : PITH_MARK_SHORT;
}

static inline bool pith_all_shifted(const uint8_t *marks, pith_index rows, pith_index begin, pith_index end)
{
    bool all = begin >= 0 && end <= rows;
    for (pith_index row = begin; all && row < end; ++row)
        all = marks[row] == PITH_MARK_SHIFTED;
    return all;
}

static inline bool pith_starts_task(const pith_task_rules rules, const uint8_t *marks, pith_index row)
{
    if ((row & (rules.tile - 1)) == 0 || marks[row] == PITH_MARK_LONG || marks[row - 1] == PITH_MARK_LONG)
        return true;
    return rules.band > 0 && marks[row] != PITH_MARK_SHIFTED &&
           (pith_all_shifted(marks, rules.rows, row + 1, row + 1 + rules.band) ||
            pith_all_shifted(marks, rules.rows, row - rules.band, row));
}

static inline pith_row_task pith_short_task(const pith_task_rules rules, const int64_t *offsets,
                                            const uint8_t *marks, pith_index row)
{
    pith_index end = row + 1;
    while (end < rules.rows && !pith_starts_task(rules, marks, end))
        ++end;
    const bool band = end > row + 1 && pith_all_shifted(marks, rules.rows, row + 1, end);
    const pith_row_task task = {offsets[row], (int32_t)row, (uint16_t)(offsets[end] - offsets[row]),
                                (uint8_t)(end - row), (uint8_t)(band ? PITH_TASK_BAND : PITH_TASK_ROWS)};
    return task;
}

/* Counts the tasks of short rows, the pieces of long ones, and the rows that have several. If `writes`, it
 * lists them too. */
PITH_SCAN(pith_list_tasks, row, last, (SUM, pith_index, task_count), (SUM, pith_index, piece_count),
          (SUM, pith_index, split_count), (VALUE, int32_t, writes), (VALUE, pith_task_rules, rules),
          (IN, int64_t, offsets), (IN, uint8_t, marks), (OUT, pith_row_task, tasks),
          (OUT, pith_row_task, pieces), (OUT, pith_split_row, splits))
{
    if (!pith_starts_task(rules, marks, row))
        return;
    const pith_index begin = offsets[row], length = offsets[row + 1] - begin;
    const pith_index count = length > PITH_SHORT_ROW ? pith_row_pieces(length) : 0;
    if (last && writes) {
        if (count == 0)
            tasks[*task_count] = pith_short_task(rules, offsets, marks, row);
        for (pith_index k = 0; k < count; ++k) {
            const pith_index done = k * PITH_ROW_PIECE;
            const pith_row_task piece = {begin + done, (int32_t)(count > 1 ? *piece_count + k : row),
                                         (uint16_t)pith_min(length - done, (pith_index)PITH_ROW_PIECE), 1,
                                         (uint8_t)(count > 1 ? PITH_TASK_PIECE : PITH_TASK_ROW)};
            pieces[*piece_count + k] = piece;
        }
        const pith_split_row split = {(int32_t)row, (int32_t)*piece_count};
        if (count > 1)
            splits[*split_count] = split;
    }
    *task_count += count == 0;
    *piece_count += count;
    *split_count += count > 1;
}

/* ---- Pieces that read the same part of x are run together, so that they find it in the cache ---- */

#define PITH_NEARBY_COLUMNS 4096

PITH_FOR(pith_locate_pieces, k, (IN, pith_row_task, pieces), (IN, int32_t, columns), (OUT, int32_t, places),
         (OUT, int32_t, order))
{
    places[k] = pieces[k].kind == PITH_TASK_PIECE ? 1 + columns[pieces[k].begin] / PITH_NEARBY_COLUMNS : 0;
    order[k] = (int32_t)k;
}

PITH_FOR(pith_arrange_pieces, k, (IN, int32_t, order), (IN, pith_row_task, listed),
         (OUT, pith_row_task, pieces))
{
    pieces[k] = listed[order[k]];
}

/* ---- A transposed product keeps where each value comes from ---- */

PITH_FOR(pith_number_entries, k, (OUT, int64_t, numbers))
{
    numbers[k] = k;
}

#endif
