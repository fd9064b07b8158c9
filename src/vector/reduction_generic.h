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

PITH_FUNCTION PITH_T_REAL PITH_TYPED(pith_magnitude)(PITH_T x)
{
#if PITH_T_IS(PITH_WITH_COMPLEX)
    return pith_abs(x.re) + pith_abs(x.im);
#else
    return pith_abs(x);
#endif
}

/* The result's index is where the block begins. A block of NaNs alone has a negative value. */
PITH_REDUCE_TEAMS(PITH_TYPED(pith_find_largest_block), team, (MAXLOC, pith_loc_f64, best),
                  (VALUE, pith_index, count), (IN, PITH_T, x))
{
    const pith_index begin = pith_league_rank(team) * PITH_SEARCH_BLOCK;
    const pith_index length = pith_min(count - begin, PITH_SEARCH_BLOCK), quarter = (length + 3) / 4;
    PITH_T_REAL largest;

    /* A turn takes an element from each quarter, so that it costs little beside its loads. They may overlap.
     */
    PITH_TEAM_REDUCE(team, MAX, PITH_T_REAL, largest, i, begin, begin + quarter) {
        for (int k = 0; k < 4; ++k) {
            const PITH_T_REAL magnitude =
                PITH_TYPED(pith_magnitude)(x[i + pith_min(k * quarter, length - quarter)]);
            largest = magnitude > largest ? magnitude : largest;
        }
    }
    *best = pith_maxloc(*best, (double)largest, begin);
}

/* For a league of one. */
PITH_REDUCE_TEAMS(PITH_TYPED(pith_search_block), team, (CUSTOM, pith_loc_f64, best),
                  (IN, pith_loc_f64, block), (VALUE, pith_index, count), (IN, PITH_T, x))
{
    const PITH_T_REAL largest = (PITH_T_REAL)block->value;
    const pith_index begin = pith_max(block->index, 0), end = pith_min(begin + PITH_SEARCH_BLOCK, count);
    pith_index first;
    PITH_TEAM_REDUCE(team, MIN, pith_index, first, i, begin, end)
        first = pith_min(first, PITH_TYPED(pith_magnitude)(x[i]) == largest ? i : end);
    const pith_loc_f64 found = {block->value, first};
    if (first < end)
        *best = pith_loc_f64_join(*best, found);
}

PITH_REDUCE(PITH_TYPED(pith_find_largest), i, (CUSTOM, pith_loc_f64, best), (IN, PITH_T, x))
{
    const pith_loc_f64 here = {PITH_TYPED(pith_magnitude)(x[i]), i};
    *best = pith_loc_f64_join(*best, here);
}

#undef PITH_FMA
