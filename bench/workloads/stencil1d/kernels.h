#include <pith/kernel.h>

/* For i >= radius, where the whole window exists. */
PITH_FOR(stencil1d_interior, i, (FIXED, int, radius), (IN, int32_t, x), (OUT, int32_t, y))
{
    int32_t sum = 0;
    for (int k = -radius; k <= radius; k++)
        sum += x[i + k];
    y[i] = sum;
}

/* For i < radius, where the start of x cuts it short. */
PITH_FOR(stencil1d_edge, i, (VALUE, int, radius), (IN, int32_t, x), (OUT, int32_t, y))
{
    int32_t sum = 0;
    for (pith_index j = 0; j <= i + radius; j++)
        sum += x[j];
    y[i] = sum;
}
