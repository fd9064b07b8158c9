#include "../tuning.h"

/* For speed, a team takes TILE elements of some rows. A member finds the windows over a strip of them once,
 * and what it gathers from a row of windows serves all the rows under it. */
enum { TILE = 256, COLUMNS = PITH_ON_CPU ? TILE : 1 };

/* The items of a strip with room for `room`, when `left` remain. A GPU knows it when it compiles. */
static inline int run_length(int room, int left)
{
    return room == 1 || left > room ? room : left;
}

/* For each element of a strip, the places in a row of dy of the windows over it, and their weights. Elements
 * under fewer than `reach` windows make up the number with weights of 0. */
typedef struct cover {
    int place[COLUMNS];
    float weight[COLUMNS];
} cover;

static inline void find_covers(cover *covers, int reach, pooling g, bool maximum, int first, int count)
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

/* A strip, and its plane of each array. The average reads neither x nor y. */
typedef struct strip {
    const float *x, *y, *dy;
    float *dx;
    int count, length; /* its elements, and those of a whole row */
    int reach;         /* the most windows over one of them */
} strip;

/* What row p of the windows gives each element in an average. */
static inline void gather_averages(strip s, pooling g, const cover *covers, int p, float total[COLUMNS])
{
    const float *dy = s.dy + (pith_index)p * g.across.windows * g.depth;
    for (int k = 0; k < s.count; k++)
        total[k] = covers[s.reach - 1].weight[k] * dy[covers[s.reach - 1].place[k]];
    PITH_UNROLL
    for (int t = s.reach - 2; t >= 0; t--)
        for (int k = 0; k < s.count; k++)
            total[k] += covers[t].weight[k] * dy[covers[t].place[k]];
}

/* One window of row p for each element: its maximum, and what an element equal to that gets. */
static inline void gather_maxima(strip s, pooling g, const cover *over, int p, float highest[COLUMNS],
                                 float gradient[COLUMNS])
{
    const pith_index row = (pith_index)p * g.across.windows * g.depth;
    for (int k = 0; k < s.count; k++) {
        highest[k] = (s.y + row)[over->place[k]];
        gradient[k] = over->weight[k] * (s.dy + row)[over->place[k]];
    }
}

/* ---- On a CPU the maximum's sums build up in dx, whose last few rows are in the nearest cache ---- */

enum { AHEAD = 4 }; /* rows, which a CPU fetches */

/* Returns the first row that is still to be cleared. */
static inline int clear_rows(strip s, int begin, int end)
{
    for (pith_index r = begin; r < end; r++) {
        pith_prefetch(s.dx + (r + AHEAD) * s.length, s.count);
        pith_prefetch(s.x + (r + AHEAD) * s.length, s.count);
        for (int k = 0; k < s.count; k++)
            s.dx[r * s.length + k] = 0;
    }
    return pith_max(begin, end);
}

static inline void sum_in_place(strip s, pooling g, const cover *covers, int top, int bottom)
{
    int cleared = top;
    for (int p = first_window(g.down, top); p <= last_window(g.down, bottom - 1); p++) {
        const pith_index start = pith_max(window_start(g.down, p), top);
        const int end = pith_min(window_start(g.down, p) + g.down.kernel, bottom);
        cleared = clear_rows(s, cleared, end);
        for (int t = 0; t < s.reach; t++) {
            float highest[COLUMNS];
            float gradient[COLUMNS];
            gather_maxima(s, g, &covers[t], p, highest, gradient);
            for (pith_index at = start * s.length; at < (pith_index)end * s.length; at += s.length) {
                for (int k = 0; k < s.count; k++) {
                    const float offered = gradient[k];
                    s.dx[at + k] += s.x[at + k] == highest[k] ? offered : 0;
                }
            }
        }
    }
    clear_rows(s, cleared, bottom);
}

#include "pool_rows.h"

/* ---- On a GPU they build up in registers, for a band of at most BAND rows at a time ---- */

enum { BAND = 16, UNROLLED_WINDOWS = 8 };

/* Where it can be, a band is a whole number of strides. Then the windows lie in the same way over every band,
 * and the compiler knows which rows each one covers. */
static inline int band_rows(axis down)
{
    return down.stride <= BAND ? BAND / down.stride * down.stride : BAND;
}

/* Adds row p of the windows, which starts at row `start` of the band. One that does not exist adds zeros, so
 * that no test separates the loads of the others. */
