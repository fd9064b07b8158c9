/* exp, exp2 and expm1. Each splits its result into 2^k and a polynomial in what remains of the argument. */

/* Beyond this e^x is 0 or infinite, and within it k stays within twice the bias. */
#define PITH_EXP_REACH_ BY_TYPE(176, 1418)
#define PITH_EXP_ROUNDER_ (PITH_ROUNDER_ + 2 * PITH_BIAS_)

/* x 2^k, where `rounded` is k + PITH_EXP_ROUNDER_. Two factors reach the subnormal numbers and infinity with
 * one rounding. At the lowest k both are zero, so e^-inf does not take a processor's slow path. */
PITH_FUNCTION real F(scaled_by)(real x, real rounded)
{
    const word bits = F(to_bits)(rounded), first = bits >> 1 << PITH_FRACTION_BITS_;
    return x * F(from_bits)(first) * F(from_bits)((bits << PITH_FRACTION_BITS_) - first);
}

/* e^(x - k ln 2) */
PITH_FUNCTION real F(exp_of_rest)(real x, real k)
{
    const real r = F(fma)(k, -C(LN2_LOW), F(fma)(k, -C(LN2), x));
    return F(fma)(F(fma)(F(exp_fit)(r), r, 1), r, 1);
}

/* e^x 2^shift, for an x within reach. */
PITH_FUNCTION real F(shifted_exp)(real x, int shift)
{
    const real rounder = PITH_EXP_ROUNDER_ + (real)shift, rounded = F(fma)(x, C(LOG2_E), rounder);
    return F(scaled_by)(F(exp_of_rest)(x, rounded - rounder), rounded);
}

/* e^x + addend, for an x whose exponential is a normal number. */
PITH_FUNCTION real F(exp_plus)(real x, real addend)
{
    const real rounder = PITH_ROUNDER_ + PITH_BIAS_, rounded = F(fma)(x, C(LOG2_E), rounder);
    return F(fma)(F(exp_of_rest)(x, rounded - rounder),
                  F(from_bits)(F(to_bits)(rounded) << PITH_FRACTION_BITS_), addend);
}

PITH_FUNCTION real F(exp)(real x)
{
    return F(shifted_exp)(F(clamped)(x, -PITH_EXP_REACH_, PITH_EXP_REACH_), 0);
}

PITH_FUNCTION real F(exp2)(real x)
{
    const real near = F(clamped)(x, -2 * PITH_BIAS_, 2 * PITH_BIAS_), rounded = near + PITH_EXP_ROUNDER_;
    const real r = near - (rounded - PITH_EXP_ROUNDER_);
    return F(scaled_by)(F(fma)(F(exp2_fit)(r), r, 1), rounded);
}

/* e^(r + small) - 1 - r, for |r| <= ln(2) / 2 and a `small` whose square is negligible. */
PITH_FUNCTION real F(exp_curve)(real r, real small)
{
    const real square = r * r, cubic = square * r * F(expm1_fit)(r);
    return F(fma)(r / 2, r, F(fma)(small, F(fma)(square, (real)0.5, r) + cubic, small) + cubic);
}

/* value 2^k, with k as for scaled_by. */
typedef struct {
    pair value;
    real rounded;
} F(exponential);

/* For an x within reach. The value lies near 1, and is normalised. */
PITH_FUNCTION F(exponential) F(exp_of_near_pair)(pair x)
{
    const real rounded = F(fma)(x.high, C(LOG2_E), PITH_EXP_ROUNDER_), k = rounded - PITH_EXP_ROUNDER_;
    const real r = F(fma)(k, -C(LN2), x.high), small = F(fma)(k, -C(LN2_LOW), x.low);
    const pair line = F(ordered_sum)(1, r);
    const F(exponential) made = {F(ordered_sum)(line.high, line.low + F(exp_curve)(r, small)), rounded};
    return made;
}

PITH_FUNCTION F(exponential) F(exp_of_pair)(pair x)
{
    const real near = F(clamped)(x.high, -PITH_EXP_REACH_, PITH_EXP_REACH_);
    return F(exp_of_near_pair)(F(pair_of)(near, F(choose)(near == x.high, x.low, 0)));
}

/* Half of the result is worked out, since 2^k itself may overflow. */
PITH_FUNCTION real F(expm1)(real x)
{
    const real near = F(clamped)(x, BY_TYPE(-20, -40), BY_TYPE(89, 710));
    const real rounder = PITH_ROUNDER_ + (PITH_BIAS_ - 1), rounded = F(fma)(near, C(LOG2_E), rounder);
    const real k = rounded - rounder, r = F(fma)(k, -C(LN2), near);
    const real scale = F(from_bits)(F(to_bits)(rounded) << PITH_FRACTION_BITS_);
    const pair base = F(ordered_sum)(scale, (real)-0.5), line = F(product_onto)(scale, r, base.high);
    const real halved = line.high + F(fma)(scale, F(exp_curve)(r, k * -C(LN2_LOW)), line.low + base.low);
    return F(choose)(F(fabs)(x) < BY_TYPE(0x1p-25F, 0x1p-54), x, halved + halved);
}

#undef PITH_EXP_REACH_
#undef PITH_EXP_ROUNDER_
