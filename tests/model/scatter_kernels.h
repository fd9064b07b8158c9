#ifndef PITH_TESTS_SCATTER_KERNELS_H
#define PITH_TESTS_SCATTER_KERNELS_H

#include <pith/kernel.h>

PITH_FOR(deposit_f64, k, (IN, int32_t, places), (IN, double, terms), (SCATTER, double, sums))
{
    sums[places[k]] += terms[k];
}

PITH_FOR(deposit_f32, k, (IN, int32_t, places), (IN, double, terms), (SCATTER, float, sums))
{
    sums[places[k]] += (float)terms[k];
}

typedef struct {
    double along[2], twist;
} load;

PITH_VIEWS(structure, (SCATTER, load, loads), (SCATTER, float, visits, RANK(2)), (SCATTER, double, unused));

static inline void push(load *on, load *off, double force)
{
    for (int d = 0; d < 2; ++d) {
        on->along[d] += force * (d + 1);
        off->along[d] -= force * (d + 1);
    }
}

/* Bar k joins the nodes k and k + 1 of a ring of four. */
PITH_REDUCE_TEAMS(load_bars, team, (VIEWS, structure, s), (SUM, int, bars))
{
    PITH_TEAM_FOR(team, j, 100) {
        const pith_index k = pith_league_rank(team) % 4;
        push(&s.loads[k], &s.loads[(k + 1) % 4], (double)k);
        (j % 2 ? &s.loads[0].twist : &s.loads[1].twist)[0]++;
        PITH_AT(s.visits, k, j % 2) += 0.5F;
        *bars += 1;
    }
}

#endif
