#include <pith/kernel.h>

enum { COLUMNS = 5, MOST_COUNTERS = 1024 };

PITH_REDUCE(sum_columns, i, (FIXED, int, n, ONE_OF(1, COLUMNS)), (SUM, double, sums, ELEMENTS(n)),
            (IN, double, x, RANK(2)))
{
    for (int k = 0; k < n; ++k)
        sums[k] += PITH_AT(x, k, i);
}

PITH_REDUCE_TEAMS(sum_columns_in_teams, team, (SUM, double, sums, ELEMENTS(COLUMNS)), (SUM, double, last),
                  (IN, double, x, RANK(2)))
{
    PITH_TEAM_SINGLE(team) {
        for (int k = 0; k < COLUMNS; ++k)
            sums[k] += PITH_AT(x, k, pith_league_rank(team));
        *last += PITH_AT(x, COLUMNS - 1, pith_league_rank(team));
    }
}

PITH_REDUCE_2D(classify, i, j, (MAX, int16_t, highest, ELEMENTS(3)), (ANY, bool, seen, ELEMENTS(3)),
               (MINLOC, pith_loc_f64, lowest, ELEMENTS(3)), (IN, double, x, RANK(2)))
{
    const double value = PITH_AT(x, i, j);
    highest[i] = (int16_t)pith_max(highest[i], (int16_t)(1000 * value));
    seen[i] = true;
    lowest[i] = pith_minloc(lowest[i], value, j);
}

PITH_REDUCE(count_residues, i, (SUM, int32_t, counts, ELEMENTS(MOST_COUNTERS)))
{
    counts[i * i % MOST_COUNTERS] += 1;
}

PITH_SCAN(rank_in_class, i, last, (SUM, int32_t, counts, ELEMENTS(3)), (OUT, int32_t, ranks))
{
    if (last)
        ranks[i] = counts[i * i % 7 % 3];
    counts[i * i % 7 % 3] += 1;
}
