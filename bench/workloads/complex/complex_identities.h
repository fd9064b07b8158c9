/* The kernel for one complex type; kernels.h instantiates it. */

#if PITH_T_IS(PITH_WITH_CF32)
#define ROOT sqrtf
#define TINY FLT_MIN
#else
#define ROOT sqrt
#define TINY DBL_MIN
#endif

static inline PITH_T_REAL PITH_TYPED(modulus)(PITH_T z)
{
    const PITH_T_REAL re = pith_abs(z.re);
    const PITH_T_REAL im = pith_abs(z.im);
    const PITH_T_REAL large = re > im ? re : im;
    const PITH_T_REAL ratio = (re > im ? im : re) / (large + TINY); /* not 0 / 0 */
    return large * ROOT(1 + ratio * ratio);
}

/* Scaling both operands first keeps the divisor's square from overflowing or vanishing. */
static inline PITH_T PITH_TYPED(quotient)(PITH_T x, PITH_T y)
{
    const PITH_T_REAL scale = 1 / (pith_abs(y.re) + pith_abs(y.im));
    x = pith_scale(x, scale);
    y = pith_scale(y, scale);
    return pith_scale(pith_mul(x, pith_conj(y)), 1 / (y.re * y.re + y.im * y.im));
}

/* Returns how many of the identities hold, and sets *witness. */
static inline int32_t PITH_TYPED(count_identities)(PITH_T z, PITH_T w, PITH_T_REAL *witness)
{
    const PITH_T z_star = pith_conj(z);
    const PITH_T w_star = pith_conj(w);
    const PITH_T sum = pith_add(z, w);
    const PITH_T difference = pith_sub(z, w);
    const PITH_T sum_star = pith_add(z_star, w_star);
    const PITH_T difference_star = pith_sub(z_star, w_star);
    const PITH_T_REAL abs_sum = PITH_TYPED(modulus)(sum);
    const PITH_T_REAL abs_difference = PITH_TYPED(modulus)(difference);
    const PITH_T_REAL sides[5][2] = {
        {PITH_TYPED(modulus)(pith_mul(z, w)), PITH_TYPED(modulus)(z) * PITH_TYPED(modulus)(w)},
        {abs_sum * abs_sum, pith_mul(sum, sum_star).re},
        {abs_difference * abs_difference, pith_mul(difference, difference_star).re},
        {pith_mul(z, w_star).re + pith_mul(w, z_star).re, 2 * (z.re * w.re + z.im * w.im)},
        {PITH_TYPED(modulus)(PITH_TYPED(quotient)(z_star, w)),
         PITH_TYPED(modulus)(PITH_TYPED(quotient)(z_star, w_star))},
    };
    int32_t count = 0;
    *witness = 0;
    for (int k = 0; k < 5; k++) {
        const PITH_T_REAL left = sides[k][0];
        count += pith_abs(left - sides[k][1]) < (PITH_T_REAL)1e-3 * pith_max((PITH_T_REAL)1, pith_abs(left));
        *witness += (PITH_T_REAL)(k + 1) * left;
    }
    return count;
}

static inline PITH_T PITH_TYPED(next_number)(uint64_t *state)
{
    const PITH_T_REAL re = (PITH_T_REAL)next_uniform(state);
    return (PITH_T){re, (PITH_T_REAL)next_uniform(state)};
}

PITH_FOR(PITH_TYPED(complex_identities), i, (FIXED, int, bits), (VALUE, uint64_t, seed),
         (OUT, uint8_t, passed), (OUT, PITH_T_REAL, witness))
{
    uint64_t state = jump_ahead(seed, (uint32_t)i, bits);
    const PITH_T z = PITH_TYPED(next_number)(&state);
    const PITH_T w = PITH_TYPED(next_number)(&state);
    PITH_T_REAL sum;
    passed[i] = (uint8_t)PITH_TYPED(count_identities)(z, w, &sum);
    witness[i] = sum;
}

#undef ROOT
#undef TINY
