#include <pith/kernel.h>

/* RANK(2) takes any strides, so a transposed or sliced array needs no copy either. */
PITH_REDUCE_2D(smooth, i, j, (MAX, double, change), (IN, double, from, RANK(2)), (OUT, double, to, RANK(2)))
{
    const double mean = (PITH_AT(from, i, j + 1) + PITH_AT(from, i + 1, j) + PITH_AT(from, i + 1, j + 2) +
                         PITH_AT(from, i + 2, j + 1)) /
                        4;
    PITH_AT(to, i, j) = mean;
    *change = pith_max(*change, fabs(mean - PITH_AT(from, i + 1, j + 1)));
}
