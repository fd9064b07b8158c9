/* The updates of one type. Factors arrive as pith_cf64, so that all types' launchers take the same arguments.
 */

#define PITH_TIMES(a, x) pith_mul(PITH_NARROWED(a), x)

PITH_FOR(PITH_TYPED(pith_vector_set), i, (OUT, PITH_T, v), (VALUE, pith_cf64, a))
{
    v[i] = PITH_NARROWED(a);
}

PITH_FOR(PITH_TYPED(pith_vector_update0), i, (INOUT, PITH_T, v), (VALUE, pith_cf64, a))
{
    v[i] = PITH_TIMES(a, v[i]);
}

/* Unless it `keeps` a multiple of v, an update does not read v. */
PITH_FOR(PITH_TYPED(pith_vector_update1), i, (INOUT, PITH_T, v), (FIXED, int, keeps), (VALUE, pith_cf64, a),
         (VALUE, pith_cf64, b), (IN, PITH_T, x))
{
    const PITH_T term = PITH_TIMES(b, x[i]);
    v[i] = keeps ? pith_add(PITH_TIMES(a, v[i]), term) : term;
}

PITH_FOR(PITH_TYPED(pith_vector_update2), i, (INOUT, PITH_T, v), (FIXED, int, keeps), (VALUE, pith_cf64, a),
         (VALUE, pith_cf64, b), (IN, PITH_T, x), (VALUE, pith_cf64, c), (IN, PITH_T, y))
{
    const PITH_T term = PITH_TIMES(b, x[i]), first_two = keeps ? pith_add(PITH_TIMES(a, v[i]), term) : term;
    v[i] = pith_add(first_two, PITH_TIMES(c, y[i]));
}

#if PITH_T_IS(PITH_WITH_COMPLEX)
/* Multiplying a complex number by 1 + 0i would turn an infinite part into NaN. */
PITH_FOR(PITH_TYPED(pith_vector_add_multiple), i, (INOUT, PITH_T, v), (VALUE, pith_cf64, b), (IN, PITH_T, x))
{
    v[i] = pith_add(v[i], PITH_TIMES(b, x[i]));
}
#endif

/* In place, v stands for x, which is not read. */
PITH_FOR(PITH_TYPED(pith_vector_product), i, (INOUT, PITH_T, v), (FIXED, int, in_place), (IN, PITH_T, x),
         (IN, PITH_T, y))
{
    if (in_place)
        v[i] = pith_mul(v[i], y[i]);
    else
        v[i] = pith_mul(x[i], y[i]);
}

PITH_FOR(PITH_TYPED(pith_vector_raise), i, (INOUT, PITH_T, v), (VALUE, double, exponent))
{
#if PITH_T_IS(PITH_WITH_COMPLEX)
    v[i] = PITH_NARROWED(pith_complex_power(v[i].re, v[i].im, exponent));
#elif PITH_T_IS(PITH_WITH_F32)
    v[i] = powf(v[i], (float)exponent);
#else
    v[i] = pow(v[i], exponent);
#endif
}

#undef PITH_TIMES
