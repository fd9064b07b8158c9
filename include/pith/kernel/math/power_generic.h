/* pow, cbrt and hypot. */

/* A compiler makes the square alone of pow(x, 2). */
PITH_FUNCTION real F(pow)(real x, real y)
{
    const real base = F(fabs)(x);
    const pair log_of_base = F(log_as_pair)(base);
    const pair exponent =
        F(pair_times)(F(pair_of)(F(log_or_special)(base, log_of_base.high), log_of_base.low), y);
    const F(exponential) power = F(exp_of_pair)(exponent);
    const real size = F(choose)((y == 0) | (base == 1), 1, F(scaled_by)(power.value.high, power.rounded));
    const int is_undefined = (F(rint)(y) != y) & (x < 0) & (base < PITH_INFINITY_);
    const real result =
        F(choose)(is_undefined, PITH_NAN_, F(choose)(F(is_odd)(y), F(copysign)(size, x), size));
    return F(choose)(y == 2, x * x, result);
}

/* The bits of a number are nearly linear in its logarithm, which gives |x|^(-1/3) within 4%. A series and
 * Newton's method improve that without a division. A tiny x is scaled, or the last residual would underflow.
 */
PITH_FUNCTION real F(cbrt)(real x)
{
    const real size = F(fabs)(x), third = (real)1 / 3;
    const int is_tiny = size < (real)0x1p-60;
    const real a = size * F(choose)(is_tiny, BY_TYPE(0x1p90F, 0x1p300), 1);
    const word start = F(to_bits)(1) / 3 * 4 - ((word)17 << (PITH_FRACTION_BITS_ - 8));
    real inverse = F(from_bits)(start - (F(to_bits)(a) >> BY_TYPE(16, 32)) * BY_TYPE(0x5555U, 0x55555555U));
    const real missing = F(fma)(-a * inverse, inverse * inverse, 1);
    inverse = F(fma)(F(fma)(F(fma)(missing, (real)14 / 81, (real)2 / 9), missing, third), missing * inverse,
                     inverse);
    if (sizeof(real) == 8)
        inverse = F(fma)(F(fma)(-a * inverse, inverse * inverse, 1), inverse * third, inverse);
    const real square = inverse * inverse, first = a * square;
    const real root = F(fma)(F(fma)(-first * first, first, a), square * third, first);
    const real value = F(copysign)(root * F(choose)(is_tiny, BY_TYPE(0x1p-30F, 0x1p-100), 1), x);
    return F(choose)((size > 0) & (size < PITH_INFINITY_), value, x);
}

/* Scales by a power of two where the squares would overflow or underflow. An infinity wins over a NaN. */
PITH_FUNCTION real F(hypot)(real x, real y)
{
    const real size = F(fabs)(x) + F(fabs)(y);
    const real scale =
        F(choose)(size > BY_TYPE(0x1p50F, 0x1p450), BY_TYPE(0x1p-70F, 0x1p-700),
                  F(choose)(size < BY_TYPE(0x1p-50F, 0x1p-450), BY_TYPE(0x1p100F, 0x1p700), 1));
    const real a = x * scale, b = y * scale, inverse = F(from_bits)(2 * F(to_bits)(1) - F(to_bits)(scale));
    return F(choose)((F(fabs)(x) == PITH_INFINITY_) | (F(fabs)(y) == PITH_INFINITY_), PITH_INFINITY_,
                     F(sqrt)(F(fma)(a, a, b * b)) * inverse);
}
