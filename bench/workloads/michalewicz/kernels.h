#include "../tuning.h"

PITH_ALLOW_CONTRACTION;

/* To a team: as many as any device's scratch holds in 32 dimensions. */
enum { POINTS = 192 };

/* sin(x) sin(j x^2 / pi)^20. A CPU stops the power at 10^-30, because subnormal numbers stall it. */
static inline float michalewicz_term(float x, int j)
{
    const float s = pith_fast_sinf((float)j * (float)(1 / PITH_PI) * x * x);
    const float s2 = !PITH_ON_CPU || s * s > 1e-3F ? s * s : 1e-3F;
    const float s4 = s2 * s2;
    const float s8 = s4 * s4;
    return pith_fast_sinf(x) * (s8 * s8 * s4);
}

/* A team per tile of points, whose POINTS * dim coordinates it reads into `staged` in the order of memory. A
 * short tile is filled up with its first point, which leaves the minimum as it is. */
PITH_REDUCE_TEAMS(michalewicz_minimum, team, (MIN, float, least), (FIXED, int, dim), (VALUE, pith_index, n),
                  (IN, float, x), (SCRATCH, float, staged))
{
    const pith_index first = pith_league_rank(team) * POINTS * dim;
    if ((pith_league_rank(team) + 1) * POINTS <= n) {
        PITH_TEAM_FOR_UNROLLED(team, place, POINTS * dim)
            staged[place] = x[first + place];
    } else {
        PITH_TEAM_FOR(team, place, (pith_index)POINTS * dim)
            staged[place] = x[first + (first + place < n * dim ? place : place % dim)];
    }
    pith_team_barrier(team);

    float lowest[STRIP];
    for (int k = 0; k < STRIP; k++)
        lowest[k] = INFINITY;
    PITH_TEAM_FOR_UNROLLED(team, strip, POINTS / STRIP) {
        pith_prefetch(x + first + (pith_index)(POINTS + strip * STRIP) * dim, (pith_index)STRIP * dim);
        float f[STRIP] = {0};
        PITH_UNROLL
        for (int j = 0; j < dim; j++)
            for (int k = 0; k < STRIP; k++)
                f[k] -= michalewicz_term(staged[(strip * STRIP + k) * dim + j], j + 1);
        for (int k = 0; k < STRIP; k++)
            lowest[k] = f[k] < lowest[k] ? f[k] : lowest[k];
    }
    for (int k = 0; k < STRIP; k++)
        *least = lowest[k] < *least ? lowest[k] : *least;
}
