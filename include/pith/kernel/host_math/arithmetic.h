/* round, fmin, fmax, fdim and hypot: simple functions that compilers leave as calls to libm. */
#ifndef PITH_KERNEL_HOST_MATH_ARITHMETIC_H_
#define PITH_KERNEL_HOST_MATH_ARITHMETIC_H_

#include "bits.h"

/* Adding 1/2 itself would carry the number just below 1/2 up to 1. */
PITH_FUNCTION double pith_round_(double x)
{
    return __builtin_trunc(x + __builtin_copysign(0x1.fffffffffffffp-2, x));
}

PITH_FUNCTION float pith_roundf_(float x)
{
    return __builtin_truncf(x + __builtin_copysignf(0x1.fffffep-2F, x));
}

/* Orders -0 below +0, which C leaves open, so that the result does not depend on the order of the arguments.
 */
PITH_FUNCTION double pith_fmin_(double x, double y)
{
    double smaller = pith_select_(x != x, y, pith_at_most_(x, y));
    return pith_from_bits_(pith_to_bits_(smaller) | pith_to_bits_(pith_select_(x == y, y, 0.0)));
}

PITH_FUNCTION float pith_fminf_(float x, float y)
{
    float smaller = pith_selectf_(x != x, y, pith_at_mostf_(x, y));
    return pith_from_bitsf_(pith_to_bitsf_(smaller) | pith_to_bitsf_(pith_selectf_(x == y, y, 0.0F)));
}

/* Orders +0 above -0. */
PITH_FUNCTION double pith_fmax_(double x, double y)
{
    double larger = pith_select_(x != x, y, pith_at_least_(x, y));
    return pith_from_bits_(pith_to_bits_(larger) &
                           ~pith_to_bits_(pith_select_(x == y, pith_from_bits_(~pith_to_bits_(y)), 0.0)));
}

PITH_FUNCTION float pith_fmaxf_(float x, float y)
{
    float larger = pith_selectf_(x != x, y, pith_at_leastf_(x, y));
    return pith_from_bitsf_(
        pith_to_bitsf_(larger) &
        ~pith_to_bitsf_(pith_selectf_(x == y, pith_from_bitsf_(~pith_to_bitsf_(y)), 0.0F)));
}

PITH_FUNCTION double pith_fdim_(double x, double y)
{
    return pith_select_(x <= y, 0.0, x - y);
}

PITH_FUNCTION float pith_fdimf_(float x, float y)
{
    return pith_selectf_(x <= y, 0.0F, x - y);
}

/* Scales by a power of two where the squares would overflow or underflow. An infinity wins over a NaN. */
PITH_FUNCTION double pith_hypot_(double x, double y)
{
    const double infinity = __builtin_inf();
    double size = __builtin_fabs(x) + __builtin_fabs(y);
    double scale = pith_select_(size > 0x1p450, 0x1p-700, pith_select_(size < 0x1p-450, 0x1p700, 1.0));
    double inverse_scale = pith_from_bits_(2 * pith_to_bits_(1.0) - pith_to_bits_(scale));
    double a = x * scale;
    double b = y * scale;
    double length = __builtin_sqrt(__builtin_fma(a, a, b * b)) * inverse_scale;
    return pith_select_((__builtin_fabs(x) == infinity) | (__builtin_fabs(y) == infinity), infinity, length);
}

PITH_FUNCTION float pith_hypotf_(float x, float y)
{
    const float infinity = __builtin_inff();
    float size = __builtin_fabsf(x) + __builtin_fabsf(y);
    float scale = pith_selectf_(size > 0x1p50F, 0x1p-70F, pith_selectf_(size < 0x1p-50F, 0x1p100F, 1.0F));
    float inverse_scale = pith_from_bitsf_(2 * pith_to_bitsf_(1.0F) - pith_to_bitsf_(scale));
    float a = x * scale;
    float b = y * scale;
    float length = __builtin_sqrtf(__builtin_fmaf(a, a, b * b)) * inverse_scale;
    return pith_selectf_((__builtin_fabsf(x) == infinity) | (__builtin_fabsf(y) == infinity), infinity,
                         length);
}

#endif
