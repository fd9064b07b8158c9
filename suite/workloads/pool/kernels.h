#include "../tuning.h"

PITH_ALLOW_CONTRACTION;

/* Both layouts are planes of rows, whose pixels have `depth` elements: one, or every channel. A team takes
 * TILE elements of ROWS rows. A member finds the windows over a strip of them once, and goes down BAND rows
 * at a time, so that what it gathers from a row of windows serves all the rows under it. */
enum { ROWS = 64, BAND = 16, COLUMNS = PITH_ON_CPU ? TILE : 1, MAX_REACH = 64 };

typedef struct axis {
    int pixels, windows, kernel, stride, pad;
} axis;

typedef struct pooling {
    axis down, across;
    int depth;
    int exclusive;
} pooling;

PITH_FUNCTION int window_start(axis a, int window)
{
    return window * a.stride - a.pad;
}

PITH_FUNCTION int first_window(axis a, int pixel)
{
    return pith_max(pixel + a.pad - a.kernel + a.stride, 0) / a.stride;
}

PITH_FUNCTION int last_window(axis a, int pixel)
{
    return pith_min((pixel + a.pad) / a.stride, a.windows - 1);
}

/* One axis's factor of a window's weight in an average. */
PITH_FUNCTION float share(axis a, int window, bool exclusive)
{
    const int start = window_start(a, window);
    return 1 / (float)(exclusive ? pith_min(start + a.kernel, a.pixels) - pith_max(start, 0) : a.kernel);
}

/* For each element of a strip, the places in a row of dy of the windows over it, and their weights. Elements
 * under fewer than `reach` windows make up the number with weights of 0. */
typedef struct cover {
    int place[COLUMNS];
    float weight[COLUMNS];
} cover;

PITH_FUNCTION void find_covers(cover *covers, int reach, pooling g, bool maximum, int first, int count)
{
    for (int k = 0; k < count; k++) {
        const int column = (first + k) / g.depth;
        const int lowest = first_window(g.across, column);
        const int highest = last_window(g.across, column);
        PITH_UNROLL
        for (int t = 0; t < reach; t++) {
            const int window = pith_min(lowest + t, highest);
            covers[t].place[k] = window * g.depth + (first + k) % g.depth;
            covers[t].weight[k] = lowest + t > highest ? 0
                                  : maximum            ? 1
                                                       : share(g.across, window, g.exclusive);
        }
    }
}

/* The state of a strip in one band. */
typedef struct band {
    float sum[BAND][COLUMNS], x[BAND][COLUMNS];
} band;

/* The two rules add a row of windows to the band; bit r of `under` says whether row r lies under it. */
PITH_FUNCTION void add_averages(band *b, uint32_t under, const cover *covers, int reach, int count,
                                float row_share, PITH_GLOBAL const float *dy)
{
    float total[COLUMNS];
    for (int k = 0; k < count; k++)
        total[k] = covers[0].weight[k] * dy[covers[0].place[k]];
    PITH_UNROLL
    for (int t = 1; t < reach; t++)
        for (int k = 0; k < count; k++)
            total[k] += covers[t].weight[k] * dy[covers[t].place[k]];
    PITH_UNROLL
    for (int r = 0; r < BAND; r++)
        if (under >> r & 1)
            for (int k = 0; k < count; k++)
                b->sum[r][k] += row_share * total[k];
}

PITH_FUNCTION void add_maxima(band *b, uint32_t under, const cover *covers, int reach, int count,
                              PITH_GLOBAL const float *y, PITH_GLOBAL const float *dy)
{
    PITH_UNROLL
    for (int t = 0; t < reach; t++) {
        float highest[COLUMNS];
        float gradient[COLUMNS];
        for (int k = 0; k < count; k++) {
            highest[k] = y[covers[t].place[k]];
            gradient[k] = covers[t].weight[k] * dy[covers[t].place[k]];
        }
        PITH_UNROLL
        for (int r = 0; r < BAND; r++)
            if (under >> r & 1)
                for (int k = 0; k < count; k++)
                    b->sum[r][k] = b->x[r][k] == highest[k] ? b->sum[r][k] + gradient[k] : b->sum[r][k];
    }
}

/* The average reads neither x nor y. */
PITH_FUNCTION void gather(pith_team team, bool maximum, int reach, pooling g, PITH_GLOBAL const float *x,
                          PITH_GLOBAL const float *y, PITH_GLOBAL const float *dy, PITH_GLOBAL float *dx)
{
    const int length = g.across.pixels * g.depth;
    const int tiles_across = (length + TILE - 1) / TILE;
    const int tiles_down = (g.down.pixels + ROWS - 1) / ROWS;
    const pith_index plane = pith_league_rank(team) / tiles_across / tiles_down;
    const int begin = (int)(pith_league_rank(team) / tiles_across % tiles_down) * ROWS;
    const int left = (int)(pith_league_rank(team) % tiles_across) * TILE;

    PITH_TEAM_FOR(team, strip, (pith_min(TILE, length - left) + COLUMNS - 1) / COLUMNS) {
        const int first = left + (int)strip * COLUMNS;
        const int count = run_length(COLUMNS, length - first);
        cover covers[MAX_REACH];
        find_covers(covers, reach, g, maximum, first, count);

        for (int top = begin; top < pith_min(begin + ROWS, g.down.pixels); top += BAND) {
            const int rows = pith_min(BAND, g.down.pixels - top);
            const pith_index corner = (plane * g.down.pixels + top) * length + first;
            band b;
            PITH_UNROLL
            for (int r = 0; r < BAND; r++) {
                for (int k = 0; k < count; k++) {
                    b.sum[r][k] = 0;
                    if (maximum)
                        b.x[r][k] = x[corner + (pith_index)pith_min(r, rows - 1) * length + k];
                }
            }

            const int last = last_window(g.down, top + rows - 1);
            for (int p = first_window(g.down, top); p <= last; p++) {
                const int start = window_start(g.down, p) - top;
                const uint32_t under =
                    (1U << pith_min(start + g.down.kernel, BAND)) - (1U << pith_max(start, 0));
                const pith_index windows = (plane * g.down.windows + p) * g.across.windows * g.depth;
                if (maximum)
                    add_maxima(&b, under, covers, reach, count, y + windows, dy + windows);
                else
                    add_averages(&b, under, covers, reach, count, share(g.down, p, g.exclusive),
                                 dy + windows);
            }

            PITH_UNROLL
            for (int r = 0; r < BAND; r++)
                if (r < rows)
                    for (int k = 0; k < count; k++)
                        dx[corner + (pith_index)r * length + k] = b.sum[r][k];
        }
    }
}

/* `reach` is the most windows over one column. */
PITH_TEAM(pool_average, team, (FIXED, int, reach), (VALUE, pooling, g), (IN, float, dy), (OUT, float, dx))
{
    gather(team, false, reach, g, dy, dy, dy, dx);
}

PITH_TEAM(pool_maximum, team, (FIXED, int, reach), (VALUE, pooling, g), (IN, float, x), (IN, float, y),
          (IN, float, dy), (OUT, float, dx))
{
    gather(team, true, reach, g, x, y, dy, dx);
}
