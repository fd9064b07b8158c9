/* The kernel for one complex type; kernels.h instantiates it. */

/* The check leaves room for the few ulp that the fast forms cost in single precision. */
#if PITH_T_IS(PITH_WITH_CF32)
#define RATIO pith_fast_divf
#define ROOT pith_fast_sqrtf
#define TINY FLT_MIN
#else
#define RATIO pith_div
#define ROOT sqrt
#define TINY DBL_MIN
#endif

static inline PITH_T_REAL PITH_TYPED(modulus)(PITH_T z)
{
    const PITH_T_REAL re = pith_abs(z.re);
    const PITH_T_REAL im = pith_abs(z.im);
    const PITH_T_REAL large = re > im ? re : im;
    const PITH_T_REAL ratio = RATIO(re > im ? im : re, large + TINY); /* not 0 / 0 */
    return large * ROOT(1 + ratio * ratio);
}

/* Scaling both operands first keeps the divisor's square from overflowing or vanishing. */
static inline PITH_T PITH_TYPED(quotient)(PITH_T x, PITH_T y)
{
    const PITH_T_REAL scale = RATIO((PITH_T_REAL)1, pith_abs(y.re) + pith_abs(y.im));
    x = pith_scale(x, scale);
    y = pith_scale(y, scale);
    return pith_scale(pith_mul(x, pith_conj(y)), RATIO((PITH_T_REAL)1, y.re * y.re + y.im * y.im));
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
    PITH_UNROLL
    for (int k = 0; k < 5; k++) {
        const PITH_T_REAL left = sides[k][0];
        count += pith_abs(left - sides[k][1]) < (PITH_T_REAL)1e-3 * pith_max((PITH_T_REAL)1, pith_abs(left));
        *witness += (PITH_T_REAL)(k + 1) * left;
    }
    return count;
}

PITH_TEAM(PITH_TYPED(complex_identities), team, (FIXED, int, bits), (VALUE, pith_index, n),
          (VALUE, uint64_t, seed), (OUT, uint8_t, passed), (OUT, PITH_T_REAL, witness))
{
    PITH_TEAM_FOR_UNROLLED(team, strip, STRIPS) {
        const pith_index first = strip_start(team, strip);
        uint64_t state[STRIP];
        jump_ahead(seed, first, bits, state);

        PITH_T_REAL u[4][STRIP];
        for (int k = 0; k < STRIP; k++) {
            PITH_UNROLL
            for (int part = 0; part < 4; part++)
                u[part][k] = (PITH_T_REAL)next_uniform(&state[k]);
        }
        int32_t counts[STRIP];
        PITH_T_REAL sums[STRIP];
        for (int k = 0; k < STRIP; k++) {
            const PITH_T z = {u[0][k], u[1][k]};
            const PITH_T w = {u[2][k], u[3][k]};
            counts[k] = PITH_TYPED(count_identities)(z, w, &sums[k]);
        }
        for (int k = 0; k < STRIP; k++) {
            if (first + k < n) {
                passed[first + k] = (uint8_t)counts[k];
                witness[first + k] = sums[k];
            }
        }
    }
}

#undef RATIO
#undef ROOT
#undef TINY
