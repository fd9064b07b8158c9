#include <pith/kernel.h>

/* ---- Names and forms that mean something else, or nothing, in CUDA or OpenCL ---- */

typedef struct {
    int8_t small;
    double global;
    float half[3];
} float3;

enum color { RED, GREEN = 5 };

PITH_CONSTANT float3 table[2] = {{-1, 2, {3, 4, 5}}, {6, INFINITY, {7, 8, 9}}};
PITH_CONSTANT int step = 3;

PITH_FUNCTION double dot(PITH_GLOBAL const double *this, const float *local)
{
    return this[0] * local[0] + this[1] * local[1];
}

PITH_FUNCTION float3 make(int class)
{
    return (float3){.small = (int8_t) class, .global = GREEN};
}

PITH_FOR(awkward_names, i, (VALUE, bool, b), (VALUE, float3, uint), (FIXED, int8_t, kernel),
         (VALUE, pith_cf64, z), (FIXED, uint64_t, wide), (IN, double, x), (OUT, double, out))
{
    const float new[2] = {uint.half[2], 1};
    out[0] = dot(x, new);
    out[1] = b ? uint.small + uint.global : 0;
    out[2] = (double)(table[i].half[1] + (float)(step + table[i].small));
    out[3] = make(-4).small + make(0).global + make(1).half[2];
    out[4] = kernel + z.im;
    out[5] = (double)(wide >> 60) + (double)(1ULL << 40) + (double)(-1ULL >> 60) + (char)200;
    out[6] = isinf(table[1].global) + 2 * !!isnan(NAN) + 4 * !!signbit(-0.0F) + 8 * !!isfinite(FLT_MAX);
    out[7] = sqrt(2.0F); /* NOLINT: as in C, the argument becomes a double */
}

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wfloat-conversion"
PITH_FOR(through_integers, i, (VALUE, double, x), (OUT, double, out))
{
    int scaled = 1;
    scaled *= x; /* NOLINT: as in C, the product is truncated */
    out[0] = (int)x;
    out[1] = scaled;
}
#pragma GCC diagnostic pop

/* Compilers have got both of these signs wrong. */
PITH_FOR(negate, i, (VALUE, int16_t, lowest), (OUT, double, zero), (OUT, int64_t, wrapped))
{
    zero[i] = 0.0 - (double)i;
    wrapped[i] = (int16_t)-lowest;
}

PITH_FOR(bits, i, (VALUE, uint64_t, x), (OUT, uint64_t, out))
{
    out[0] = (uint64_t)(pith_popcount32((uint32_t)x) + 100L * pith_popcount64(x));
    out[1] = (uint64_t)(pith_clz32((uint32_t)x) + 100L * pith_clz64(x));
    out[2] = pith_mulhi32((uint32_t)x, 0xFFFFFFFFU);
    out[3] = pith_mulhi64(x, UINT64_MAX);
    out[4] = pith_f32_bits(-pith_f32_from_bits((uint32_t)x));
    out[5] = pith_f64_bits(-pith_f64_from_bits(x));
    out[6] = pith_pick_bytes((uint32_t)x, (uint32_t)(x >> 32), 0x0634 - ((uint32_t)x & 4));
    out[7] = (uint64_t)(pith_abs(-(int64_t)x) + pith_abs((int32_t)x) + pith_abs((int8_t) - (int8_t)x));
    out[8] = pith_f64_bits(M_PI);
}

#define PITH_GENERIC_FILE "arithmetic_generic.h"
#define PITH_GENERIC_TYPES (PITH_WITH_F32 | PITH_WITH_COMPLEX)
#include <pith/generic.h>

/* ---- Views in helpers, assertions, printing ---- */

enum { ASSERTION_LINE = __LINE__ + 3 };
PITH_FUNCTION bool never_negative(double x)
{
    return PITH_ASSERT(x >= 0 && "a \"weight\"");
}

PITH_FUNCTION bool always(void)
{
    return never_negative(1);
}

PITH_FUNCTION double corner(PITH_VIEW_PARAMETER(const double, a, 6), pith_index i)
{
    const double value = PITH_AT(a, i, 1, PITH_EXTENT(a, 2) - 1, 0, 1, 2);
    return always() && never_negative(value) ? value : 0;
}

PITH_REDUCE(sum_corners, i, (SUM, double, sum), (IN, double, a, RANK(6)))
{
    *sum += corner(PITH_VIEW_ARGUMENT(a), i);
}

PITH_FOR(speak, i, (VALUE, float, x))
{
    printf("kernel says %ld and %.2f\n", i, x);
}

PITH_FOR(must_not_fuse, i, (VALUE, double, a), (VALUE, double, c), (OUT, double, out))
{
    out[i] = a * a + c;
}
