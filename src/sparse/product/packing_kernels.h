/* Kernels that order a matrix's columns by how many entries they hold. */
#ifndef PITH_SPARSE_PRODUCT_PACKING_KERNELS_H
#define PITH_SPARSE_PRODUCT_PACKING_KERNELS_H

#include <pith/kernel.h>

PITH_FOR(pith_count_columns, k, (IN, int32_t, columns), (INOUT, uint64_t, counts))
{
    pith_atomic_add(&counts[columns[k]], (uint64_t)1);
}

PITH_REDUCE(pith_survey_columns, column, (SUM, pith_index, used), (SUM, uint64_t, popular_entries),
            (VALUE, uint64_t, popular), (IN, uint64_t, counts))
{
    *used += counts[column] > 0;
    *popular_entries += counts[column] >= popular ? counts[column] : 0;
}

/* Packing goes through x once for each grade, so they are coarse, and all counts below `ordinary` share one.
 */
PITH_FOR(pith_grade_columns, column, (VALUE, uint64_t, ordinary), (IN, uint64_t, counts),
         (OUT, int32_t, grades), (OUT, int32_t, order))
{
    const uint64_t count = counts[column];
    grades[column] = (int32_t)pith_clz64(count < ordinary ? (uint64_t)(count > 0) : count);
    order[column] = (int32_t)column;
}

PITH_FOR(pith_place_columns, place, (IN, int32_t, order), (OUT, int32_t, kept_order), (OUT, int32_t, places))
{
    kept_order[place] = order[place];
    places[order[place]] = (int32_t)place;
}

PITH_FOR(pith_rename_columns, k, (IN, int32_t, places), (IN, int32_t, columns), (OUT, int32_t, renamed))
{
    renamed[k] = places[columns[k]];
}

#endif
