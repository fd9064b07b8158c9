/* log, log2, log10 and log1p. Each writes its argument as 2^exponent (1 + fraction), with 1 + fraction in
 * [sqrt(1/2), sqrt(2)). */
#ifndef PITH_KERNEL_HOST_MATH_LOGARITHM_H_
#define PITH_KERNEL_HOST_MATH_LOGARITHM_H_

#include "bits.h"
#include "constants.h"
#include "polynomial.h"

/* ln(1 + fraction) is fraction + tail. Keeping the two apart saves a rounding. */
typedef struct {
    double exponent, fraction, tail;
} pith_log_parts_;

typedef struct {
    float exponent, fraction, tail;
} pith_log_partsf_;

/* The parts of x / 2^prescale, for a positive normal x. Any other x gives finite parts without meaning. */
PITH_FUNCTION pith_log_parts_ pith_log_split_normal_(double x, double prescale)
{
    /* 2s + s^3 P(s^2) is 2 atanh(s) for |s| <= 3 - sqrt(8), with a relative error of 2^-59.4. */
    static const double terms[] = {0x1.5555555555593p-1, 0x1.999999997fa55p-2, 0x1.2492494221a0cp-2,
                                   0x1.c71c51e104d56p-3, 0x1.7466476d6c495p-3, 0x1.39a0d7fe55d3ap-3,
                                   0x1.2f0e98dfcc44dp-3};
    const uint64_t sqrt_half = pith_to_bits_(0x1.6a09e667f3bcdp-1);
    const uint64_t fraction_mask = ((uint64_t)1 << 52) - 1;
    uint64_t shifted = pith_to_bits_(x) + (pith_to_bits_(1.0) - sqrt_half);
    /* AVX2 cannot convert a 64-bit integer, so the exponent becomes the low bits of 2^52. */
    double exponent = pith_from_bits_(shifted >> 52 | pith_to_bits_(0x1p52)) - (0x1p52 + 1023);
    double fraction = pith_from_bits_((shifted & fraction_mask) + sqrt_half) - 1.0;
    /* ln(1 + fraction) = 2 atanh(s), and 2s = fraction - s * fraction. */
    double s = fraction / (2.0 + fraction);
    double square = s * s;
    double tail = s * __builtin_fma(square, PITH_POLYNOMIAL_(square, terms), -fraction);
    return (pith_log_parts_){exponent - prescale, fraction, tail};
}

PITH_FUNCTION pith_log_partsf_ pith_log_split_normalf_(float x, float prescale)
{
    /* 2s + s^3 P(s^2) is 2 atanh(s) for |s| <= 3 - sqrt(8), with a relative error of 2^-30.2. */
    static const float terms[] = {0x1.55557ap-1F, 0x1.995edp-2F, 0x1.31e1a8p-2F};
    const uint32_t sqrt_half = pith_to_bitsf_(0x1.6a09e6p-1F);
    const uint32_t fraction_mask = ((uint32_t)1 << 23) - 1;
    uint32_t shifted = pith_to_bitsf_(x) + (pith_to_bitsf_(1.0F) - sqrt_half);
    float exponent = (float)((int32_t)(shifted >> 23) - 127);
    float fraction = pith_from_bitsf_((shifted & fraction_mask) + sqrt_half) - 1.0F;
    /* ln(1 + fraction) = 2 atanh(s), and 2s = fraction - s * fraction. */
    float s = fraction / (2.0F + fraction);
    float square = s * s;
    float tail = s * __builtin_fmaf(square, PITH_POLYNOMIAL_F_(square, terms), -fraction);
    return (pith_log_partsf_){exponent - prescale, fraction, tail};
}

PITH_FUNCTION pith_log_parts_ pith_log_split_(double x)
{
    int subnormal = x < 0x1p-1022;
    return pith_log_split_normal_(pith_select_(subnormal, x * 0x1p52, x), pith_select_(subnormal, 52.0, 0.0));
}

PITH_FUNCTION pith_log_partsf_ pith_log_splitf_(float x)
{
    int subnormal = x < 0x1p-126F;
    return pith_log_split_normalf_(pith_selectf_(subnormal, x * 0x1p23F, x),
                                   pith_selectf_(subnormal, 23.0F, 0.0F));
}

