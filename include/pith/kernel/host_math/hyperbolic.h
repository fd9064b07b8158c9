/* sinh, cosh and tanh, from the exponential of |x|. */
#ifndef PITH_KERNEL_HOST_MATH_HYPERBOLIC_H_
#define PITH_KERNEL_HOST_MATH_HYPERBOLIC_H_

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
    float quarter = pith_quarter_exp_minusf_(pith_at_mostf_(__builtin_fabsf(x), 89.6F), 1.0F);
    float magnitude = __builtin_fmaf(0.5F, quarter / (quarter + 0.25F), 2.0F * quarter);
    return pith_identity_near_zerof_(x, __builtin_copysignf(magnitude, x));
}

PITH_FUNCTION double pith_cosh_(double x)
{
    double quarter = pith_quarter_exp_minus_(pith_at_most_(__builtin_fabs(x), 710.6), 0.0);
    return __builtin_fma(2.0, quarter, 0.125 / quarter);
}

PITH_FUNCTION float pith_coshf_(float x)
{
    float quarter = pith_quarter_exp_minusf_(pith_at_mostf_(__builtin_fabsf(x), 89.6F), 0.0F);
    return __builtin_fmaf(2.0F, quarter, 0.125F / quarter);
}

/* With E = e^(2|x|) - 1, tanh |x| = E / (E + 2). */
PITH_FUNCTION double pith_tanh_(double x)
{
    double quarter = pith_quarter_exp_minus_(2.0 * pith_at_most_(__builtin_fabs(x), 20.0), 1.0);
    return pith_identity_near_zero_(x, __builtin_copysign(quarter / (quarter + 0.5), x));
}

PITH_FUNCTION float pith_tanhf_(float x)
{
    float quarter = pith_quarter_exp_minusf_(2.0F * pith_at_mostf_(__builtin_fabsf(x), 10.0F), 1.0F);
    return pith_identity_near_zerof_(x, __builtin_copysignf(quarter / (quarter + 0.5F), x));
}

#endif
