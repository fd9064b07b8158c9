/* exp, exp2 and expm1. Each splits its result into 2^k and a polynomial in what remains of the argument.
 *
 * Adding a rounder, 1.5 * 2^52 (2^23 for float) plus a bias, rounds to the integer k and leaves k + bias in
 * the low bits of the sum. That needs no conversion to an integer, which AVX2 lacks for double and which is
 * undefined for a NaN. */
#ifndef PITH_KERNEL_HOST_MATH_EXPONENTIAL_H_
#define PITH_KERNEL_HOST_MATH_EXPONENTIAL_H_

#include "bits.h"
#include "constants.h"
#include "polynomial.h"

/* (1 + slope * r) * 2^k, where the low bits of rounded hold k plus twice the exponent bias. Two factors reach
 * the subnormal numbers and infinity with a single rounding. At the lowest k both are zero, so that
 * exp(-INFINITY) does not take the processor's slow path for underflow. */
PITH_FUNCTION double pith_exp_join_(double slope, double r, double rounded)
{
    uint64_t bits = pith_to_bits_(rounded);
    double first = pith_from_bits_(bits >> 1 << 52);
    double second = pith_from_bits_((bits << 52) - pith_to_bits_(first));
    return __builtin_fma(slope, r * first, first) * second;
}

PITH_FUNCTION float pith_exp_joinf_(float slope, float r, float rounded)
{
    uint32_t bits = pith_to_bitsf_(rounded);
    float first = pith_from_bitsf_(bits >> 1 << 23);
    float second = pith_from_bitsf_((bits << 23) - pith_to_bitsf_(first));
    return __builtin_fmaf(slope, r * first, first) * second;
}

/* x - k ln 2. The first step is exact. */
PITH_FUNCTION double pith_minus_ln2_times_(double x, double k)
{
    return __builtin_fma(k, -PITH_LN2_LOW_, __builtin_fma(k, -PITH_LN2_, x));
}

PITH_FUNCTION float pith_minus_ln2_timesf_(float x, float k)
{
    return __builtin_fmaf(k, -PITH_LN2_LOW_F_, __builtin_fmaf(k, -PITH_LN2_F_, x));
}

PITH_FUNCTION double pith_exp_(double x)
{
    /* 1 + r + r^2 P(r) is e^r for |r| <= ln(2) / 2, with a relative error of 2^-57.9. */
    static const double terms[] = {0x1.000000000000ap-1,  0x1.5555555555508p-3,  0x1.555555555074dp-5,
                                   0x1.11111111253dep-7,  0x1.6c16c184538c7p-10, 0x1.a01a013494ee2p-13,
                                   0x1.a01999b6d0f75p-16, 0x1.71df13126b1b8p-19, 0x1.28adb7c399a17p-22,
                                   0x1.ad9782024c1f8p-26};
    const double rounder = 0x1.8p52 + 2 * 1023;
    double clamped = pith_at_least_(pith_at_most_(x, 710.0), -1418.0);
    double rounded = __builtin_fma(clamped, PITH_LOG2_E_, rounder);
    double r = pith_minus_ln2_times_(clamped, rounded - rounder);
    double slope = __builtin_fma(PITH_POLYNOMIAL_(r, terms), r, 1.0);
    return pith_exp_join_(slope, r, rounded);
}

PITH_FUNCTION float pith_expf_(float x)
{
    /* 1 + r + r^2 P(r) is e^r for |r| <= ln(2) / 2, with a relative error of 2^-28.2. */
    static const float terms[] = {0x1.fffffcp-2F, 0x1.555492p-3F, 0x1.5558b6p-5F, 0x1.1239a2p-7F,
                                  0x1.6a4746p-10F};
    const float rounder = 0x1.8p23F + 2 * 127;
    float clamped = pith_at_leastf_(pith_at_mostf_(x, 89.0F), -176.0F);
    float rounded = __builtin_fmaf(clamped, PITH_LOG2_E_F_, rounder);
    float r = pith_minus_ln2_timesf_(clamped, rounded - rounder);
    float slope = __builtin_fmaf(PITH_POLYNOMIAL_F_(r, terms), r, 1.0F);
    return pith_exp_joinf_(slope, r, rounded);
}

PITH_FUNCTION double pith_exp2_(double x)
{
    /* 1 + r P(r) is 2^r for |r| <= 1/2, with a relative error of 2^-57.7. */
    static const double terms[] = {0x1.62e42fefa39efp-1,  0x1.ebfbdff82c59cp-3,  0x1.c6b08d704a0d4p-5,
                                   0x1.3b2ab6fba11f1p-7,  0x1.5d87fe78b3beep-10, 0x1.4309130c0230fp-13,
                                   0x1.ffcbfbf89e87ep-17, 0x1.62bfcddba75fp-20,  0x1.b5260e090370bp-24,
                                   0x1.e611a512fbbb8p-28, 0x1.e80e366196c7p-32};
    const double rounder = 0x1.8p52 + 2 * 1023;
    double clamped = pith_at_least_(pith_at_most_(x, 1024.0), -2046.0);
    double rounded = clamped + rounder;
    double k = rounded - rounder;
    double r = clamped - k;
    return pith_exp_join_(PITH_POLYNOMIAL_(r, terms), r, rounded);
}

