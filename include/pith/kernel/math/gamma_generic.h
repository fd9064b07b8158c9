/* tgamma and lgamma. A small argument steps up to near 2, and a large one takes Stirling's series. Below
 * -1/2, gamma(x) = pi / (sin(pi x) a gamma(a)), where a = -x. */

#define PITH_STIRLING_FROM_ ((real)2.625)

/* ln gamma(2 + t), for t from -1/2 to 5/8. */
PITH_FUNCTION pair F(log_gamma_near_two)(real t)
{
    pair slope = F(product_onto)(t, F(gamma_fit)(t), C(GAMMA_SLOPE));
    slope.low += C(GAMMA_SLOPE_LOW);
    return F(pair_times)(slope, t);
}

/* Stirling's series, as (z - 1/2) (ln z - 1) and the rest. */
PITH_FUNCTION pair F(log_gamma_by_stirling)(real z, pair log_of_z)
{
    const pair lead =
        F(pair_product)(F(pair_of)(log_of_z.high - 1, log_of_z.low), F(ordered_sum)(z, (real)-0.5));
    const real reciprocal = F(felt_reciprocal)(z);
    const pair rest = F(product_onto)(reciprocal, F(stirling_fit)(reciprocal * reciprocal), C(STIRLING));
    const pair sum = F(exact_sum)(lead.high, rest.high);
    return F(pair_of)(sum.high, sum.low + (lead.low + (rest.low + C(STIRLING_LOW))));
}

/* sin(pi x) / pi */
PITH_FUNCTION pair F(sine_over_pi)(real x)
{
    const real whole = F(rint)(x), r = F(choose)(F(is_odd)(whole), whole - x, x - whole);
    const pair square = F(exact_product)(r, r);
    pair curve = F(product_onto)(square.high, F(sinc_fit)(square.high), C(SINC_CURVE));
    curve = F(pair_product)(F(pair_of)(curve.high, curve.low + C(SINC_CURVE_LOW)), square);
    const pair sinc = F(ordered_sum)(1, curve.high);
    return F(pair_times)(F(pair_of)(sinc.high, sinc.low + curve.low), r);
}

/* Where a lies from 2, after the steps up to there. */
PITH_FUNCTION real F(stepped_to_two)(real a)
{
    return a - F(choose)(a < (real)0.5, 0, F(choose)(a < (real)1.5, 1, 2));
}

/* gamma(2 + stepped_to_two(a)) / gamma(a) */
PITH_FUNCTION pair F(product_of_steps)(real a)
{
    return F(choose_pair)(a < (real)0.5, F(product_onto)(a, a, a),
                          F(pair_of)(F(choose)(a < (real)1.5, a, 1), 0));
}

/* It is e^exponent / divisor, and near 0 it is 1 / x. The clamp spares the pairs an overflow, and keeps the
 * fraction of x and whether it is odd. */
PITH_FUNCTION real F(tgamma)(real x)
{
    const real limit = BY_TYPE(50, 200);
    const int is_tiny = F(fabs)(x) < BY_TYPE(0x1p-30F, 0x1p-60), reflects = x < (real)-0.5;
    const real near = F(choose)(x < -limit, -limit + F(fma)(F(trunc)(x / 2), -2, x), F(at_most)(x, limit));
    const real a = F(choose)(reflects, -near, near);
    pair exponent, divisor;
    if (a < PITH_STIRLING_FROM_)
        exponent = F(log_gamma_near_two)(F(stepped_to_two)(a));
    else
        exponent = F(log_gamma_by_stirling)(a, F(log_as_pair)(a));
    if (reflects) {
        exponent = F(flipped_pair)(exponent, PITH_SIGN_BIT_);
        divisor = F(pair_times)(F(sine_over_pi)(near), F(choose)(a < (real)1.5, 1, a));
    } else {
        divisor = F(product_of_steps)(a);
    }
    const F(exponential) power = F(exp_of_pair)(exponent);
    const real reciprocal = 1 / F(choose)(is_tiny, x, divisor.high);
    const real value = F(scaled_by)(F(pair_quotient)(power.value, divisor, reciprocal), power.rounded);
    return F(choose)(is_tiny, reciprocal, value);
}

/* Its poles are where a logarithm's argument is 0. */
PITH_FUNCTION real F(lgamma)(real x)
{
    const int reflects = x < (real)-0.5;
    const real a = F(choose)(reflects, -x, x);
    real least = F(choose)(a < PITH_STIRLING_FROM_, F(fabs)(F(product_of_steps)(a).high), a);
    const pair logarithm = F(log_as_pair)(least);
    pair sum;
    if (a < PITH_STIRLING_FROM_)
        sum = F(pair_difference)(F(log_gamma_near_two)(F(stepped_to_two)(a)), logarithm);
    else
        sum = F(log_gamma_by_stirling)(a, logarithm);
    if (reflects) {
        const pair factor = F(pair_times)(F(sine_over_pi)(x), a);
        least = F(fabs)(factor.high);
        sum = F(pair_difference)(F(flipped_pair)(sum, PITH_SIGN_BIT_), F(log_as_pair)(least));
        sum.low -= factor.low / factor.high;
    }
    const real value = sum.high + sum.low;
    return F(choose)(x != x, x,
                     F(choose)((least > 0) & (F(fabs)(value) < PITH_INFINITY_), value, PITH_INFINITY_));
}

#undef PITH_STIRLING_FROM_
