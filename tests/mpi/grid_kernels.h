#ifndef PITH_TESTS_MPI_GRID_KERNELS_H
#define PITH_TESTS_MPI_GRID_KERNELS_H

#include <pith/kernel.h>

/* Of very different sizes, so that the order of a sum shows. */
static inline double mark_of(pith_index a, pith_index b, pith_index c)
{
    const pith_index number = (a * 1000 + b) * 1000 + c;
    return (double)(number + 1) / ((double)(number % 977 * (number % 13)) - 3000.5);
}

PITH_FOR_2D(mark_planes, i, j, (INOUT, double, pair, RANK(3)), (INOUT, double, single, RANK(2)))
{
    PITH_AT(pair, 0, i, j) = mark_of(0, i, j);
    PITH_AT(pair, 1, i, j) = mark_of(1, i, j);
    PITH_AT(single, i, j) = mark_of(2, i, j);
}

PITH_FOR_3D(mark_volume, i, j, k, (INOUT, double, volume, RANK(3)))
{
    PITH_AT(volume, i, j, k) = mark_of(i, j, k);
}

PITH_FOR_2D(add_corners, i, j, (IN, double, from, RANK(2)), (INOUT, double, to, RANK(2)))
{
    PITH_AT(to, i, j) += PITH_AT(from, i - 1, j - 1) + PITH_AT(from, i + 1, j + 1);
}

PITH_REDUCE_2D(total_plane, i, j, (SUM, double, sum), (SUM, int64_t, count))
{
    *sum += mark_of(0, i, j);
    *count += 1;
}

PITH_REDUCE_3D(total_volume, i, j, k, (SUM, double, sum), (SUM, int64_t, count))
{
    *sum += mark_of(i, j, k);
    *count += 1;
}

#endif
