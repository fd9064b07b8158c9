/* Finding entries in a sorted row. */
#ifndef PITH_SPARSE_ALGEBRA_ROWS_H
#define PITH_SPARSE_ALGEBRA_ROWS_H

#include "algorithms/binary_search.h"
#include "algorithms/scalars.h"

static inline int pith_lowest_bit(uint64_t word)
{
    return 63 - pith_clz64(word & (0 - word));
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