/* value where x is positive and finite; elsewhere the logarithm of x, which is the same in every base. */
PITH_FUNCTION double pith_log_or_special_(double x, double value)
{
    double not_positive = pith_select_(x == 0.0, -__builtin_inf(), __builtin_nan(""));
    return pith_select_(x > 0.0, pith_select_(x < __builtin_inf(), value, x), not_positive);
}

PITH_FUNCTION float pith_log_or_specialf_(float x, float value)
{
    float not_positive = pith_selectf_(x == 0.0F, -__builtin_inff(), __builtin_nanf(""));
    return pith_selectf_(x > 0.0F, pith_selectf_(x < __builtin_inff(), value, x), not_positive);
}

PITH_FUNCTION double pith_log_join_(pith_log_parts_ parts)
{
    double low = __builtin_fma(parts.exponent, PITH_LN2_LOW_, parts.tail);
    return __builtin_fma(parts.exponent, PITH_LN2_, parts.fraction + low);
}

PITH_FUNCTION float pith_log_joinf_(pith_log_partsf_ parts)
{
    float low = __builtin_fmaf(parts.exponent, PITH_LN2_LOW_F_, parts.tail);
    return __builtin_fmaf(parts.exponent, PITH_LN2_F_, parts.fraction + low);
}

PITH_FUNCTION double pith_log_(double x)
{
    return pith_log_or_special_(x, pith_log_join_(pith_log_split_(x)));
}

PITH_FUNCTION float pith_logf_(float x)
{
    return pith_log_or_specialf_(x, pith_log_joinf_(pith_log_splitf_(x)));
}

PITH_FUNCTION double pith_log2_(double x)
{
    pith_log_parts_ parts = pith_log_split_(x);
    double low = __builtin_fma(parts.tail, PITH_LOG2_E_, parts.fraction * PITH_LOG2_E_LOW_);
    return pith_log_or_special_(x, parts.exponent + __builtin_fma(parts.fraction, PITH_LOG2_E_, low));
}

PITH_FUNCTION float pith_log2f_(float x)
{
    pith_log_partsf_ parts = pith_log_splitf_(x);
    float low = __builtin_fmaf(parts.tail, PITH_LOG2_E_F_, parts.fraction * PITH_LOG2_E_LOW_F_);
    return pith_log_or_specialf_(x, parts.exponent + __builtin_fmaf(parts.fraction, PITH_LOG2_E_F_, low));
}

PITH_FUNCTION double pith_log10_(double x)
{
    pith_log_parts_ parts = pith_log_split_(x);
    double sum = __builtin_fma(parts.fraction, PITH_LOG10_E_LOW_, parts.exponent * PITH_LOG10_2_LOW_);
    sum = __builtin_fma(parts.tail, PITH_LOG10_E_, sum);
    sum = __builtin_fma(parts.fraction, PITH_LOG10_E_, sum);
    return pith_log_or_special_(x, __builtin_fma(parts.exponent, PITH_LOG10_2_, sum));
}

PITH_FUNCTION float pith_log10f_(float x)
{
    pith_log_partsf_ parts = pith_log_splitf_(x);
    float sum = __builtin_fmaf(parts.fraction, PITH_LOG10_E_LOW_F_, parts.exponent * PITH_LOG10_2_LOW_F_);
    sum = __builtin_fmaf(parts.tail, PITH_LOG10_E_F_, sum);
    sum = __builtin_fmaf(parts.fraction, PITH_LOG10_E_F_, sum);
    return pith_log_or_specialf_(x, __builtin_fmaf(parts.exponent, PITH_LOG10_2_F_, sum));
}

/* The logarithm of the rounded 1 + x, corrected to first order for that rounding. */
PITH_FUNCTION double pith_log1p_(double x)
{
    double sum = 1.0 + x;
    pith_log_parts_ parts = pith_log_split_normal_(sum, 0.0);
    parts.tail = __builtin_fma(x - (sum - 1.0), 1.0 / sum, parts.tail);
    return pith_log_or_special_(sum, __builtin_copysign(pith_log_join_(parts), x));
}

PITH_FUNCTION float pith_log1pf_(float x)
{
    float sum = 1.0F + x;
    pith_log_partsf_ parts = pith_log_split_normalf_(sum, 0.0F);
    parts.tail = __builtin_fmaf(x - (sum - 1.0F), 1.0F / sum, parts.tail);
    return pith_log_or_specialf_(sum, __builtin_copysignf(pith_log_joinf_(parts), x));
}

#endif
