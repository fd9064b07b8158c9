#ifndef WORKLOADS_INVERSE_ROOT_H
#define WORKLOADS_INVERSE_ROOT_H

#include <pith/kernel.h>

/* 1 / sqrt(x) within 2 ulp, for a positive, normal and finite x. It costs far less than the exact root and
 * quotient, and has the same bits everywhere, as pith_rsqrtf has not. Halving the exponent gives 5 bits, a
 * step of the third order 13, and one of Newton's the rest. */
static inline float inverse_root(float x)
{
    float y = pith_f32_from_bits(0x5F375A86 - (pith_f32_bits(x) >> 1));
    const float error = fmaf(-x * y, y, 1);
    y = fmaf(y * error, fmaf(error, 0.375F, 0.5F), y);
    return fmaf(0.5F * y, fmaf(-x * y, y, 1), y);
}

#endif
