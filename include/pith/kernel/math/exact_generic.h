/* The functions whose results are exact, or rounded once. */

/* Adding 1/2 itself would carry the number just below 1/2 up to 1. */
PITH_FUNCTION real F(round)(real x)
{
    return F(trunc)(x + F(copysign)(BY_TYPE(0x1.fffffep-2F, 0x1.fffffffffffffp-2), x));
}

/* Both put -0 below +0, which C leaves open. So does NVIDIA's instruction. */
PITH_FUNCTION real F(fmin)(real x, real y)
{
#ifdef PITH_TARGET_CUDA_
    return BY_TYPE(fminf, fmin)(x, y);
#else
    const real smaller = F(choose)(x != x, y, F(at_most)(x, y));
    return F(choose)(x == y, F(from_bits)(F(to_bits)(x) | F(to_bits)(y)), smaller);
#endif
}

PITH_FUNCTION real F(fmax)(real x, real y)
{
#ifdef PITH_TARGET_CUDA_
    return BY_TYPE(fmaxf, fmax)(x, y);
#else
    const real larger = F(choose)(x != x, y, F(at_least)(x, y));
    return F(choose)(x == y, F(from_bits)(F(to_bits)(x) & F(to_bits)(y)), larger);
#endif
}

PITH_FUNCTION real F(fdim)(real x, real y)
{
    return F(choose)(x <= y, 0, x - y);
}

PITH_FUNCTION real F(logb)(real x)
{
    const real size = F(fabs)(x);
    const int is_small = size < PITH_LEAST_NORMAL_;
    const real exponent =
        F(exponent_in)(F(to_bits)(F(choose)(is_small, size * BY_TYPE(0x1p23F, 0x1p52), size)));
    const real finite = exponent - F(choose)(is_small, PITH_FRACTION_BITS_, 0);
    return F(choose)(size < PITH_INFINITY_, F(choose)(size > 0, finite, -PITH_INFINITY_), size);
}

PITH_FUNCTION int F(within_exponents)(int n)
{
    return n < 1 - PITH_BIAS_ ? 1 - PITH_BIAS_ : n > PITH_BIAS_ ? PITH_BIAS_ : n;
}

PITH_FUNCTION real F(times_power)(real x, int n)
{
    return x * F(from_bits)((word)(uint32_t)(n + PITH_BIAS_) << PITH_FRACTION_BITS_);
}

/* The largest step comes last, so no earlier one can round a result that does not vanish. */
PITH_FUNCTION real F(ldexp)(real x, int n)
{
    const int third = F(within_exponents)(n), second = F(within_exponents)(n - third);
    return F(times_power)(F(times_power)(F(times_power)(x, F(within_exponents)(n - third - second)), second),
                          third);
}

PITH_FUNCTION real F(nextafter)(real x, real y)
{
    const word step = (x < y) == (x > 0) ? 1 : (word)-1;
    const real next = F(choose)(x == 0, F(copysign)(F(from_bits)(1), y), F(from_bits)(F(to_bits)(x) + step));
    return F(choose)((x < y) | (x > y), next, F(choose)(x != x, x, y));
}

/* ---- Remainders. A quotient is far if it may be too large to be exact. ---- */

PITH_FUNCTION int F(is_far_quotient)(real x, real y)
{
    return F(fabs)(x) > F(fabs)(y) * BY_TYPE(0x1p22F, 0x1p51);
}

/* The rounded quotient may reach the next whole number. */
PITH_FUNCTION real F(fmod_near)(real x, real y)
{
    const real a = F(fabs)(x), b = F(fabs)(y), rest = F(fma)(-F(trunc)(a / b), b, a);
    return F(copysign)(F(choose)(a < b, a, F(choose)(rest < 0, rest + b, rest)), x);
}

PITH_LARGE_FUNCTION_ real F(fmod_far)(real x, real y)
{
    if (y == 0 || F(fabs)(x) == PITH_INFINITY_)
        return PITH_NAN_;
    while (F(is_far_quotient)(x, y))
        x = F(fmod_near)(x, F(ldexp)(y, (int)(F(logb)(x) - F(logb)(y)) - (PITH_FRACTION_BITS_ - 2)));
    return F(fmod_near)(x, y);
}

/* From the remainder by 2 y, which tells whether the quotient is even. */
PITH_FUNCTION real F(nearest_remainder)(real of_double, real y)
{
    const real b = F(fabs)(y), rest = F(fabs)(of_double), once = rest - b;
    const real nearest = F(choose)(rest > b - rest, F(choose)(once >= b - once, once - b, once), rest);
    return F(flipped)(nearest, F(to_bits)(of_double));
}

PITH_FUNCTION real F(remainder_near)(real x, real y)
{
    return F(nearest_remainder)(F(fmod_near)(x, y + y), y);
}

PITH_LARGE_FUNCTION_ real F(remainder_far)(real x, real y)
{
    return F(nearest_remainder)(F(fmod_far)(x, y + y), y);
}
