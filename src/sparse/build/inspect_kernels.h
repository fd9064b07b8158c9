/* Kernels that measure a matrix. */
#ifndef PITH_SPARSE_BUILD_INSPECT_KERNELS_H
#define PITH_SPARSE_BUILD_INSPECT_KERNELS_H

#include <pith/kernel.h>

PITH_REDUCE(pith_measure_rows, row, (MIN, pith_index, shortest), (MAX, pith_index, longest),
            (SUM, pith_index, empty), (IN, int64_t, offsets))
{
    const pith_index length = offsets[row + 1] - offsets[row];
    *shortest = pith_min(*shortest, length);
    *longest = pith_max(*longest, length);
    *empty += length == 0;
}

PITH_REDUCE(pith_measure_band, k, (MAX, int32_t, lower), (MAX, int32_t, upper), (IN, int32_t, rows),
            (IN, int32_t, columns))
{
    *lower = pith_max(*lower, rows[k] - columns[k]);
    *upper = pith_max(*upper, columns[k] - rows[k]);
}

PITH_REDUCE(pith_compare_columns, k, (ALL, int32_t, equal), (IN, int32_t, a), (IN, int32_t, b))
{
    *equal = *equal && a[k] == b[k];
}

/* The ways in which a value differs from its mirror image. */
#define PITH_NOT_EQUAL 1U
#define PITH_NOT_NEGATED 2U
#define PITH_NOT_CONJUGATE 4U

#define PITH_GENERIC_FILE "sparse/build/inspect_generic.h"
#define PITH_GENERIC_TYPES (PITH_WITH_REALS | PITH_WITH_COMPLEX)
#include <pith/generic.h>

#endif
