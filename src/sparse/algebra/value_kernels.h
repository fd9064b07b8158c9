/* The values of a product or a sum, and of a matrix that is filled again from triplets. */
#ifndef PITH_SPARSE_ALGEBRA_VALUE_KERNELS_H
#define PITH_SPARSE_ALGEBRA_VALUE_KERNELS_H

#include "sparse/algebra/rows.h"
#include "sparse/build/entry_helpers.h"

/* A product's rows are cut into pieces of `length`. Piece i is the first of row i. After those comes one for
 * every `length` entries: the later piece of a row that begins among them, if any does. */
typedef struct pith_product_pieces {
    pith_index rows, entries;
    int32_t length, b_rises; /* strictly, in each row; if not, a member has one lane */
} pith_product_pieces;

/* It takes the terms in the columns [low, high). A negative row stands for no piece. */
typedef struct pith_product_piece {
    pith_index begin;
    int32_t row, count, low, high;
} pith_product_piece;

static inline pith_product_piece pith_piece_for(pith_product_pieces all, pith_index number,
                                                const int64_t *offsets, const int32_t *columns)
{
    const pith_product_piece none = {.row = -1};
    const bool is_first = number < all.rows;
    const pith_index window = (number - all.rows) * all.length;
    if (!is_first && window >= all.entries)
        return none;
    const pith_index row = is_first ? number : pith_row_of(offsets, all.rows, 0, window),
                     end = offsets[row + 1];
    const pith_index begin = is_first ? offsets[row] : window + offsets[row] % all.length;
    if (!is_first && (begin == offsets[row] || begin >= end))
        return none;
    return (pith_product_piece){begin, (int32_t)row, (int32_t)pith_min(end - begin, (pith_index)all.length),
                                is_first ? 0 : columns[begin],
                                begin + all.length < end ? columns[begin + all.length] : INT32_MAX};
}

PITH_REDUCE(pith_place_triplets, k, (MIN, pith_index, lacking), (IN, int32_t, row_indices),
            (IN, int32_t, column_indices), (IN, int64_t, offsets), (IN, int32_t, columns),
            (OUT, int32_t, places))
{
    const pith_index place =
        pith_find_entry(columns, offsets[row_indices[k]], offsets[row_indices[k] + 1], column_indices[k]);
    places[k] = (int32_t)place;
    *lacking = pith_min(*lacking, place < 0 ? k : PITH_INDEX_MAX);
}

#define PITH_GENERIC_FILE "sparse/algebra/value_generic.h"
#define PITH_GENERIC_TYPES (PITH_WITH_REALS | PITH_WITH_COMPLEX)
#include <pith/generic.h>

#endif
