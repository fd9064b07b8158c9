/* Sorting a short row, and finding an entry in a sorted one. */
#ifndef PITH_SPARSE_ALGEBRA_ROWS_H
#define PITH_SPARSE_ALGEBRA_ROWS_H

#include "algorithms/scalars.h"

enum { PITH_GROUP = 16 }; /* elements that a CPU takes at once */

/* The columns differ, and have room for a group after them. */
static inline void pith_sort_by_rank(int32_t *found, int count, int32_t *sorted)
{
    for (int k = 0; k < PITH_GROUP; ++k)
        found[count + k] = 0;
    for (int first = 0; first < count; first += PITH_GROUP) {
        int ranks[PITH_GROUP] = {0};
        for (int other = 0; other < count; ++other)
            for (int k = 0; k < PITH_GROUP; ++k)
                ranks[k] += found[other] < found[first + k];
        for (int k = 0; k < pith_min(count - first, PITH_GROUP); ++k)
            sorted[ranks[k]] = found[first + k];
    }
}

/* Where `column` is among the entries [begin, end), or -1. */
static inline pith_index pith_find_entry(const int32_t *columns, pith_index begin, pith_index end,
                                         int32_t column)
{
    for (pith_index length = end - begin; length > 1; length -= length / 2)
        begin += columns[begin + length / 2] <= column ? length / 2 : 0;
    return begin < end && columns[begin] == column ? begin : -1;
}

#endif
