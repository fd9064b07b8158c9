#include "../tuning.h"

PITH_ALLOW_CONTRACTION;

/* The matrix is cut into BANDS of rows on every device, so the order of the sums never depends on threads.
 * A member has ROWS loads in flight. */
enum { BANDS = 64, ROWS = 8 };

/* What a page gives to each page that it links to. */
PITH_FOR(page_rank_share, i, (IN, float, rank), (IN, uint32_t, out_degree), (OUT, float, share))
{
    share[i] = rank[i] / (float)out_degree[i];
}

/* A team sums one band down `width` of the columns, in scratch of which each member keeps to its own. The
 * rows of `inflow` are `pitch` apart. */
PITH_TEAM(page_rank_gather, team, (VALUE, pith_index, n), (VALUE, int, width), (VALUE, pith_index, pitch),
          (IN, int32_t, links), (IN, float, share), (OUT, float, inflow), (SCRATCH, float, sums))
{
    const pith_index across = pith_league_size(team) / BANDS;
    const pith_index band = pith_league_rank(team) / across;
    const pith_index first = pith_league_rank(team) % across * width;
    const pith_index columns = pith_min(n - first, width);
    const pith_index end = n * (band + 1) / BANDS;
    PITH_TEAM_FOR(team, j, columns)
        sums[j] = 0;
    pith_index i = n * band / BANDS;
    for (; i + ROWS <= end; i += ROWS) {
        PITH_TEAM_FOR(team, j, columns) {
            float sum = sums[j];
            PITH_UNROLL
            for (int k = 0; k < ROWS; k++)
                sum += (float)links[(i + k) * n + first + j] * share[i + k];
            sums[j] = sum;
        }
    }
    for (; i < end; i++)
        PITH_TEAM_FOR(team, j, columns)
            sums[j] += (float)links[i * n + first + j] * share[i];
    PITH_TEAM_FOR(team, j, columns)
        inflow[band * pitch + first + j] = sums[j];
}

/* Joins the bands into the new ranks and shares. The pitch is a whole number of tiles. */
PITH_REDUCE_TEAMS(page_rank_update, team, (MAX, float, change), (VALUE, pith_index, n),
                  (VALUE, pith_index, pitch), (VALUE, float, damping), (IN, float, inflow),
                  (IN, uint32_t, out_degree), (INOUT, float, rank), (OUT, float, share))
{
    PITH_TEAM_FOR(team, strip, STRIPS) {
        const pith_index first = strip_start(team, strip);
        float sum[STRIP] = {0};
        PITH_UNROLL
        for (int band = 0; band < BANDS; band++)
            for (int k = 0; k < STRIP; k++)
                sum[k] += inflow[band * pitch + first + k];
        for (int k = 0; k < STRIP && first + k < n; k++) {
            const float next = (1 - damping) / (float)n + damping * sum[k];
            *change = pith_max(*change, fabsf(next - rank[first + k]));
            rank[first + k] = next;
            share[first + k] = next / (float)out_degree[first + k];
        }
    }
}
