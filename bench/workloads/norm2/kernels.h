#include "../tuning.h"

/* The square of a float is exact in double, so fusing it with the addition changes no bit. */
PITH_ALLOW_CONTRACTION;

static inline double widened_square(float x)
{
    return (double)x * (double)x;
}

PITH_REDUCE(norm2_quads, i, (SUM, double, sum), (IN, quad_f32, x))
{
    const quad_f32 q = x[i];
    *sum +=
        (widened_square(q.v[0]) + widened_square(q.v[1])) + (widened_square(q.v[2]) + widened_square(q.v[3]));
}

/* A core gets more of the memory's bandwidth from several streams than from one. */
PITH_REDUCE(norm2_quarters, i, (SUM, double, sum), (VALUE, pith_index, quarter), (IN, float, x))
{
    *sum += (widened_square(x[i]) + widened_square(x[i + quarter])) +
            (widened_square(x[i + 2 * quarter]) + widened_square(x[i + 3 * quarter]));
}

PITH_REDUCE(norm2_singles, i, (SUM, double, sum), (IN, float, x))
{
    *sum += widened_square(x[i]);
}
