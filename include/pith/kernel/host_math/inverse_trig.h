/* asin, acos, atan and atan2. Each is a number of quarter turns plus an odd polynomial in a reduced argument.
 */
#ifndef PITH_KERNEL_HOST_MATH_INVERSE_TRIG_H_
#define PITH_KERNEL_HOST_MATH_INVERSE_TRIG_H_

#include "bits.h"
#include "constants.h"
#include "polynomial.h"

/* quarter_turns * pi/2 + w * (1 + excess), for 0, 1 or 2 quarter turns and a small excess. */
PITH_FUNCTION double pith_angle_(double quarter_turns, double w, double excess)
{
    double low = __builtin_fma(w, excess, quarter_turns * PITH_HALF_PI_LOW_);
    return __builtin_fma(quarter_turns, PITH_HALF_PI_, w + low);
}

PITH_FUNCTION float pith_anglef_(float quarter_turns, float w, float excess)
{
    float low = __builtin_fmaf(w, excess, quarter_turns * PITH_HALF_PI_LOW_F_);
    return __builtin_fmaf(quarter_turns, PITH_HALF_PI_F_, w + low);
}

/* asin(s) / s - 1, given s^2. */
PITH_FUNCTION double pith_asin_excess_(double square)
{
    /* s + s^3 P(s^2) is asin(s) for |s| <= 1/2, with a relative error of 2^-55.9. */
    static const double terms[] = {0x1.555555555539p-3,  0x1.333333336e80fp-4,  0x1.6db6db427a507p-5,
                                   0x1.f1c72c38fa965p-6, 0x1.6e89f4402ec01p-6,  0x1.1c6be1a4f6b15p-6,
                                   0x1.c6fdc1ce85e33p-7, 0x1.8ec2fba08592bp-7,  0x1.abcf6660281b9p-8,
                                   0x1.3ff4a2a9f5d1fp-6, -0x1.09d31ce641875p-6, 0x1.056d6880c42ccp-5};
    return square * PITH_POLYNOMIAL_(square, terms);
}

PITH_FUNCTION float pith_asin_excessf_(float square)
{
    /* s + s^3 P(s^2) is asin(s) for |s| <= 1/2, with a relative error of 2^-27.6. */
    static const float terms[] = {0x1.5555c8p-3F, 0x1.330204p-4F, 0x1.747bb8p-5F, 0x1.8c3e5p-6F,
                                  0x1.595c6p-5F};
    return square * PITH_POLYNOMIAL_F_(square, terms);
}

/* Beyond 1/2, asin |x| = pi/2 - 2 asin(s) with s^2 = (1 - |x|) / 2. */
PITH_FUNCTION double pith_asin_(double x)
{
    double magnitude = __builtin_fabs(x);
    int outer = magnitude > 0.5;
    double square = pith_select_(outer, __builtin_fma(magnitude, -0.5, 0.5), x * x);
    double w = pith_select_(outer, -2.0 * __builtin_sqrt(square), magnitude);
    /* Converting an int makes gcc work on two vectors at once, which hides the latency of the root. */
    double quarter_turns = (double)outer;
    return __builtin_copysign(pith_angle_(quarter_turns, w, pith_asin_excess_(square)), x);
}

PITH_FUNCTION float pith_asinf_(float x)
{
    float magnitude = __builtin_fabsf(x);
    int outer = magnitude > 0.5F;
    float square = pith_selectf_(outer, __builtin_fmaf(magnitude, -0.5F, 0.5F), x * x);
    float w = pith_selectf_(outer, -2.0F * __builtin_sqrtf(square), magnitude);
    float quarter_turns = (float)outer;
    return __builtin_copysignf(pith_anglef_(quarter_turns, w, pith_asin_excessf_(square)), x);
}

/* acos(x) = pi/2 - asin(x). Beyond 1/2 that is 2 asin(s) or pi - 2 asin(s), with s as for asin. */
PITH_FUNCTION double pith_acos_(double x)
{
    double magnitude = __builtin_fabs(x);
    double sign = __builtin_copysign(1.0, x);
    int outer = magnitude > 0.5;
    double square = pith_select_(outer, __builtin_fma(magnitude, -0.5, 0.5), x * x);
    double w = pith_select_(outer, 2.0 * sign * __builtin_sqrt(square), -x);
    double quarter_turns = 1.0 - pith_select_(outer, sign, 0.0);
    return pith_angle_(quarter_turns, w, pith_asin_excess_(square));
}

