/* Trigonometry in f32 for kernels that know their arguments' range, and need an absolute error and not a
 * relative one. It has no branch, no division and no long reduction of the argument. */
#ifndef WORKLOADS_ANGLES_H
#define WORKLOADS_ANGLES_H

#include <pith/kernel.h>

/* The cosine and the sine of an angle. */
typedef struct bearing {
    float cos, sin;
} bearing;

/* Of pi * half_turns, for fewer than 2^22 of them. Each part is within 3e-7, and 0 gives exactly (1, 0). */
PITH_FUNCTION bearing bearing_of(float half_turns)
{
    /* The sum rounds to a whole number, whose parity is then its last bit. */
    const float rounder = 0x1.8p23F;
    const float whole = half_turns + rounder;
    const uint32_t sign = pith_f32_bits(whole) << 31;
    const float x = half_turns - (whole - rounder);
    const float s = x * x;
    const float cosine = 1 + s * (-4.93479552F + s * (4.0584513F + s * (-1.33209357F + s * 0.220079936F)));
    const float sine =
        x * (3.14159258F + s * (-5.16770688F + s * (2.55003136F + s * (-0.598045082F + s * 0.0772199438F))));
    return (bearing){pith_f32_from_bits(pith_f32_bits(cosine) ^ sign),
                     pith_f32_from_bits(pith_f32_bits(sine) ^ sign)};
}

/* `from` turned by at most 0.03 radians. */
PITH_FUNCTION bearing nudged(bearing from, float radians)
{
    const float cosine = 1 - 0.5F * radians * radians;
    const float sine = radians - radians * radians * radians * (1.0F / 6);
    return (bearing){from.cos * cosine - from.sin * sine, from.sin * cosine + from.cos * sine};
}

/* The angle of a unit vector whose sine is not negative, within 5e-7. It is the arcsine of the smaller part,
 * so nothing is divided. */
PITH_FUNCTION float radians_of(bearing b)
{
    const bool steep = b.sin > fabsf(b.cos);
    const float x = steep ? b.cos : b.sin;
    const float s = x * x;
    const float tail = 0.0703664084F + s * (-0.0713151427F + s * 0.111500329F);
    const float arc = x + x * s * (0.16663884F + s * (0.0758111383F + s * (0.0362957012F + s * tail)));
    const float back = (steep ? (float)(PITH_PI / 2) : (float)PITH_PI) - arc;
    return (steep | (b.cos < 0)) ? back : arc;
}

#endif
