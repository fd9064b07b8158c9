#include <pith/kernel.h>

/* One team, with n elements of scratch. */
PITH_TEAM(reverse_once, team, (VALUE, int, n), (INOUT, int32_t, data), (SCRATCH, int32_t, staged))
{
    PITH_TEAM_FOR(team, i, n)
        staged[i] = data[i];
    pith_team_barrier(team);
    PITH_TEAM_FOR(team, i, n)
        data[i] = staged[n - 1 - i];
}
