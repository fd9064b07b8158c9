#include "../tuning.h"

/* The square of a float is exact in double, so fusing it with the addition changes no bit. */
PITH_ALLOW_CONTRACTION;

PITH_FUNCTION double widened_square(float x)
{
    return (double)x * (double)x;
}

PITH_REDUCE(norm2_quads, i, (SUM, double, sum), (IN, quad_f32, x))
{
    const quad_f32 q = x[i];
    *sum +=
        (widened_square(q.v[0]) + widened_square(q.v[1])) + (widened_square(q.v[2]) + widened_square(q.v[3]));
}

PITH_REDUCE(norm2_singles, i, (SUM, double, sum), (IN, float, x))
{
    *sum += widened_square(x[i]);
}
