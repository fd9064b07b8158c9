#include <pith/kernel.h>

/* One Jacobi sweep for Laplace's equation, which also reports the largest change. */
PITH_REDUCE_2D(relax, i, j, (MAX, double, change), (IN, double, old, RANK(2)), (OUT, double, next, RANK(2)))
{
    const double mean =
        (PITH_AT(old, i - 1, j) + PITH_AT(old, i + 1, j) + PITH_AT(old, i, j - 1) + PITH_AT(old, i, j + 1)) /
        4;
    PITH_AT(next, i, j) = mean;
    *change = pith_max(*change, fabs(mean - PITH_AT(old, i, j)));
}

PITH_FOR_2D(guess, i, j, (OUT, double, plate, RANK(2)))
{
    PITH_AT(plate, i, j) = 100 * (1 - (double)i / (double)(PITH_EXTENT(plate, 0) - 1)) / 2;
}
