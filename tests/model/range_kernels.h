#include <pith/kernel.h>

PITH_FOR(visit, i, (VALUE, pith_index, begin), (INOUT, int32_t, visits))
{
    visits[i - begin] += 1;
}

PITH_FOR_2D(visit_2d, i, j, (VALUE, pith_index, i0), (VALUE, pith_index, j0),
            (INOUT, int32_t, visits, RANK(2)))
{
    PITH_AT(visits, i - i0, j - j0) += 1;
}

PITH_FOR_3D(visit_3d, i, j, k, (VALUE, pith_index, begin), (INOUT, int32_t, visits, RANK(3)))
{
    PITH_AT(visits, i - begin, j - begin, k - begin) += 1;
}

/* Counts the indices at either side of each multiple of 2^30, where 32-bit arithmetic would go wrong. */
PITH_FOR(visit_landmarks, i, (INOUT, int32_t, visits))
{
    if (((i + 1) & 0x3fffffff) < 2)
        pith_atomic_add(&visits[2 * ((i + 1) >> 30) + ((i + 1) & 1)], 1);
}

PITH_FOR(wave, i, (IN, double, x), (OUT, double, y), (OUT, float, z))
{
    y[i] = sin(x[i]) + exp(x[i]);
    z[i] = cosf((float)x[i]) * (float)sin((double)(float)x[i]);
}

PITH_FOR(reciprocal_roots, i, (IN, double, x), (OUT, double, y), (OUT, float, z))
{
    y[i] = pith_rsqrt(x[i]);
    z[i] = pith_rsqrtf((float)x[i]);
}

PITH_FOR(half_turns, i, (IN, double, x), (OUT, double, y), (OUT, float, z))
{
    y[2 * i] = pith_sinpi(x[i]);
    y[2 * i + 1] = pith_cospi(x[i]);
    z[2 * i] = pith_sinpif((float)x[i]);
    z[2 * i + 1] = pith_cospif((float)x[i]);
}

enum { FAST_QUOTIENT, FAST_ROOT, FAST_EXPONENTIAL, FAST_SINE, FAST_COSINE, FAST_FUNCTIONS };

PITH_FOR(approximations, i, (IN, float, x), (OUT, float, y))
{
    y[FAST_FUNCTIONS * i + FAST_QUOTIENT] = pith_fast_divf(7, x[i]);
    y[FAST_FUNCTIONS * i + FAST_ROOT] = pith_fast_sqrtf(fabsf(x[i]));
    y[FAST_FUNCTIONS * i + FAST_EXPONENTIAL] = pith_fast_expf(x[i]);
    y[FAST_FUNCTIONS * i + FAST_SINE] = pith_fast_sinf(x[i]);
    y[FAST_FUNCTIONS * i + FAST_COSINE] = pith_fast_cosf(x[i]);
}

/* gcc miscompiles this when it is told that the loop may be vectorised. */
PITH_FOR(private_array, i, (IN, int32_t, slot), (OUT, float, y))
{
    float t[4] = {1, 2, 3, 4};
    t[slot[i]] = (float)i;
    y[i] = t[0] + 2 * t[1] + 4 * t[2] + 8 * t[3];
}

PITH_FOR(nothing, i)
{
}
