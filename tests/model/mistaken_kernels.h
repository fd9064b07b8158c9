/* Kernels with the mistakes that the check device is there to find. */
#include <pith/kernel.h>

PITH_FOR(write_at, i, (VALUE, pith_index, offset), (INOUT, float, x))
{
    x[i + offset] += 1;
}

PITH_REDUCE(read_at, i, (SUM, double, sum), (VALUE, pith_index, offset), (IN, double, x))
{
    *sum += x[i + offset];
}

enum { INDEXING_LINE = __LINE__ + 3 };
PITH_FOR_2D(index_both, i, j, (OUT, float, a, RANK(2)))
{
    PITH_AT(a, i, j) = 1;
}

PITH_FOR(change_input, i, (IN, float, x, RANK(1)))
{
    *(PITH_GLOBAL float *)&PITH_AT(x, i) += 1;
}

PITH_FOR(rely_on_order, i, (VALUE, pith_index, back), (INOUT, int32_t, x))
{
    x[i] = x[i - back] + 1;
}

PITH_FOR(count_in_bins, i, (VALUE, pith_index, bins), (VALUE, bool, only_mark), (INOUT, int32_t, counts))
{
    counts[2 + i % bins] = only_mark ? 1 : counts[2 + i % bins] + 1;
}

PITH_REDUCE_2D(push_neighbour, i, j, (SUM, int32_t, pushes), (INOUT, double, force, RANK(2)))
{
    PITH_AT(force, i, j) += 1;
    PITH_AT(force, i, j + 1) -= 1;
    *pushes += 1;
}

PITH_TEAM(flip, team, (VALUE, bool, with_barrier), (VALUE, pith_index, n), (INOUT, float, x),
          (SCRATCH, float, staged))
{
    PITH_TEAM_FOR(team, j, n)
        staged[j] = x[j];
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

PITH_TEAM(forget_the_lanes, team, (INOUT, int32_t, x))
{
    x[pith_team_rank(team)] += 1;
}
