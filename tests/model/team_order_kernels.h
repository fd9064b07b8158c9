#include <pith/kernel.h>

/* Team t takes x[1] to x[lengths[t]]. `results` has a row of sums, and one of scans' totals. */
PITH_TEAM(among_members, team, (IN, int64_t, lengths), (IN, float, x), (OUT, float, results, RANK(2)),
          (OUT, float, prefixes, RANK(2)))
{
    const pith_index t = pith_league_rank(team);
    float sum, total;
    PITH_TEAM_SUM(team, float, sum, j, 1, lengths[t] + 1)
        sum += x[j];
    PITH_TEAM_SCAN(team, SUM, float, total, last, j, 1, lengths[t] + 1) {
        if (last && pith_vector_rank(team) == 0)
            PITH_AT(prefixes, t, j - 1) = total;
        total += x[j];
    }
    if (pith_team_rank(team) == pith_team_size(team) - 1 && pith_vector_rank(team) == 0) {
        PITH_AT(results, 0, t) = sum;
        PITH_AT(results, 1, t) = total;
    }
}

PITH_TEAM(among_lanes, team, (IN, int64_t, lengths), (IN, float, x), (OUT, float, results, RANK(2)),
          (OUT, float, prefixes, RANK(2)))
{
    PITH_TEAM_FOR(team, t, pith_league_rank(team), pith_league_rank(team) + 1) {
        float sum, total;
        PITH_VECTOR_SUM(team, float, sum, j, 1, lengths[t] + 1)
            sum += x[j];
        PITH_VECTOR_SCAN(team, SUM, float, total, last, j, 1, lengths[t] + 1) {
            if (last)
                PITH_AT(prefixes, t, j - 1) = total;
            total += x[j];
        }
        if (pith_vector_rank(team) == pith_vector_length(team) - 1) {
            PITH_AT(results, 0, t) = sum;
            PITH_AT(results, 1, t) = total;
        }
    }
}

static inline void add_row(pith_team team, pith_index length, const float *x, float *sum)
{
    PITH_TEAM_FOR(team, j, length)
        *sum += x[j + 1];
}

/* The same terms reach the league's reducers through a helper, and as an array's second element. */
PITH_REDUCE_TEAMS(over_league, team, (SUM, float, sum), (SUM, float, both, ELEMENTS(2)),
                  (IN, int64_t, lengths), (IN, float, x))
{
    const pith_index length = lengths[pith_league_rank(team)];
    add_row(team, length, x, sum);
    PITH_TEAM_FOR(team, j, length) {
        both[0] += 1;
        both[1] += x[j + 1];
    }
}

/* A reduction here would wait for members that have left. */
PITH_REDUCE_TEAMS(with_parting_members, team, (SUM, float, sum))
{
    const int next = pith_team_rank(team) + 1;
    if (next > 1)
        return;
    PITH_TEAM_FOR(team, j, 1)
        *sum += 2;
}

static inline void find_bounds(const int64_t *lengths, pith_index t, pith_index *bounds)
{
    bounds[0] = 1;
    bounds[1] = 1 + lengths[t];
}

/* The build step does not follow a private array through a pointer, so it cannot show that the members stay
 * together. */
PITH_REDUCE_TEAMS(decided_in_private, team, (SUM, float, sum), (IN, int64_t, lengths), (IN, float, x))
{
    pith_index bounds[2];
    find_bounds(lengths, pith_league_rank(team), bounds);
    PITH_TEAM_FOR(team, j, bounds[0], bounds[1])
        *sum += x[j];
}
