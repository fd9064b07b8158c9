/* powf, as 2^(y log2 |x|) in double precision. The spare bits make a result that fits a float exact. */
#ifndef PITH_KERNEL_HOST_MATH_POWER_H_
#define PITH_KERNEL_HOST_MATH_POWER_H_

#include "bits.h"
#include "logarithm.h"
#include "polynomial.h"

/* log2(x) for x >= 0, to more than the 32 bits that an exponent of up to 150 needs. */
PITH_FUNCTION double pith_wide_log2f_(float x)
{
    /* s P(s^2) is 2 atanh(s) / ln(2) for |s| <= 3 - sqrt(8), with a relative error of 2^-37.7. */
    static const double terms[] = {0x1.71547652bee7p1, 0x1.ec709d122906fp-1, 0x1.2777806d0789dp-1,
                                   0x1.a58d472a1f7e5p-2, 0x1.5ced4daff07bep-2};
    pith_log_partsf_ parts = pith_log_splitf_(x);
    double fraction = (double)parts.fraction;
    double s = fraction / (2.0 + fraction);
    return __builtin_fma(s, PITH_POLYNOMIAL_(s * s, terms), (double)pith_log_or_specialf_(x, parts.exponent));
}

/* 2^x, rounded to float. The rounder works as in exponential.h. */
PITH_FUNCTION float pith_narrow_exp2_(double x)
{
    /* 1 + r P(r) is 2^r for |r| <= 1/2, with a relative error of 2^-34.3. */
    static const double terms[] = {0x1.62e42ff0e1927p-1, 0x1.ebfbe077873bcp-3,  0x1.c6b08ac06aeffp-5,
                                   0x1.3b29f39d3d866p-7, 0x1.5d8a85ff93f9dp-10, 0x1.445c840e8e1c8p-13,
                                   0x1.fde5fd1237646p-17};
    const double rounder = 0x1.8p52 + 1023;
    double clamped = pith_at_least_(pith_at_most_(x, 200.0), -200.0);
    double rounded = clamped + rounder;
    double k = rounded - rounder;
    double r = clamped - k;
    double scale = pith_from_bits_(pith_to_bits_(rounded) << 52);
    return (float)__builtin_fma(PITH_POLYNOMIAL_(r, terms), r * scale, scale);
}

PITH_FUNCTION float pith_powf_(float x, float y)
{
    if (__builtin_constant_p(y) && y == 2.0F)
        return x * x;
    float base = __builtin_fabsf(x);
    float power = pith_narrow_exp2_((double)y * pith_wide_log2f_(base));
    float magnitude = pith_selectf_((y == 0.0F) | (base == 1.0F), 1.0F, power);
    int whole = __builtin_truncf(y) == y;
    int odd = whole & (2.0F * __builtin_truncf(0.5F * y) != y);
    int undefined = !whole & (x < 0.0F) & (base < __builtin_inff());
    return pith_selectf_(undefined, __builtin_nanf(""),
                         __builtin_copysignf(magnitude, pith_selectf_(odd, x, 0.0F)));
}

#endif
