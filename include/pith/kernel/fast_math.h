/* Functions that give up a few bits, and subnormal numbers, for an instruction of NVIDIA's special-function
 * unit. Each first computes the value that other devices keep; the instruction makes that dead code. */
#ifndef PITH_KERNEL_FAST_MATH_H
#define PITH_KERNEL_FAST_MATH_H

/* clang-format off */
#if defined(PITH_TARGET_CUDA_)
#define PITH_APPROXIMATE_(instruction, y, x) asm(instruction ".approx.ftz.f32 %0, %1;" : "=f"(y) : "f"(x))
#elif defined(PITH_TARGET_OPENCL_)
#define PITH_APPROXIMATE_(instruction, y, x) pith_k_ptx_((instruction ".approx.ftz.f32 %0, %1;" : "=f"(y) : "f"(x)))
#else
#define PITH_APPROXIMATE_(instruction, y, x) (void)0
#endif
/* clang-format on */

PITH_FUNCTION float pith_fast_divf(float x, float y)
{
    if (PITH_ON_CPU)
        return x / y;
    float reciprocal = 1 / y;
    PITH_APPROXIMATE_("rcp", reciprocal, y);
    return x * reciprocal;
}

PITH_FUNCTION float pith_fast_sqrtf(float x)
{
    float y = PITH_MATH_(sqrtf)(x);
    PITH_APPROXIMATE_("sqrt", y, x);
    return y;
}

PITH_FUNCTION float pith_fast_expf(float x)
{
    float y = PITH_MATH_(expf)(x);
    PITH_APPROXIMATE_("ex2", y, x * 1.442695F);
    return y;
}

PITH_FUNCTION float pith_fast_sinf(float x)
{
    float y = pith_sinpif(x * (float)(1 / PITH_PI));
    PITH_APPROXIMATE_("sin", y, x);
    return y;
}

PITH_FUNCTION float pith_fast_cosf(float x)
{
    float y = pith_cospif(x * (float)(1 / PITH_PI));
    PITH_APPROXIMATE_("cos", y, x);
    return y;
}

#endif