PITH_FUNCTION float pith_exp2f_(float x)
{
    /* 1 + r P(r) is 2^r for |r| <= 1/2, with a relative error of 2^-28.3. */
    static const float terms[] = {0x1.62e43p-1F, 0x1.ebfbdcp-3F,  0x1.c6af7cp-5F,
                                  0x1.3b2dep-7F, 0x1.5f082ep-10F, 0x1.416b5p-13F};
    const float rounder = 0x1.8p23F + 2 * 127;
    float clamped = pith_at_leastf_(pith_at_mostf_(x, 128.0F), -254.0F);
    float rounded = clamped + rounder;
    float k = rounded - rounder;
    float r = clamped - k;
    return pith_exp_joinf_(PITH_POLYNOMIAL_F_(r, terms), r, rounded);
}

/* (e^x - offset) / 4, for an offset of 0 or 1 and x in [-40, 710.6] ([-20, 89.6] for float). The quarter
 * keeps it finite until sinh and cosh overflow; it costs a subnormal x its last bits. */
PITH_FUNCTION double pith_quarter_exp_minus_(double x, double offset)
{
    /* r + r^2 P(r) is e^r - 1 for |r| <= ln(2) / 2, with a relative error of 2^-61.6. */
    static const double terms[] = {0x1p-1,
                                   0x1.5555555555559p-3,
                                   0x1.5555555555558p-5,
                                   0x1.111111110f713p-7,
                                   0x1.6c16c16c174c4p-10,
                                   0x1.a01a01af9e824p-13,
                                   0x1.a01a0199bd50dp-16,
                                   0x1.71ddf922e3c9bp-19,
                                   0x1.27e502a993058p-22,
                                   0x1.af5d4630d74c4p-26,
                                   0x1.1f2a247e2a65bp-29};
    const double rounder = 0x1.8p52 + (1023 - 2);
    double rounded = __builtin_fma(x, PITH_LOG2_E_, rounder);
    double r = pith_minus_ln2_times_(x, rounded - rounder);
    double scale = pith_from_bits_(pith_to_bits_(rounded) << 52);
    double expm1_r = __builtin_fma(PITH_POLYNOMIAL_(r, terms), r * r, r);
    return __builtin_fma(scale, expm1_r, scale - 0.25 * offset);
}

PITH_FUNCTION float pith_quarter_exp_minusf_(float x, float offset)
{
    /* r + r^2 P(r) is e^r - 1 for |r| <= ln(2) / 2, with a relative error of 2^-31.0. */
    static const float terms[] = {0x1p-1F,        0x1.555554p-3F,  0x1.5554f8p-5F,
                                  0x1.1112d4p-7F, 0x1.6d3a5ep-10F, 0x1.9e7c7ep-13F};
    const float rounder = 0x1.8p23F + (127 - 2);
    float rounded = __builtin_fmaf(x, PITH_LOG2_E_F_, rounder);
    float r = pith_minus_ln2_timesf_(x, rounded - rounder);
    float scale = pith_from_bitsf_(pith_to_bitsf_(rounded) << 23);
    float expm1_r = __builtin_fmaf(PITH_POLYNOMIAL_F_(r, terms), r * r, r);
    return __builtin_fmaf(scale, expm1_r, scale - 0.25F * offset);
}

/* For a function that is x + O(x^2): its value, or x itself where that is the rounded result. */
PITH_FUNCTION double pith_identity_near_zero_(double x, double value)
{
    return pith_select_(__builtin_fabs(x) < 0x1p-54, x, value);
}

PITH_FUNCTION float pith_identity_near_zerof_(float x, float value)
{
    return pith_selectf_(__builtin_fabsf(x) < 0x1p-25F, x, value);
}

PITH_FUNCTION double pith_expm1_(double x)
{
    double clamped = pith_at_least_(pith_at_most_(x, 710.0), -40.0);
    return pith_identity_near_zero_(x, 4.0 * pith_quarter_exp_minus_(clamped, 1.0));
}

PITH_FUNCTION float pith_expm1f_(float x)
{
    float clamped = pith_at_leastf_(pith_at_mostf_(x, 89.0F), -20.0F);
    return pith_identity_near_zerof_(x, 4.0F * pith_quarter_exp_minusf_(clamped, 1.0F));
}

#endif
