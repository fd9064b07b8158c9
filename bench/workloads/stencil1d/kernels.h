#include "../tuning.h"

/* A member sums RUN neighbouring outputs at once. On a CPU they fill a few vectors. On a GPU they share
 * their loads, and an odd number keeps the members of a warp in different banks of scratch. */
enum { MEMBERS = 256, OUTPUTS = 7 * MEMBERS, RUN = PITH_ON_CPU ? 64 : 7 };

/* A team per tile of OUTPUTS. `window` holds OUTPUTS + 2 * radius elements and `sums` holds OUTPUTS. */
PITH_TEAM(stencil1d_tiles, team, (FIXED, int, radius), (VALUE, pith_index, n), (IN, int32_t, x),
          (OUT, int32_t, y), (SCRATCH, int32_t, window), (SCRATCH, int32_t, sums))
{
    const pith_index first = pith_league_rank(team) * OUTPUTS;
    const pith_index origin = first - radius;
    const bool whole = first + OUTPUTS <= n;
    if (whole && origin >= 0) {
        PITH_TEAM_FOR_UNROLLED(team, j, OUTPUTS + 2 * radius)
            window[j] = x[origin + j];
    } else {
        PITH_TEAM_FOR(team, j, OUTPUTS + 2 * radius)
            window[j] = origin + j >= 0 && origin + j < n + radius ? x[origin + j] : 0;
    }
    pith_team_barrier(team);

    PITH_TEAM_FOR(team, run, OUTPUTS / RUN) {
        pith_prefetch(x + first + OUTPUTS + radius + run * RUN, RUN);
        int32_t sum[RUN];
        PITH_UNROLL
        for (int k = 0; k < RUN; k++)
            sum[k] = window[run * RUN + k];
        PITH_UNROLL
        for (int offset = 1; offset <= 2 * radius; offset++) {
            PITH_UNROLL
            for (int k = 0; k < RUN; k++)
                sum[k] += window[run * RUN + offset + k];
        }
        PITH_UNROLL
        for (int k = 0; k < RUN; k++)
            sums[run * RUN + k] = sum[k];
        if (PITH_ON_CPU && whole)
            pith_vector_stream(team, y + first + run * RUN, sums + run * RUN, RUN);
    }
    if (PITH_ON_CPU && whole)
        return;
    pith_team_barrier(team);

    /* Short runs reach y through scratch, so that neighbouring members write neighbouring elements. */
    const int count = whole ? OUTPUTS : (int)(n - first);
    PITH_TEAM_FOR_UNROLLED(team, j, OUTPUTS)
        if (j < count)
            y[first + j] = sums[j];
}
