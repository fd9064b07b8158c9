#include <pith/kernel.h>

/* A team per row: reverses it and subtracts its mean. */
PITH_TEAM(center_and_flip, team, (VALUE, pith_index, cols), (INOUT, float, a), (SCRATCH, float, staged))
{
    float *row = a + pith_league_rank(team) * cols;
    float sum;
    PITH_TEAM_SUM(team, float, sum, j, cols) {
        staged[j] = row[j];
        sum += row[j];
    }
    pith_team_barrier(team);
    PITH_TEAM_FOR(team, j, cols)
        row[j] = staged[cols - 1 - j] - sum / (float)cols;
}

/* A member per row and a lane per column, reduced over the whole league: the largest sum of a row's
 * magnitudes. */
PITH_REDUCE_TEAMS(infinity_norm, team, (MAX, float, norm), (IN, float, a, RANK(2)))
{
    const pith_index i = pith_league_rank(team) * pith_team_size(team) + pith_team_rank(team);
    float sum;
    PITH_VECTOR_SUM(team, float, sum, j, i < PITH_EXTENT(a, 0) ? PITH_EXTENT(a, 1) : 0)
        sum += fabsf(PITH_AT(a, i, j));
    *norm = pith_max(*norm, sum);
}
