/* The hyperbolic functions and their inverses. Where exponentials would cancel, a polynomial takes over. */

/* e^|x| / 2, which stays finite as long as sinh and cosh do. */
PITH_FUNCTION real F(half_exp)(real x)
{
    return F(shifted_exp)(F(at_most)(F(fabs)(x), BY_TYPE(90, 711)), -1);
}

PITH_FUNCTION real F(sinh)(real x)
{
    const real halved = F(half_exp)(x), square = x * x, size = F(fabs)(x);
    const real inner = F(fma)(size * square, F(sinh_fit)(square), size);
    return F(copysign)(F(choose)(size < 1, inner, F(fma)(F(felt_reciprocal)(halved), (real)-0.25, halved)),
                       x);
}

PITH_FUNCTION real F(cosh)(real x)
{
    const real halved = F(half_exp)(x);
    return F(fma)(F(felt_reciprocal)(halved), (real)0.25, halved);
}

PITH_FUNCTION real F(tanh)(real x)
{
    const real size = F(at_most)(F(fabs)(x), 20), square = size * size;
    const real outer = F(fma)(F(reciprocal)(F(exp_plus)(size + size, 1)), -2, 1);
    return F(copysign)(F(choose)(size < (real)0.625, F(fma)(size * square, F(tanh_fit)(square), size), outer),
                       x);
}

/* ln(1 + a + b), unless x is so large that the sum is 2 x or overflows. */
PITH_FUNCTION real F(log_of_hyperbola)(real x, real a, real b)
{
    const int is_large = x > BY_TYPE(0x1p30F, 0x1p60);
    const real value = F(log1p_of_pair)(F(choose_pair)(is_large, F(pair_of)(x, 0), F(ordered_sum)(a, b)),
                                        F(choose)(is_large, 1, 0));
    return F(choose)(x < PITH_INFINITY_, value, x);
}

PITH_FUNCTION real F(asinh)(real x)
{
    const real size = F(fabs)(x);
    return F(copysign)(F(log_of_hyperbola)(size, size, size * size / (1 + F(sqrt)(F(fma)(size, size, 1)))),
                       x);
}

PITH_FUNCTION real F(acosh)(real x)
{
    const real gap = x - 1;
    return F(choose)(x >= 1, F(log_of_hyperbola)(x, F(sqrt)(F(fma)(gap, gap, gap + gap)), gap), PITH_NAN_);
}

PITH_FUNCTION real F(atanh)(real x)
{
    const real size = F(fabs)(x), twice = size + size;
    const real value = F(log1p_of_pair)(F(exact_sum)(twice, twice * size / (1 - size)), 0) / 2;
    return F(copysign)(F(choose)(size < 1, value, F(choose)(size == 1, PITH_INFINITY_, PITH_NAN_)), x);
}
