/* Numbers of twice the precision, as unevaluated sums. */

typedef struct {
    real high, low;
} pair;

PITH_FUNCTION pair F(pair_of)(real high, real low)
{
    const pair made = {high, low};
    return made;
}

PITH_FUNCTION pair F(choose_pair)(int condition, pair chosen, pair otherwise)
{
    return F(pair_of)(F(choose)(condition, chosen.high, otherwise.high),
                      F(choose)(condition, chosen.low, otherwise.low));
}

PITH_FUNCTION pair F(flipped_pair)(pair x, word by)
{
    return F(pair_of)(F(flipped)(x.high, by), F(flipped)(x.low, by));
}

/* a * b, rounded even in a file that allows contraction. */
PITH_FUNCTION real F(rounded_product)(real a, real b)
{
    return F(fma)(a, b, 0);
}

/* These three are exact. The first needs an a that is 0, or whose exponent is no lower than b's. */
PITH_FUNCTION pair F(ordered_sum)(real a, real b)
{
    const real high = a + b;
    return F(pair_of)(high, (a - high) + b);
}

PITH_FUNCTION pair F(exact_sum)(real a, real b)
{
    const real high = a + b, from_b = high - a;
    return F(pair_of)(high, (a - (high - from_b)) + (b - from_b));
}

PITH_FUNCTION pair F(exact_product)(real a, real b)
{
    const real high = F(rounded_product)(a, b);
    return F(pair_of)(high, F(fma)(a, b, -high));
}

/* a * b + c, where the product is too small to cancel much of c or to swamp it. */
PITH_FUNCTION pair F(product_onto)(real a, real b, real c)
{
    const real high = F(fma)(a, b, c);
    return F(pair_of)(high, F(fma)(a, b, c - high));
}

PITH_FUNCTION pair F(pair_difference)(pair a, pair b)
{
    const pair difference = F(exact_sum)(a.high, -b.high);
    return F(pair_of)(difference.high, difference.low + (a.low - b.low));
}

PITH_FUNCTION pair F(pair_times)(pair a, real b)
{
    const pair product = F(exact_product)(a.high, b);
    return F(pair_of)(product.high, F(fma)(a.low, b, product.low));
}

/* The low parts must be far smaller than the high ones. */
PITH_FUNCTION pair F(pair_product)(pair a, pair b)
{
    const pair product = F(pair_times)(a, b.high);
    return F(pair_of)(product.high, F(fma)(a.high, b.low, product.low));
}

PITH_FUNCTION pair F(normalised)(pair x)
{
    return F(ordered_sum)(x.high, x.low);
}

/* a / b in little more than one rounding, given about 1 / b. */
PITH_FUNCTION real F(pair_quotient)(pair a, pair b, real reciprocal)
{
    const real first = a.high * reciprocal;
    return F(fma)(F(fma)(-first, b.low, F(fma)(-first, b.high, a.high) + a.low), reciprocal, first);
}