static inline void add_windows(strip s, bool maximum, pooling g, const cover *covers, int p, int start,
                               const float x[BAND], float sum[BAND])
{
    const int nearest = pith_min(pith_max(p, 0), g.down.windows - 1);
    const float row_share = (float)(nearest == p) * (maximum ? 1 : share(g.down, nearest, g.exclusive));
    PITH_UNROLL
    for (int t = 0; t < (maximum ? s.reach : 1); t++) {
        float highest[COLUMNS];
        float gradient[COLUMNS];
        if (maximum)
            gather_maxima(s, g, &covers[t], nearest, highest, gradient);
        else
            gather_averages(s, g, covers, nearest, gradient);
        PITH_UNROLL
        for (int r = 0; r < band_rows(g.down); r++)
            if (r >= start && r < start + g.down.kernel && (!maximum || x[r] == highest[0]))
                sum[r] += row_share * gradient[0];
    }
}

static inline void sum_band(strip s, bool maximum, pooling g, const cover *covers, int top)
{
    const int height = band_rows(g.down);
    const int rows = g.down.pixels % height == 0 ? height : g.down.pixels - top;
    float x[BAND];
    float sum[BAND];
    PITH_UNROLL
    for (int r = 0; r < height; r++) {
        x[r] = maximum && r < rows ? (s.x + (pith_index)top * s.length)[(pith_index)r * s.length] : 0;
        sum[r] = 0;
    }

    const int stride = g.down.stride;
    const int base = (top + g.down.pad) / stride; /* the last row of windows to start at or above `top`, */
    const int lead = (height % stride == 0 ? g.down.pad : top + g.down.pad) % stride; /* and how far above */
    for (int group = -((g.down.kernel - 1 - lead) / stride); group * stride - lead < height;
         group += UNROLLED_WINDOWS) {
        PITH_UNROLL
        for (int step = group; step < group + UNROLLED_WINDOWS; step++)
            if (step * stride - lead < height)
                add_windows(s, maximum, g, covers, base + step, step * stride - lead, x, sum);
    }

    PITH_UNROLL
    for (int r = 0; r < height; r++)
        if (r < rows)
            (s.dx + (pith_index)top * s.length)[(pith_index)r * s.length] = sum[r];
}

/* ---- The kernels ---- */

/* A team takes `tall` rows, a whole number of bands. */
static inline void gather(pith_team team, bool maximum, pooling g, int tall, const float *x, const float *y,
                          const float *dy, float *dx)
{
    const int length = g.across.pixels * g.depth;
    const int tiles_across = (length + TILE - 1) / TILE;
    const int tiles_down = (g.down.pixels + tall - 1) / tall;
    const pith_index plane = pith_league_rank(team) / tiles_across / tiles_down;
    const int top = (int)(pith_league_rank(team) / tiles_across % tiles_down) * tall;
    const int bottom = pith_min(top + tall, g.down.pixels);
    const int left = (int)(pith_league_rank(team) % tiles_across) * TILE;
    const int reach = (g.across.kernel + g.across.stride - 1) / g.across.stride;

    PITH_TEAM_FOR_UNROLLED(team, j, TILE / COLUMNS) {
        const int first = left + j * COLUMNS;
        if (first >= length)
            continue;
        const pith_index pixels = plane * g.down.pixels * length + first;
        const pith_index windows = plane * g.down.windows * g.across.windows * g.depth;
        float *sums = dx + pixels;
        const int count = run_length(COLUMNS, length - first);
        const strip s = {maximum ? x + pixels : x, y + windows, dy + windows, sums, count, length, reach};
        if (PITH_ON_CPU && !maximum) {
            average_rows(team, s, g, first, top, bottom);
            continue;
        }
        cover covers[MAX_REACH];
        find_covers(covers, reach, g, maximum, first, s.count);
        if (PITH_ON_CPU)
            sum_in_place(s, g, covers, top, bottom);
        else
            for (int row = top; row < bottom; row += band_rows(g.down))
                sum_band(s, maximum, g, covers, row);
    }
}

/* A GPU compiles the kernels for the shape of a layer, which leaves it no division and few addresses to find.
 */
#define LAYER_PARAMETERS                                                                          \
    (FIXED, int, height), (FIXED, int, kernel_h), (FIXED, int, stride_h), (FIXED, int, pad_h),    \
        (FIXED, int, width), (FIXED, int, kernel_w), (FIXED, int, stride_w), (FIXED, int, pad_w), \
        (FIXED, int, depth), (FIXED, int, tall)

PITH_TEAM(pool_average, team, LAYER_PARAMETERS, (FIXED, int, exclusive), (IN, float, dy), (OUT, float, dx))
{
    const pooling g = {axis_of(height, kernel_h, stride_h, pad_h), axis_of(width, kernel_w, stride_w, pad_w),
                       depth, exclusive};
    gather(team, false, g, tall, dy, dy, dy, dx);
}

PITH_TEAM(pool_maximum, team, LAYER_PARAMETERS, (IN, float, x), (IN, float, y), (IN, float, dy),
          (OUT, float, dx))
{
    const pooling g = {axis_of(height, kernel_h, stride_h, pad_h), axis_of(width, kernel_w, stride_w, pad_w),
                       depth, 0};
    gather(team, true, g, tall, x, y, dy, dx);
}
