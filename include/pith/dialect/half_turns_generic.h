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
    float sum = fmaf(0x1.407faap-4F, s, -0x1.328054p-1F);
    sum = fmaf(sum, s, 0x1.466b28p+1F);
    sum = fmaf(sum, s, -0x1.4abbd8p+2F);
    return r * fmaf(sum, s, 0x1.921fb6p+1F);
#else
    double sum = fma(0x1.8f8d070c38947p-21, s, -0x1.6f04b22f4ceeap-16);
    sum = fma(sum, s, 0x1.e8f020c9c7e5bp-12);
    sum = fma(sum, s, -0x1.e307419cd9ba5p-8);
    sum = fma(sum, s, 0x1.5078346aa719fp-4);
    sum = fma(sum, s, -0x1.32d2cce5e6546p-1);
    sum = fma(sum, s, 0x1.466bc67759fcap+1);
    sum = fma(sum, s, -0x1.4abbce625be39p+2);
    return r * fma(sum, s, 0x1.921fb54442d18p+1);
#endif
}

/* The same angle, from -1 to 1. */
PITH_FUNCTION PITH_T PITH_TYPED(pith_within_turn_)(PITH_T x)
{
    return PITH_SPELT_(fma)(PITH_SPELT_(rint)(x * (PITH_T)0.5), -2, x);
}

PITH_FUNCTION PITH_T PITH_SPELT_(pith_sinpi)(PITH_T x)
{
    const PITH_T angle = PITH_TYPED(pith_within_turn_)(x);
    const PITH_T rising = PITH_SPELT_(fabs)(angle), falling = 1 - rising;
    return PITH_TYPED(pith_sine_arch_)(PITH_SPELT_(copysign)(rising < falling ? rising : falling, angle));
}

PITH_FUNCTION PITH_T PITH_SPELT_(pith_cospi)(PITH_T x)
{
    return PITH_TYPED(pith_sine_arch_)((PITH_T)0.5 - PITH_SPELT_(fabs)(PITH_TYPED(pith_within_turn_)(x)));
}

#undef PITH_SPELT_
