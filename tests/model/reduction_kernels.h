#include <pith/kernel.h>

PITH_REDUCE(dot, i, (SUM, double, sum), (IN, double, x), (IN, double, y))
{
    *sum += x[i] * y[i];
}

PITH_REDUCE_2D(sum_2d, i, j, (SUM, double, sum), (IN, double, x, RANK(2)))
{
    *sum += PITH_AT(x, i + 3, j - 4);
}

PITH_REDUCE_3D(sum_3d, i, j, k, (SUM, double, sum), (IN, double, x, RANK(3)))
{
    *sum += PITH_AT(x, i, j, k);
}

PITH_REDUCE_TEAMS(sum_teams, team, (SUM, double, sum), (SUM, int64_t, members), (IN, double, x))
{
    PITH_TEAM_SINGLE(team)
        *sum += x[pith_league_rank(team)];
    *members += 1;
}

/* Division and square root are correctly rounded, and the last product is not fused with the sum. */
PITH_REDUCE(strict_float, i, (SUM, float, sum), (IN, double, x))
{
    const float a = (float)x[i];
    *sum += sqrtf(fabsf(a)) / (a + 3) * a;
}

PITH_REDUCE(count_indices, i, (SUM, int64_t, count))
{
    *count += 1;
}

PITH_REDUCE(extremes, i, (VALUE, pith_index, begin), (IN, double, x), (MIN, double, least),
            (MAX, float, most), (MINLOC, pith_loc_f64, lowest), (MAXLOC, pith_loc_f32, highest))
{
    *least = pith_min(*least, x[i - begin]);
    *most = pith_max(*most, (float)x[i - begin]);
    *lowest = pith_minloc(*lowest, x[i - begin], i);
    *highest = pith_maxloc(*highest, (float)x[i - begin], i);
}

PITH_REDUCE(integers, i, (IN, int32_t, x), (ALL, bool, all_odd), (ANY, int, any_negative),
            (BIT_AND, uint8_t, common), (BIT_OR, int64_t, some), (MIN, int16_t, least), (MAX, uint32_t, most),
            (PRODUCT, uint64_t, product), (MAXLOC, pith_loc_i32, highest))
{
    *all_odd = *all_odd && x[i] % 2 != 0;
    *any_negative = *any_negative || x[i] < 0;
    *common &= (uint8_t)x[i];
    *some |= x[i];
    *least = (int16_t)pith_min(*least, x[i]);
    *most = pith_max(*most, (uint32_t)x[i]);
    *product *= (uint64_t)x[i];
    *highest = pith_maxloc(*highest, x[i], i);
}

PITH_REDUCE(complex_numbers, i, (SUM, pith_cf64, sum), (PRODUCT, pith_cf32, product))
{
    *sum = pith_add(*sum, pith_make_cf64((double)i, -2));
    *product = pith_mul(*product, pith_make_cf32(0, 1));
}

enum { BINS = 37 };

typedef struct {
    uint8_t seen;
    int32_t bins[BINS];
} histogram;

PITH_FUNCTION histogram histogram_identity(void)
{
    histogram empty = {0, {0}};
    return empty;
}

PITH_FUNCTION histogram histogram_join(histogram a, histogram b)
{
    a.seen |= b.seen;
    for (int k = 0; k < BINS; ++k)
        a.bins[k] += b.bins[k];
    return a;
}

PITH_REDUCE(tally, i, (CUSTOM, histogram, counts))
{
    counts->seen = 1;
    counts->bins[i % BINS] += 1;
}

/* Threads exchange the two as words. */
PITH_REDUCE(two_counts, i, (SUM, double, ones), (SUM, double, twos))
{
    *ones += 1;
    *twos += 2;
}
