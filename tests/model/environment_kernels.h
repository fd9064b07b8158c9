#include <pith/kernel.h>

/* Each result shows one thing that an environment can change: the rounding, a flush, or a trap. */
PITH_FOR(sensitive, i, (IN, double, x), (OUT, double, third), (OUT, double, tiny), (OUT, double, infinite))
{
    third[i] = x[i] / 3;
    tiny[i] = x[i] * 0x1p-1000 * 0x1p-40 / 2;
    infinite[i] = x[i] / (x[i] - 1);
}

PITH_REDUCE(sum_of_thirds, i, (SUM, double, sum), (IN, double, x))
{
    *sum += x[i] / 3;
}

/* No compiler can do without the array. The result is `seed` and the sum of 0 to count - 1. */
#define TABLE_FUNCTION(name, count)                    \
    PITH_FUNCTION int64_t name(int64_t seed, int step) \
    {                                                  \
        int32_t table[count];                          \
        for (int k = 0; k < (count); ++k)              \
            table[k * step % (count)] = k;             \
        for (int k = 0; k < (count); ++k)              \
            seed += table[k];                          \
        return seed;                                   \
    }

/* 32 KiB; and on a CPU 16 MiB, which is more than any thread's stack. */
enum { LARGE = 1 << 13, HUGE_ON_CPU = PITH_ON_CPU ? 1 << 22 : 1 << 6 };
TABLE_FUNCTION(large_table, LARGE)
TABLE_FUNCTION(huge_table, HUGE_ON_CPU)

PITH_FOR(large_range, i, (VALUE, int, step), (OUT, int64_t, z))
{
    z[i] = large_table(i, step);
}

PITH_REDUCE(large_reduction, i, (SUM, int64_t, sum), (VALUE, int, step))
{
    *sum += large_table(0, step);
}

PITH_FOR(huge_range, i, (VALUE, int, step), (OUT, int64_t, z))
{
    z[i] = huge_table(i, step);
}

PITH_TEAM(huge_league, team, (VALUE, int, step), (OUT, int64_t, z))
{
    const int64_t total = huge_table(pith_league_rank(team), step);
    pith_team_barrier(team);
    PITH_TEAM_SINGLE(team)
        z[pith_league_rank(team)] = total;
}
