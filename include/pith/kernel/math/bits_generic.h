/* The representation of reals, and choices between them that are no branches. */

PITH_FUNCTION word F(to_bits)(real x)
{
    return BY_TYPE(pith_f32_bits, pith_f64_bits)(x);
}

PITH_FUNCTION real F(from_bits)(word bits)
{
    return BY_TYPE(pith_f32_from_bits, pith_f64_from_bits)(bits);
}

/* condition ? chosen : otherwise. Given ?: and a constant, gcc copies the code that follows into both arms,
 * and the loop then pays for both or is not vectorised at all. For SVE, gcc 12.2 crashes on the mask. */
PITH_FUNCTION real F(choose)(int condition, real chosen, real otherwise)
{
#if defined(PITH_ON_GPU_) || defined(__ARM_FEATURE_SVE)
    return condition ? chosen : otherwise;
#else
    const word mask = -(word)(condition != 0);
    return F(from_bits)((F(to_bits)(chosen) & mask) | (F(to_bits)(otherwise) & ~mask));
#endif
}

/* In these three a NaN in x stays. */
PITH_FUNCTION real F(at_most)(real x, real limit)
{
    return F(choose)(limit < x, limit, x);
}

PITH_FUNCTION real F(at_least)(real x, real limit)
{
    return F(choose)(limit > x, limit, x);
}

PITH_FUNCTION real F(clamped)(real x, real low, real high)
{
    return F(at_least)(F(at_most)(x, high), low);
}

/* 1 / x, for an x whose reciprocal is normal too. CUDA's division takes the same steps, after testing that.
 */
PITH_FUNCTION real F(reciprocal)(real x)
{
#if defined(PITH_TARGET_CUDA_) && PITH_T_IS(PITH_WITH_F32)
    real first;
    asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(first) : "f"(x));
    return F(fma)(F(fma)(-x, first, 1), first, first);
#else
    return 1 / x;
#endif
}

/* 1 / x, where that matters beside x. */
PITH_FUNCTION real F(felt_reciprocal)(real x)
{
    return F(reciprocal)(F(at_most)(x, (real)0x1p60));
}

/* -x if `by` has the sign bit, and else x. */
PITH_FUNCTION real F(flipped)(real x, word by)
{
    return F(from_bits)(F(to_bits)(x) ^ (by & PITH_SIGN_BIT_));
}

/* For a whole k whose power is a normal number. */
PITH_FUNCTION real F(power_of_two)(real k)
{
    return F(from_bits)(F(to_bits)(k + (PITH_ROUNDER_ + PITH_BIAS_)) << PITH_FRACTION_BITS_);
}

/* The exponent of the positive number with these bits. */
PITH_FUNCTION real F(exponent_in)(word bits)
{
    return F(from_bits)(bits >> PITH_FRACTION_BITS_ | F(to_bits)(PITH_ROUNDER_)) -
           (PITH_ROUNDER_ + PITH_BIAS_);
}

/* mantissa * 2^exponent, with a mantissa in [sqrt(1/2), sqrt(2)). */
typedef struct {
    real exponent, mantissa;
} F(binade);

/* For a positive normal x. Any other gives finite parts without meaning. */
PITH_FUNCTION F(binade) F(split_normal)(real x)
{
    const word least = F(to_bits)(C(SQRT_HALF)), shifted = F(to_bits)(x) + (F(to_bits)(1) - least);
    const F(binade) parts = {F(exponent_in)(shifted),
                             F(from_bits)((shifted & (((word)1 << PITH_FRACTION_BITS_) - 1)) + least)};
    return parts;
}

/* The same, also for a subnormal x. */
PITH_FUNCTION F(binade) F(split)(real x)
{
    const int is_small = x < PITH_LEAST_NORMAL_;
    F(binade) parts = F(split_normal)(F(choose)(is_small, x * BY_TYPE(0x1p23F, 0x1p52), x));
    parts.exponent -= F(choose)(is_small, PITH_FRACTION_BITS_, 0);
    return parts;
}

PITH_FUNCTION int F(is_odd)(real x)
{
    return F(fabs)(F(fma)(F(rint)(x / 2), -2, x)) == 1;
}
