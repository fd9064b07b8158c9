/* sin, cos and tan, from a whole number of quarter turns and a rest of at most an eighth. An angle is far if
 * three words of pi / 2 are too few to find that rest. */

typedef struct {
    word quarters; /* in the lowest two bits */
    pair rest;
} F(angle);

PITH_FUNCTION int F(is_far_angle)(real x)
{
    return F(fabs)(x) > BY_TYPE(0x1p16F, 0x1p36);
}

/* Of |x|. The first step is exact. */
PITH_FUNCTION F(angle) F(near_angle)(real x)
{
    const real size = F(fabs)(x), rounded = F(fma)(size, C(TWO_OVER_PI), PITH_ROUNDER_),
               k = PITH_ROUNDER_ - rounded;
    const pair second = F(exact_product)(k, C(HALF_PI_LOW));
    const pair rest = F(ordered_sum)(F(fma)(k, C(HALF_PI), size), second.high);
    const F(angle)
        made = {F(to_bits)(rounded), {rest.high, F(fma)(k, C(HALF_PI_LOWEST), rest.low + second.low)}};
    return made;
}

PITH_FUNCTION uint64_t F(bits_of_two_over_pi)(int first)
{
    return pith_two_over_pi_[first / 64] << first % 64 |
           pith_two_over_pi_[first / 64 + 1] >> 1 >> (63 - first % 64);
}

/* Payne and Hanek's method: the mantissa times the 192 bits of 2 / pi that neither make whole turns nor
 * vanish. The product has two bits of quarters, and then their fraction. */
PITH_LARGE_FUNCTION_ F(angle) F(far_angle)(real x)
{
    const word bits = F(to_bits)(F(fabs)(x)), one = (word)1 << PITH_FRACTION_BITS_;
    const uint64_t mantissa = (bits & (one - 1)) | one;
    const int first = (int)(bits >> PITH_FRACTION_BITS_) - (PITH_BIAS_ + PITH_FRACTION_BITS_) + 62;
    const uint64_t second = F(bits_of_two_over_pi)(first + 64), middle = mantissa * second;
    uint64_t low = middle + pith_mulhi64(mantissa, F(bits_of_two_over_pi)(first + 128));
    uint64_t high =
        mantissa * F(bits_of_two_over_pi)(first) + pith_mulhi64(mantissa, second) + (low < middle);
    const word quarters = (word)((high >> 61) + 1) >> 1;

    /* The fraction's size, as two numbers of a real's precision. */
    const uint64_t negative = 0 - (high >> 61 & 1);
    high = (high << 2 | low >> 62) ^ negative;
    low = low << 2 ^ negative;
    const int zeros = pith_clz64(high), spare = 63 - PITH_FRACTION_BITS_;
    high = high << zeros | low >> 1 >> (63 - zeros);
    low = high << (64 - spare) | low << zeros >> spare;
    const real unit =
        F(copysign)(F(power_of_two)((real)(-1 - PITH_FRACTION_BITS_ - zeros)), negative ? -1 : 1);
    const pair fraction = F(pair_of)((real)(int64_t)(high >> spare) * unit,
                                     (real)(int64_t)(low >> spare) * unit * BY_TYPE(0x1p-24F, 0x1p-53));
    F(angle)
    made = {quarters, F(normalised)(F(pair_product)(fraction, F(pair_of)(C(HALF_PI), C(HALF_PI_LOW))))};
    made.rest.high += x - x; /* a NaN for an infinite x */
    return made;
}

/* The low parts of these two are not small. */
PITH_FUNCTION pair F(sine_of_rest)(pair r)
{
    const real square = r.high * r.high;
    return F(pair_of)(r.high, F(fma)(square, F(fma)(r.high, F(sin_fit)(square), r.low * (real)-0.5), r.low));
}

PITH_FUNCTION pair F(cosine_of_rest)(pair r)
{
    const real square = r.high * r.high;
    const pair parabola = F(product_onto)(r.high * (real)-0.5, r.high, 1);
    return F(pair_of)(parabola.high,
                      F(fma)(square * square, F(cos_fit)(square), F(fma)(-r.high, r.low, parabola.low)));
}

PITH_FUNCTION real F(sine_after)(F(angle) a, word quarters)
{
    const pair sine = F(sine_of_rest)(a.rest), cosine = F(cosine_of_rest)(a.rest);
    const word all = a.quarters + quarters;
    return F(flipped)(F(choose)((all & 1) != 0, cosine.high + cosine.low, sine.high + sine.low),
                      all << BY_TYPE(30, 62));
}

PITH_FUNCTION real F(tangent)(F(angle) a)
{
    const pair sine = F(normalised)(F(sine_of_rest)(a.rest)),
               cosine = F(normalised)(F(cosine_of_rest)(a.rest));
    const int is_steep = (a.quarters & 1) != 0;
    const pair below = F(choose_pair)(is_steep, sine, cosine);
    return F(flipped)(
        F(pair_quotient)(F(choose_pair)(is_steep, cosine, sine), below, F(reciprocal)(below.high)),
        a.quarters << BY_TYPE(31, 63));
}

PITH_FUNCTION real F(sin_near)(real x)
{
    return F(flipped)(F(sine_after)(F(near_angle)(x), 0), F(to_bits)(x));
}

PITH_FUNCTION real F(cos_near)(real x)
{
    return F(sine_after)(F(near_angle)(x), 1);
}

PITH_FUNCTION real F(tan_near)(real x)
{
    return F(flipped)(F(tangent)(F(near_angle)(x)), F(to_bits)(x));
}

PITH_LARGE_FUNCTION_ real F(sin_far)(real x)
{
    return F(flipped)(F(sine_after)(F(far_angle)(x), 0), F(to_bits)(x));
}

PITH_LARGE_FUNCTION_ real F(cos_far)(real x)
{
    return F(sine_after)(F(far_angle)(x), 1);
}

PITH_LARGE_FUNCTION_ real F(tan_far)(real x)
{
    return F(flipped)(F(tangent)(F(far_angle)(x)), F(to_bits)(x));
}
