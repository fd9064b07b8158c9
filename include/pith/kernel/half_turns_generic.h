/* sin(pi x) and cos(pi x) for one real type. Whole turns come off x exactly, so there is no slow path, and
 * one polynomial is the same on every device. */

#if PITH_T_IS(PITH_WITH_F32)
#define PITH_SPELT_(name) name##f
#else
#define PITH_SPELT_(name) name
#endif

/* sin(pi r) for |r| <= 1/2. Each coefficient was fitted after those below it had been rounded. */
PITH_FUNCTION PITH_T PITH_TYPED(pith_sine_arch_)(PITH_T r)
{
    const PITH_T s = r * r;
#if PITH_T_IS(PITH_WITH_F32)
    float sum = PITH_MATH_(fmaf)(0.07824675F, s, -0.5986353F);
    sum = PITH_MATH_(fmaf)(sum, s, 2.5501451F);
    sum = PITH_MATH_(fmaf)(sum, s, -5.167715F);
    return r * PITH_MATH_(fmaf)(sum, s, 3.1415927F);
#else
    double sum = PITH_MATH_(fma)(7.44221524875523e-07, s, -2.187599801324508e-05);
    sum = PITH_MATH_(fma)(sum, s, 0.00046628761320908146);
    sum = PITH_MATH_(fma)(sum, s, -0.007370427626347463);
    sum = PITH_MATH_(fma)(sum, s, 0.0821458861850659);
    sum = PITH_MATH_(fma)(sum, s, -0.5992645292891801);
    sum = PITH_MATH_(fma)(sum, s, 2.5501640398760843);
    sum = PITH_MATH_(fma)(sum, s, -5.167712780049947);
    return r * PITH_MATH_(fma)(sum, s, 3.141592653589793);
#endif
}

/* The same angle, from -1 to 1. */
PITH_FUNCTION PITH_T PITH_TYPED(pith_within_turn_)(PITH_T x)
{
    return PITH_MATH_(PITH_SPELT_(fma))(PITH_MATH_(PITH_SPELT_(rint))(x * (PITH_T)0.5), -2, x);
}

PITH_FUNCTION PITH_T PITH_SPELT_(pith_sinpi)(PITH_T x)
{
    const PITH_T angle = PITH_TYPED(pith_within_turn_)(x);
    const PITH_T rising = PITH_MATH_(PITH_SPELT_(fabs))(angle), falling = 1 - rising;
    return PITH_TYPED(pith_sine_arch_)(
        PITH_MATH_(PITH_SPELT_(copysign))(rising < falling ? rising : falling, angle));
}

PITH_FUNCTION PITH_T PITH_SPELT_(pith_cospi)(PITH_T x)
{
    return PITH_TYPED(pith_sine_arch_)((PITH_T)0.5 -
                                       PITH_MATH_(PITH_SPELT_(fabs))(PITH_TYPED(pith_within_turn_)(x)));
}

#undef PITH_SPELT_
