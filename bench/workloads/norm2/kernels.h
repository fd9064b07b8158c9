#include <pith/kernel.h>

/* The square of a float is exact in double, so fusing it with the addition changes no bit. */
PITH_FUSE_PRODUCTS;

static inline double widened_square(float x)
{
    return (double)x * (double)x;
}

PITH_REDUCE(norm2_squares, i, (SUM, double, sum), (IN, float, x))
{
    *sum += widened_square(x[i]);
}
