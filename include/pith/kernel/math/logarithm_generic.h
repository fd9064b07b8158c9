/* The logarithms. Each writes its argument as 2^e (1 + f), and keeps what the two largest terms lose. */

/* `value` where x is positive and finite; elsewhere the logarithm of x, which is the same in every base. */
PITH_FUNCTION real F(log_or_special)(real x, real value)
{
    return F(choose)(x > 0, F(choose)(x < PITH_INFINITY_, value, x),
                     F(choose)(x == 0, -PITH_INFINITY_, PITH_NAN_));
}

/* e ln 2 + ln(1 + f) + small */
PITH_FUNCTION real F(log_of_parts)(real e, real f, real small)
{
    const real high = F(fma)(e, C(SHORT_LN2), f), low = F(fma)(e, C(SHORT_LN2), -high) + f;
    return high + F(fma)(f * f, F(log_fit)(f), F(fma)(e, C(SHORT_LN2_LOW), low + small));
}

PITH_FUNCTION real F(log)(real x)
{
    const F(binade) parts = F(split)(x);
    return F(log_or_special)(x, F(log_of_parts)(parts.exponent, parts.mantissa - 1, (real)-0.0));
}

/* whole + small + f slope + f^2 curve */
PITH_FUNCTION real F(log_in_base)(real whole, real small, real f, pair slope, real curve)
{
    const pair line = F(exact_product)(f, slope.high), sum = F(ordered_sum)(whole, line.high);
    return sum.high + F(fma)(f, F(fma)(f, curve, slope.low), (line.low + sum.low) + small);
}

PITH_FUNCTION real F(log2)(real x)
{
    const F(binade) parts = F(split)(x);
    const real f = parts.mantissa - 1;
    return F(log_or_special)(x, F(log_in_base)(parts.exponent, (real)-0.0, f,
                                               F(pair_of)(C(LOG2_E), C(LOG2_E_LOW)), F(log2_fit)(f)));
}

PITH_FUNCTION real F(log10)(real x)
{
    const F(binade) parts = F(split)(x);
    const real e = parts.exponent, f = parts.mantissa - 1;
    return F(log_or_special)(x, F(log_in_base)(e * C(SHORT_LOG10_2), e * C(SHORT_LOG10_2_LOW), f,
                                               F(pair_of)(C(LOG10_E), C(LOG10_E_LOW)), F(log10_fit)(f)));
}

/* ln(1 + x) + doublings ln 2, for a finite x above -1. f comes from x itself, so it keeps the bits that 1 + x
 * loses. 2^-e is made from four times itself, since it may be subnormal. */
PITH_FUNCTION real F(log1p_of_pair)(pair x, real doublings)
{
    const real e = F(split_normal)(x.high + 1).exponent, scale = F(power_of_two)(2 - e) / 4;
    const pair f = F(product_onto)(x.high, scale, scale - 1);
    const real lost = F(fma)(x.low, scale, f.low);
    return F(log_of_parts)(e + doublings, f.high, F(fma)(lost, -f.high, lost));
}

PITH_FUNCTION real F(log1p)(real x)
{
    return F(log_or_special)(x + 1, F(copysign)(F(log1p_of_pair)(F(pair_of)(x, 0), 0), x));
}

/* ln x with a dozen bits to spare, for a positive finite x. It is 2 atanh(s), where s = f / (2 + f). */
PITH_FUNCTION pair F(log_as_pair)(real x)
{
    const F(binade) parts = F(split)(x);
    const real f = parts.mantissa - 1, reciprocal = F(reciprocal)(parts.mantissa + 1),
               s = F(rounded_product)(f, reciprocal);
    const real s_low = F(fma)(-s, f, F(fma)(-2, s, f)) * reciprocal;
    const pair square = F(exact_product)(s, s), cube = F(pair_times)(square, s);
    const pair factor =
        F(ordered_sum)(C(TWO_THIRDS), F(fma)(square.high, F(atanh_fit)(square.high), C(TWO_THIRDS_LOW)));
    const pair line = F(ordered_sum)(parts.exponent * C(SHORT_LN2), s + s),
               curve = F(pair_product)(cube, factor);
    const pair sum = F(ordered_sum)(line.high, curve.high);
    const real slope = F(fma)(F(fma)(square.high, 2, 2), square.high, 2);
    const real low = F(fma)(s_low, slope, curve.low) + (line.low + sum.low);
    return F(ordered_sum)(sum.high, F(fma)(parts.exponent, C(SHORT_LN2_LOW), low));
}
