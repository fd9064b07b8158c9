#include <pith/kernel.h>

PITH_FUSE_PRODUCTS;

/* sin(x) sin(j x^2 / pi)^20. The power stops at 10^-30, because subnormal numbers are slow. */
static inline float michalewicz_term(float x, int j)
{
    const float half_turns = x * (float)(1 / PITH_PI);
    const float s = pith_sinpif((float)j * half_turns * half_turns);
    const float s2 = s * s > 1e-3F ? s * s : 1e-3F;
    const float s4 = s2 * s2;
    const float s8 = s4 * s4;
    return pith_sinpif(half_turns) * (s8 * s8 * s4);
}

PITH_REDUCE(michalewicz_minimum, i, (MIN, float, least), (FIXED, int, dim), (IN, float, x))
{
    float f = 0;
    for (int j = 0; j < dim; j++)
        f -= michalewicz_term(x[i * dim + j], j + 1);
    *least = pith_min(*least, f);
}
