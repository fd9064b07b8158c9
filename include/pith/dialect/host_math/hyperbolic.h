/* sinh, cosh and tanh, from the exponential of |x|. */
#ifndef PITH_DIALECT_HOST_MATH_HYPERBOLIC_H_
#define PITH_DIALECT_HOST_MATH_HYPERBOLIC_H_

#include "bits.h"
#include "exponential.h"

/* With E = e^|x| - 1, sinh |x| = (E + E / (E + 1)) / 2, in which nothing cancels. */
PITH_FUNCTION double pith_sinh_(double x)
{
    double quarter = pith_quarter_exp_minus_(pith_at_most_(__builtin_fabs(x), 710.6), 1.0);
    double magnitude = __builtin_fma(0.5, quarter / (quarter + 0.25), 2.0 * quarter);
    return pith_identity_near_zero_(x, __builtin_copysign(magnitude, x));
}

PITH_FUNCTION float pith_sinhf_(float x)
{
    float quarter = pith_quarter_exp_minusf_(pith_at_mostf_(__builtin_fabsf(x), 89.6f), 1.0f);
    float magnitude = __builtin_fmaf(0.5f, quarter / (quarter + 0.25f), 2.0f * quarter);
    return pith_identity_near_zerof_(x, __builtin_copysignf(magnitude, x));
}

PITH_FUNCTION double pith_cosh_(double x)
{
    double quarter = pith_quarter_exp_minus_(pith_at_most_(__builtin_fabs(x), 710.6), 0.0);
    return __builtin_fma(2.0, quarter, 0.125 / quarter);
}

PITH_FUNCTION float pith_coshf_(float x)
{
    float quarter = pith_quarter_exp_minusf_(pith_at_mostf_(__builtin_fabsf(x), 89.6f), 0.0f);
    return __builtin_fmaf(2.0f, quarter, 0.125f / quarter);
}

/* With E = e^(2|x|) - 1, tanh |x| = E / (E + 2). */
PITH_FUNCTION double pith_tanh_(double x)
{
    double quarter = pith_quarter_exp_minus_(2.0 * pith_at_most_(__builtin_fabs(x), 20.0), 1.0);
    return pith_identity_near_zero_(x, __builtin_copysign(quarter / (quarter + 0.5), x));
}

PITH_FUNCTION float pith_tanhf_(float x)
{
    float quarter = pith_quarter_exp_minusf_(2.0f * pith_at_mostf_(__builtin_fabsf(x), 10.0f), 1.0f);
    return pith_identity_near_zerof_(x, __builtin_copysignf(quarter / (quarter + 0.5f), x));
}

#endif
