/* The values of a product or a sum, and of a matrix that is filled again from triplets. */
#ifndef PITH_SPARSE_ALGEBRA_VALUE_KERNELS_H
#define PITH_SPARSE_ALGEBRA_VALUE_KERNELS_H

#include "sparse/algebra/rows.h"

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
