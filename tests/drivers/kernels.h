#include <pith/kernel.h>

PITH_FOR(bump, i, (VALUE, pith_index, distance), (INOUT, int32_t, x))
{
    x[(i & INT32_MAX) * distance] += 1; /* not affine, so a bad distance reaches the device */
}

PITH_FOR(pass_on, i, (IN, int32_t, from), (OUT, int32_t, to))
{
    to[i] = from[i];
}

PITH_FOR(insist, i, (IN, int32_t, x))
{
    PITH_ASSERT(x[i] >= 0);
}

PITH_REDUCE(add_up, i, (SUM, int64_t, sum), (IN, int32_t, x))
{
    *sum += x[i];
}

/* Reaches names that are overloaded for double and for 64-bit atomics too. */
PITH_REDUCE(single_only, i, (SUM, float, sum), (MAXLOC, pith_loc_f32, most), (INOUT, float, shared))
{
    const float square = (float)(i * i), floor = sqrtf(pith_abs(-square)), root = floor;
    *sum += isnan(root) ? 0.5F : pith_min(root, (float)8.0);
    *most = pith_maxloc(*most, root, i);
    pith_atomic_add(shared, root);
}

PITH_FUNCTION float tenth_of(float x)
{
    return (float)(x * 0.1);
}

PITH_FOR(hidden_double, i, (INOUT, float, x))
{
    x[i] = tenth_of(x[i]);
}

PITH_REDUCE(open_double, i, (SUM, double, sum))
{
    *sum += (double)i;
}

PITH_FOR(wide_atomic, i, (INOUT, int64_t, x))
{
    pith_atomic_add(x, i);
}

typedef struct {
    int32_t words[512];
} bulky;

PITH_FOR(take_bulky, i, (VALUE, bulky, value), (OUT, int32_t, x))
{
    x[i] = value.words[i];
}

PITH_FOR_2D(copy_across, i, j, (VALUE, int, across), (INOUT, int32_t, grid, RANK(2)))
{
    PITH_AT(grid, i, j) = PITH_AT(grid, i, j + across);
}
