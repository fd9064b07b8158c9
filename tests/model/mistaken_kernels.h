/* Kernels with the mistakes that the check device is there to find. Each depends on data, so that neither the
 * build step nor the launch can see it. */
#include <pith/kernel.h>

enum { ELEMENT_LINE = __LINE__ + 3 };
static inline float element_of(const float *row, pith_index at)
{
    return row[at];
}

PITH_REDUCE(gather, i, (SUM, double, sum), (IN, int32_t, places), (IN, float, x))
{
    const float *second = x + 1;
    *sum += element_of(second, places[i] - 1);
}

enum { DEPOSIT_LINE = __LINE__ + 3 };
PITH_FOR(deposit, i, (IN, int32_t, places), (INOUT, float, x))
{
    x[places[i]] += 1;
}

PITH_FOR(deposit_atomically, i, (VALUE, pith_index, careless), (IN, int32_t, places), (INOUT, float, x))
{
    if (i == careless)
        x[places[i]] = 0;
    else
        pith_atomic_add(&x[places[i]], 1);
}

PITH_FOR(store_at, i, (VALUE, float, slope), (IN, int32_t, places), (INOUT, float, x))
{
    x[places[i]] = 1 + slope * (float)i;
}

PITH_FOR(pull, i, (IN, int32_t, places), (IN, float, from, RANK(1), ALIASED),
         (OUT, float, to, RANK(1), ALIASED))
{
    PITH_AT(to, i) = PITH_AT(from, places[i]) + 1;
}

PITH_FOR(change_one_part, i, (IN, int32_t, places), (INOUT, pith_cf32, z))
{
    *(i % 2 ? &z[places[i]].im : &z[places[i]].re) += 1;
}

enum { INDEXING_LINE = __LINE__ + 3 };
PITH_FOR_2D(index_both, i, j, (IN, int32_t, places), (INOUT, float, a, RANK(2)))
{
    PITH_AT(a, i, places[j]) += 1;
}

PITH_FOR_4D(forget_an_index, i, j, k, l, (IN, int32_t, places), (INOUT, float, a, RANK(3)))
{
    PITH_AT(a, places[i + j], k, l) += 1;
}

PITH_REDUCE(count_in_bins, i, (SUM, int32_t, bins, ELEMENTS(4)), (IN, int32_t, places))
{
    bins[places[i]] += 1;
}

PITH_SCAN(scatter_totals, i, last, (SUM, int32_t, total), (IN, int32_t, places), (OUT, int32_t, y))
{
    *total += 1;
    if (last)
        y[places[i]] = *total;
}

PITH_FOR(change_input, i, (IN, float, x, RANK(1)))
{
    *(float *)(uintptr_t)&PITH_AT(x, i) += 1;
}

PITH_TEAM(flip, team, (VALUE, bool, with_barrier), (VALUE, pith_index, n), (IN, int32_t, places),
          (INOUT, float, x), (SCRATCH, float, staged))
{
    PITH_TEAM_FOR(team, j, n)
        staged[places[j]] = x[j];
    if (with_barrier)
        pith_team_barrier(team);
    PITH_TEAM_FOR(team, j, n)
        x[j] = staged[n - 1 - j];
}

PITH_TEAM(diverge, team, (VALUE, int, absent), (VALUE, int, speaker))
{
    int value = 0;
    if (pith_team_rank(team) != absent)
        PITH_TEAM_BROADCAST(team, int, value, speaker);
}

PITH_TEAM(count_members, team, (INOUT, int32_t, x))
{
    x[pith_team_rank(team)] += 1;
    pith_team_barrier(team);
}