PITH_FUNCTION float pith_acosf_(float x)
{
    float magnitude = __builtin_fabsf(x);
    float sign = __builtin_copysignf(1.0F, x);
    int outer = magnitude > 0.5F;
    float square = pith_selectf_(outer, __builtin_fmaf(magnitude, -0.5F, 0.5F), x * x);
    float w = pith_selectf_(outer, 2.0F * sign * __builtin_sqrtf(square), -x);
    float quarter_turns = 1.0F - pith_selectf_(outer, sign, 0.0F);
    return pith_anglef_(quarter_turns, w, pith_asin_excessf_(square));
}

/* quarter_turns * pi/2 + atan(t), for |t| <= 1. */
PITH_FUNCTION double pith_turns_plus_atan_(double quarter_turns, double t)
{
    /* t + t^3 P(t^2) is atan(t) for |t| <= 1, with a relative error of 2^-57.5. */
    static const double terms[] = {
        -0x1.5555555555526p-2, 0x1.99999999955b2p-3,  -0x1.249249237f4f3p-3,  0x1.c71c717fcd7e6p-4,
        -0x1.745d11ae53bb7p-4, 0x1.3b136698c0cc6p-4,  -0x1.110e511c332dap-4,  0x1.e1bba5f382046p-5,
        -0x1.ae5e70c5cc44ap-5, 0x1.82dad13a16fb5p-5,  -0x1.59a3ef30ca4c1p-5,  0x1.2c2e3d9de944ap-5,
        -0x1.e9f9ae7df8127p-6, 0x1.683c58ae9ed93p-6,  -0x1.c78eff9e8e9p-7,    0x1.d7b80d2ce1e5cp-8,
        -0x1.7a388020c4bdap-9, 0x1.b3f9471f5d0b4p-11, -0x1.3f35052080439p-13, 0x1.bbeb9e8606788p-17};
    double square = t * t;
    return pith_angle_(quarter_turns, t, square * PITH_POLYNOMIAL_(square, terms));
}

PITH_FUNCTION float pith_turns_plus_atanf_(float quarter_turns, float t)
{
    /* t + t^3 P(t^2) is atan(t) for |t| <= 1, with a relative error of 2^-25.8. */
    static const float terms[] = {-0x1.5554dcp-2F, 0x1.9978eep-3F, -0x1.230ab2p-3F, 0x1.b4dffep-4F,
                                  -0x1.355464p-4F, 0x1.61f8bcp-5F, -0x1.0c262ap-6F, 0x1.7ec704p-9F};
    float square = t * t;
    return pith_anglef_(quarter_turns, t, square * PITH_POLYNOMIAL_F_(square, terms));
}

/* Beyond 1, atan |x| = pi/2 - atan(1 / |x|). */
PITH_FUNCTION double pith_atan_(double x)
{
    double magnitude = __builtin_fabs(x);
    int steep = magnitude > 1.0;
    double t = pith_select_(steep, -1.0 / magnitude, magnitude);
    return __builtin_copysign(pith_turns_plus_atan_(pith_select_(steep, 1.0, 0.0), t), x);
}

PITH_FUNCTION float pith_atanf_(float x)
{
    float magnitude = __builtin_fabsf(x);
    int steep = magnitude > 1.0F;
    float t = pith_selectf_(steep, -1.0F / magnitude, magnitude);
    return __builtin_copysignf(pith_turns_plus_atanf_(pith_selectf_(steep, 1.0F, 0.0F), t), x);
}

/* Measures the angle of (x, |y|) from the nearest axis. */
PITH_FUNCTION double pith_atan2_(double y, double x)
{
    double rise = __builtin_fabs(y);
    double run = __builtin_fabs(x);
    double side = __builtin_copysign(1.0, x);
    int steep = rise > run;
    double ratio = pith_select_(steep, -run, rise) / pith_select_(steep, rise, run);
    /* Two zeros count as a ratio of 0, two infinities as 1. */
    double t = side * pith_select_(rise == run, pith_select_(run > 0.0, 1.0, 0.0), ratio);
    double quarter_turns = pith_select_(steep, 1.0, 1.0 - side);
    return __builtin_copysign(pith_turns_plus_atan_(quarter_turns, t), y);
}

PITH_FUNCTION float pith_atan2f_(float y, float x)
{
    float rise = __builtin_fabsf(y);
    float run = __builtin_fabsf(x);
    float side = __builtin_copysignf(1.0F, x);
    int steep = rise > run;
    float ratio = pith_selectf_(steep, -run, rise) / pith_selectf_(steep, rise, run);
    /* Two zeros count as a ratio of 0, two infinities as 1. */
    float t = side * pith_selectf_(rise == run, pith_selectf_(run > 0.0F, 1.0F, 0.0F), ratio);
    float quarter_turns = pith_selectf_(steep, 1.0F, 1.0F - side);
    return __builtin_copysignf(pith_turns_plus_atanf_(quarter_turns, t), y);
}

#endif
