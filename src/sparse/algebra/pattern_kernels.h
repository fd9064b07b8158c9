/* The structure of a product or a sum. */
#ifndef PITH_SPARSE_ALGEBRA_PATTERN_KERNELS_H
#define PITH_SPARSE_ALGEBRA_PATTERN_KERNELS_H

#include "sparse/algebra/rows.h"

/* A row of up to PITH_SHORT_ROW columns is collected in a private hash table. */
enum { PITH_SHORT_ROW = 160, PITH_TABLE_BITS = 8 };

/* Lists the columns of row i of A B in no order, and returns their number; -1 if the row is not short. */
static inline int pith_collect_row(pith_index i, const int64_t *a_offsets, const int32_t *a_columns,
                                   const int64_t *b_offsets, const int32_t *b_columns, int32_t *found)
{
    pith_index terms = 0;
    for (pith_index e = a_offsets[i]; e < a_offsets[i + 1]; ++e)
        terms += b_offsets[a_columns[e] + 1] - b_offsets[a_columns[e]];
    const int bits = pith_min(66 - pith_clz64((uint64_t)terms | 4), PITH_TABLE_BITS);
    int32_t table[1 << PITH_TABLE_BITS];
    for (int first = 0; first < 1 << bits; first += PITH_GROUP)
        for (int slot = 0; slot < PITH_GROUP; ++slot)
            table[first + slot] = -1;
    int count = 0;
    for (pith_index e = a_offsets[i]; e < a_offsets[i + 1]; ++e)
        for (pith_index f = b_offsets[a_columns[e]], end = b_offsets[a_columns[e] + 1]; f < end; ++f) {
            /* Whether a column is new cannot be predicted, so no branch asks. */
            const int32_t column = b_columns[f];
            uint32_t slot = (uint32_t)column * 0x9E3779B1U >> (32 - bits);
            while ((table[slot] ^ column) > 0)
                slot = (slot + 1) & ((1U << bits) - 1);
            found[count] = column;
            count += table[slot] < 0;
            table[slot] = column;
            if (count > PITH_SHORT_ROW)
                return -1;
        }
    return count;
}

PITH_REDUCE(pith_count_short_rows, i, (SUM, pith_index, long_rows), (IN, int64_t, a_offsets),
            (IN, int32_t, a_columns), (IN, int64_t, b_offsets), (IN, int32_t, b_columns),
            (OUT, int64_t, lengths))
{
    int32_t found[PITH_SHORT_ROW + PITH_GROUP];
    const int count = pith_collect_row(i, a_offsets, a_columns, b_offsets, b_columns, found);
    lengths[i] = count;
    *long_rows += count < 0;
}

PITH_FOR(pith_list_short_rows, i, (IN, int64_t, a_offsets), (IN, int32_t, a_columns),
         (IN, int64_t, b_offsets), (IN, int32_t, b_columns), (IN, int64_t, offsets), (OUT, int32_t, columns))
{
    int32_t found[PITH_SHORT_ROW + PITH_GROUP];
    if (offsets[i + 1] - offsets[i] > PITH_SHORT_ROW)
        return;
    pith_sort_by_rank(found, pith_collect_row(i, a_offsets, a_columns, b_offsets, b_columns, found),
                      columns + offsets[i]);
}

/* Each worker has a mark for every column, which holds the last row that reached it, from 1. A long row has a
 * negative length until it is counted, and is listed in no order. */
PITH_FOR(pith_visit_long_rows, worker, (VALUE, bool, lists), (VALUE, pith_index, workers),
         (VALUE, pith_index, rows), (VALUE, pith_index, cols), (IN, int64_t, a_offsets),
         (IN, int32_t, a_columns), (IN, int64_t, b_offsets), (IN, int32_t, b_columns),
         (INOUT, int64_t, offsets), (OUT, int32_t, columns), (OUT, int32_t, marks))
{
    int32_t *own = marks + worker * cols;
    for (pith_index column = 0; column < cols; ++column)
        own[column] = 0;
    for (pith_index i = worker; i < rows; i += workers) {
        if (lists ? offsets[i + 1] - offsets[i] <= PITH_SHORT_ROW : offsets[i] >= 0)
            continue;
        pith_index count = 0;
        for (pith_index e = a_offsets[i]; e < a_offsets[i + 1]; ++e)
            for (pith_index f = b_offsets[a_columns[e]]; f < b_offsets[a_columns[e] + 1]; ++f) {
                if (lists && own[b_columns[f]] != i + 1)
                    columns[offsets[i] + count] = b_columns[f];
                count += own[b_columns[f]] != i + 1;
                own[b_columns[f]] = (int32_t)(i + 1);
            }
        if (!lists)
            offsets[i] = count;
    }
}

/* Each row of A followed by that of B, which is the identity if `b_is_identity`. Over one more than the rows.
 */
PITH_FOR(pith_join_rows, i, (VALUE, pith_index, rows), (VALUE, bool, b_is_identity), (IN, int64_t, a_offsets),
         (IN, int32_t, a_columns), (IN, int64_t, b_offsets), (IN, int32_t, b_columns),
         (OUT, int64_t, offsets), (OUT, int32_t, columns))
{
    pith_index to = a_offsets[i] + (b_is_identity ? i : b_offsets[i]);
    offsets[i] = to;
    if (i == rows)
        return;
    for (pith_index e = a_offsets[i]; e < a_offsets[i + 1]; ++e)
        columns[to++] = a_columns[e];
    if (b_is_identity)
        columns[to] = (int32_t)i;
    for (pith_index e = b_offsets[i]; !b_is_identity && e < b_offsets[i + 1]; ++e)
        columns[to++] = b_columns[e];
}

#endif
