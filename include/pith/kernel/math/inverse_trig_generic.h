/* asin, acos, atan and atan2. Each is a number of quarter turns plus an odd polynomial in a reduced argument.
 */

/* quarters pi / 2 + w (1 + excess), for 0, 1 or 2 quarters and a small excess. */
PITH_FUNCTION real F(turned)(real quarters, real w, real excess)
{
    return F(fma)(quarters, C(HALF_PI), w + F(fma)(w, excess, quarters * C(HALF_PI_LOW)));
}

/* Beyond 1/2, asin |x| = pi / 2 - 2 asin(s), where s^2 = (1 - |x|) / 2. */
PITH_FUNCTION real F(asin)(real x)
{
    const real size = F(fabs)(x), half_gap = F(fma)(size, (real)-0.5, (real)0.5);
    const int is_outer = size > (real)0.5;
    const real square = F(choose)(is_outer, half_gap, x * x),
               w = F(choose)(is_outer, -2 * F(sqrt)(half_gap), size);
    return F(copysign)(F(turned)(F(choose)(is_outer, 1, 0), w, square * F(asin_fit)(square)), x);
}

/* acos(x) = pi / 2 - asin(x). Beyond 1/2 that is 2 asin(s) or pi - 2 asin(s), with the same s. */
PITH_FUNCTION real F(acos)(real x)
{
    const real size = F(fabs)(x), half_gap = F(fma)(size, (real)-0.5, (real)0.5), sign = F(copysign)(1, x);
    const int is_outer = size > (real)0.5;
    const real square = F(choose)(is_outer, half_gap, x * x),
               w = F(choose)(is_outer, 2 * sign * F(sqrt)(half_gap), -x);
    return F(turned)(F(choose)(is_outer, 1 - sign, 1), w, square * F(asin_fit)(square));
}

/* For |t| <= 1. */
PITH_FUNCTION real F(turned_by_atan)(real quarters, real t)
{
    return F(turned)(quarters, t, t * t * F(atan_fit)(t * t));
}

/* Beyond 1, atan |x| = pi / 2 - atan(1 / |x|). */
PITH_FUNCTION real F(atan)(real x)
{
    const real size = F(fabs)(x);
    const int is_steep = size > 1;
    const real t = F(choose)(is_steep, -F(felt_reciprocal)(size), size);
    return F(copysign)(F(turned_by_atan)(F(choose)(is_steep, 1, 0), t), x);
}

/* Measures the angle of (x, |y|) from the nearest axis. Two zeros count as a ratio of 0, two infinities as 1.
 */
PITH_FUNCTION real F(atan2)(real y, real x)
{
    const real rise = F(fabs)(y), run = F(fabs)(x), side = F(copysign)(1, x);
    const int is_steep = rise > run;
    const real ratio = F(choose)(is_steep, -run, rise) / F(choose)(is_steep, rise, run);
    const real t = F(flipped)(F(choose)(rise == run, F(choose)(run > 0, 1, 0), ratio), F(to_bits)(x));
    return F(copysign)(F(turned_by_atan)(F(choose)(is_steep, 1, 1 - side), t), y);
}
