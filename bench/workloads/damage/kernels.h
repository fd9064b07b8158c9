#include <pith/kernel.h>

enum { BROKEN = -1 };

static inline void store_node(pith_team team, int32_t count, int32_t family, int32_t *intact, double *damage)
{
    PITH_TEAM_SINGLE(team) {
        intact[pith_league_rank(team)] = count;
        damage[pith_league_rank(team)] = 1 - (double)count / family;
    }
}

/* A team per node. Only the last node can be short. */
PITH_TEAM(damage_reduce, team, (FIXED, int, slots), (VALUE, pith_index, n), (IN, int32_t, bonds),
          (IN, int32_t, family), (OUT, int32_t, intact), (OUT, double, damage))
{
    const pith_index first = pith_league_rank(team) * slots;
    const int32_t original = family[pith_league_rank(team)];
    int32_t count = 0;
    PITH_TEAM_SUM(team, int32_t, count, j, pith_min(n - first, slots))
        count += bonds[first + j] != BROKEN;
    store_node(team, count, original, intact, damage);
}

/* A team per node, with `slots` elements of scratch. Each round folds the upper part onto the lower, and the
 * middle element of an odd width stays as it is. */
PITH_TEAM(damage_tree, team, (FIXED, int, slots), (VALUE, pith_index, n), (IN, int32_t, bonds),
          (IN, int32_t, family), (OUT, int32_t, intact), (OUT, double, damage), (SCRATCH, int32_t, counts))
{
    const pith_index first = pith_league_rank(team) * slots;
    const int32_t original = family[pith_league_rank(team)];
    const pith_index present = pith_min(n - first, slots);
    PITH_TEAM_FOR(team, j, present)
        counts[j] = bonds[first + j] != BROKEN;
    PITH_TEAM_FOR(team, j, present, slots)
        counts[j] = 0;
    pith_team_barrier(team);
    for (int width = slots; width > 1; width = (width + 1) / 2) {
        PITH_TEAM_FOR(team, j, width / 2)
            counts[j] += counts[j + (width + 1) / 2];
        pith_team_barrier(team);
    }
    store_node(team, counts[0], original, intact, damage);
}
