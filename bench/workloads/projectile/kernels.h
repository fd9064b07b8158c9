#include "../tuning.h"

PITH_ALLOW_CONTRACTION;

enum { ANGLE, SPEED, RANGE, TIME, HEIGHT, COLUMNS };

/* A team per tile of shots. Their records gather in `staged`, so that whole lines of `flight` are written. */
PITH_TEAM(projectile_flights, team, (VALUE, pith_index, n), (IN, float, launch), (OUT, float, flight),
          (SCRATCH, float, staged))
{
    const float per_g = 1 / 9.81F;
    const pith_index first = strip_start(team, 0);
    const pith_index strip_floats = (pith_index)STRIP * COLUMNS;
    const bool whole = first + TILE <= n;
    PITH_TEAM_FOR_UNROLLED(team, strip, STRIPS) {
        pith_prefetch(launch + strip_start(team, strip + STRIPS) * COLUMNS, strip_floats);
        float shot[COLUMNS][STRIP];
        for (int k = 0; k < STRIP; k++) {
            const pith_index record = pith_min(strip_start(team, strip) + k, n - 1) * COLUMNS;
            shot[ANGLE][k] = launch[record + ANGLE];
            shot[SPEED][k] = launch[record + SPEED];
        }
        for (int k = 0; k < STRIP; k++) {
            const float half_turns = shot[ANGLE][k] * (1.0F / 180);
            const float upward = shot[SPEED][k] * pith_sinpif(half_turns);
            const float forward = shot[SPEED][k] * pith_cospif(half_turns);
            shot[TIME][k] = fabsf(upward) * (2 * per_g);
            shot[RANGE][k] = fabsf(forward) * shot[TIME][k];
            shot[HEIGHT][k] = upward * upward * (per_g / 2);
        }
        for (int k = 0; k < STRIP; k++) {
            PITH_UNROLL
            for (int column = 0; column < COLUMNS; column++)
                staged[(strip * STRIP + k) * COLUMNS + column] = shot[column][k];
        }
        if (PITH_ON_CPU && whole)
            pith_vector_stream(team, flight + strip_start(team, strip) * COLUMNS,
                               staged + strip * strip_floats, strip_floats);
    }
    if (PITH_ON_CPU && whole)
        return;
    pith_team_barrier(team);

    if (whole) {
        PITH_TEAM_FOR_UNROLLED(team, j, TILE * COLUMNS)
            flight[first * COLUMNS + j] = staged[j];
    } else {
        PITH_TEAM_FOR(team, j, (n - first) * COLUMNS)
            flight[first * COLUMNS + j] = staged[j];
    }
}
