static inline PITH_T PITH_TYPED(pith_narrowed)(pith_cf64 z)
{
#if PITH_T_IS(PITH_WITH_COMPLEX)
    return PITH_TYPED(pith_make)((PITH_T_REAL)z.re, (PITH_T_REAL)z.im);
#else
    return (PITH_T)z.re;
#endif
}

/* The sum of the sizes of the parts, which is within a factor of 1.42 of the modulus. */
static inline double PITH_TYPED(pith_magnitude)(PITH_T x)
{
    return fabs((double)pith_real(x)) + fabs((double)pith_imag(x));
}
