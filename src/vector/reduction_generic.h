/* The reductions of one type. */

#if PITH_T_IS(PITH_WITH_F32 | PITH_WITH_CF32)
#define PITH_FMA fmaf
#else
#define PITH_FMA fma
#endif

/* `sign` multiplies the imaginary parts of x: -1 conjugates. */
PITH_REDUCE(PITH_TYPED(pith_sum_products), i, (SUM, PITH_T, sum), (VALUE, float, sign), (IN, PITH_T, x),
            (IN, PITH_T, y))
{
#if PITH_T_IS(PITH_WITH_COMPLEX)
    const PITH_T a = x[i], b = y[i];
    const PITH_T_REAL im = sign * a.im;
    sum->re = PITH_FMA(-im, b.im, PITH_FMA(a.re, b.re, sum->re));
    sum->im = PITH_FMA(im, b.re, PITH_FMA(a.re, b.im, sum->im));
#else
    *sum = PITH_FMA(x[i], y[i], *sum);
#endif
}

PITH_REDUCE(PITH_TYPED(pith_sum_elements), i, (SUM, PITH_T, sum), (IN, PITH_T, x))
{
    *sum = pith_add(*sum, x[i]);
}

#if PITH_T_IS(PITH_WITH_REALS)
PITH_REDUCE(PITH_TYPED(pith_sum_magnitudes), i, (SUM, PITH_T, sum), (IN, PITH_T, x))
{
    *sum += pith_abs(x[i]);
}
#endif

static inline PITH_T_REAL PITH_TYPED(pith_magnitude)(PITH_T x)
{
#if PITH_T_IS(PITH_WITH_COMPLEX)
    return pith_abs(x.re) + pith_abs(x.im);
#else
    return pith_abs(x);
#endif
}

/* Of `length` elements; negative if all are NaN. */
static inline PITH_T_REAL PITH_TYPED(pith_largest_magnitude)(pith_team team, const PITH_T *x,
                                                             pith_index length)
{
    /* A turn takes an element from each quarter, which may overlap, so it costs little beside its loads. */
    const pith_index quarter = (length + 3) / 4;
    PITH_T_REAL largest;
    PITH_TEAM_REDUCE(team, MAX, PITH_T_REAL, largest, i, 0, quarter) {
        for (int k = 0; k < 4; ++k) {
            const PITH_T_REAL magnitude =
                PITH_TYPED(pith_magnitude)(x[i + pith_min(k * quarter, length - quarter)]);
            largest = magnitude > largest ? magnitude : largest;
        }
    }
    return largest;
}

PITH_REDUCE_TEAMS(PITH_TYPED(pith_search_spans), team, (CUSTOM, pith_loc_f64, best),
                  (VALUE, pith_index, count), (VALUE, pith_index, span), (IN, PITH_T, x))
{
    const pith_index begin = pith_league_rank(team) * span, end = pith_min(begin + span, count);
    PITH_T_REAL largest = -1;
    pith_index best_block = begin;
    for (pith_index block = begin; block < end; block += PITH_SEARCH_BLOCK) {
        const PITH_T_REAL here =
            PITH_TYPED(pith_largest_magnitude)(team, x + block, pith_min(end - block, PITH_SEARCH_BLOCK));
        best_block = here > largest ? block : best_block;
        largest = here > largest ? here : largest;
    }
    pith_index first;
    PITH_TEAM_REDUCE(team, MIN, pith_index, first, i, best_block,
                     pith_min(best_block + PITH_SEARCH_BLOCK, end))
        first = pith_min(first, PITH_TYPED(pith_magnitude)(x[i]) == largest ? i : end);
    const pith_loc_f64 found = {largest, first};
    if (first < end)
        *best = pith_loc_f64_join(*best, found);
}

PITH_REDUCE(PITH_TYPED(pith_find_largest), i, (CUSTOM, pith_loc_f64, best), (IN, PITH_T, x))
{
    const pith_loc_f64 here = {PITH_TYPED(pith_magnitude)(x[i]), i};
    *best = pith_loc_f64_join(*best, here);
}

#undef PITH_FMA
