/* Arithmetic on one complex type. It uses only the basic operations, so every device gives the same bits. */

#define PITH_MAKE_ PITH_TYPED(pith_make)
#if PITH_T_IS(PITH_WITH_CF32)
#define PITH_FABS_ PITH_MATH_(fabsf)
#define PITH_SQRT_ PITH_MATH_(sqrtf)
#else
#define PITH_FABS_ PITH_MATH_(fabs)
#define PITH_SQRT_ PITH_MATH_(sqrt)
#endif

PITH_FUNCTION PITH_T PITH_MAKE_(PITH_T_REAL re, PITH_T_REAL im)
{
    PITH_T z = {re, im};
    return z;
}

PITH_OVERLOADED_ PITH_T PITH_OVERLOAD_(pith_number)(PITH_UNUSED_ const PITH_T *type, int value)
{
    return PITH_MAKE_((PITH_T_REAL)value, 0);
}

PITH_OVERLOADED_ PITH_T PITH_OVERLOAD_(pith_add)(PITH_T a, PITH_T b)
{
    return PITH_MAKE_(a.re + b.re, a.im + b.im);
}

PITH_OVERLOADED_ PITH_T PITH_OVERLOAD_(pith_sub)(PITH_T a, PITH_T b)
{
    return PITH_MAKE_(a.re - b.re, a.im - b.im);
}

PITH_OVERLOADED_ PITH_T PITH_OVERLOAD_(pith_mul)(PITH_T a, PITH_T b)
{
    return PITH_MAKE_(PITH_ROUNDED_(a.re * b.re) - PITH_ROUNDED_(a.im * b.im),
                      PITH_ROUNDED_(a.re * b.im) + PITH_ROUNDED_(a.im * b.re));
}

/* Smith's method: dividing through by the divisor's larger part forms no square that could overflow. */
PITH_OVERLOADED_ PITH_T PITH_OVERLOAD_(pith_div)(PITH_T a, PITH_T b)
{
    const bool wide = PITH_FABS_(b.re) >= PITH_FABS_(b.im);
    const PITH_T_REAL large = wide ? b.re : b.im, small = wide ? b.im : b.re;
    const PITH_T_REAL along = wide ? a.re : a.im, across = wide ? a.im : a.re;
    const PITH_T_REAL ratio = small / large, divisor = large + small * ratio;
    const PITH_T_REAL im = (across - along * ratio) / divisor;
    return PITH_MAKE_((along + across * ratio) / divisor, wide ? im : -im);
}

PITH_OVERLOADED_ PITH_T PITH_OVERLOAD_(pith_scale)(PITH_T a, PITH_T_REAL factor)
{
    return PITH_MAKE_(a.re * factor, a.im * factor);
}

PITH_OVERLOADED_ PITH_T PITH_OVERLOAD_(pith_neg)(PITH_T a)
{
    return PITH_MAKE_(-a.re, -a.im);
}

PITH_OVERLOADED_ PITH_T PITH_OVERLOAD_(pith_conj)(PITH_T a)
{
    return PITH_MAKE_(a.re, -a.im);
}

PITH_OVERLOADED_ PITH_T_REAL PITH_OVERLOAD_(pith_abs)(PITH_T a)
{
    const PITH_T_REAL re = PITH_FABS_(a.re), im = PITH_FABS_(a.im);
    const PITH_T_REAL large = re < im ? im : re, small = re < im ? re : im;
    const PITH_T_REAL ratio = small == large ? 1 : small / large; /* not 0 / 0, nor inf / inf */
    return large * PITH_SQRT_(1 + ratio * ratio);
}

PITH_OVERLOADED_ PITH_T_REAL PITH_OVERLOAD_(pith_real)(PITH_T a)
{
    return a.re;
}

PITH_OVERLOADED_ PITH_T_REAL PITH_OVERLOAD_(pith_imag)(PITH_T a)
{
    return a.im;
}

#undef PITH_MAKE_
#undef PITH_FABS_
#undef PITH_SQRT_
