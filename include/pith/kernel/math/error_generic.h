/* erf and erfc. */

PITH_FUNCTION real F(erf)(real x)
{
    const real size = F(at_most)(F(fabs)(x), BY_TYPE(4, 6));
    const real outer = -F(exp_plus)(F(erf_tail_fit)(size - 1), -1);
    return F(copysign)(F(choose)(size < 1, F(fma)(size, F(erf_fit)(size * size), size), outer), x);
}

/* erfc(s) = e^(-s^2) G(t) / (1 + 2 s), where t = (s - 3) / (s + 3) and G stays near 1. One division gives
 * both reciprocals. G is steep only near t = -1, where 1.3 t^4 is its slope closely enough for t's low part.
 */
PITH_FUNCTION real F(erfc)(real x)
{
    const real s = F(at_most)(F(fabs)(x), BY_TYPE(10.25F, 27.5));
    const pair below = F(exact_sum)(s + s, 1);
    const real both = F(reciprocal)((s + 3) * below.high), reciprocal = both * below.high;
    const real first = F(rounded_product)(s - 3, reciprocal);
    const pair above_least = F(ordered_sum)(1, first);
    const real missing = F(fma)(-first, s, F(fma)(above_least.high, -3, s)) + above_least.low * -3;
    const pair t = F(ordered_sum)(first, F(rounded_product)(missing, reciprocal));

    const real steep = F(at_most)(t.high, 0) * t.high;
    pair g = F(product_onto)(t.high, F(erfc_fit)(t.high), C(ERFC_MIDDLE));
    g.low = F(fma)(steep * steep, t.low * (real)1.3125, g.low + C(ERFC_MIDDLE_LOW));
    const F(exponential) bell = F(exp_of_near_pair)(F(exact_product)(-s, s));
    const real tail =
        F(scaled_by)(F(pair_quotient)(F(pair_product)(bell.value, g), below, both * (s + 3)), bell.rounded);
    return F(choose)(x < 0, 2 - tail, tail);
}
