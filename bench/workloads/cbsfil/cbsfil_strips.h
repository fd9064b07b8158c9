/* For CPUs. A team of one goes down its tile a band of rows at a time, and along the band a strip at a time.
 * It filters a strip's columns in registers, and its rows in the nearest cache. */

enum { CPU_WIDE = 2048 };          /* of a tile */
enum { COLUMNS = 256, LINE = 16 }; /* the last is the pixels in a cache line */

/* A row of a band in the cache. The strip's columns start at ORIGIN, after the end of the last strip, because
 * the pass along the rows lags by a LINE and looks a LINE back. The margins are read, but change nothing. */
enum { ORIGIN = 3 * LINE, ROOM = ORIGIN + COLUMNS + 2 * LINE };

/* Filters `count` columns of a band into column `at` of `to`. `carried` is as for filter_column. */
static inline void filter_columns(strip s, int first, int count, float *restrict carried,
                                  float (*restrict to)[ROOM], int at)
{
    for (int k = 0; first == 0 && k < count; k++) {
        carried[k] = 0;
        for (int r = -REACH; r < 0; r++)
            carried[k] = samples(s, r, false)[k] + POLE * carried[k];
    }
    const float *rows[BAND];
    const float *beyond[REACH];
    for (int r = 0; r < BAND; r++)
        rows[r] = samples(s, first + r, false);
    for (int r = 0; r < REACH; r++)
        beyond[r] = samples(s, first + BAND + r, false);
    for (int k = 0; k < count; k++) {
        float below[BAND + 1];
        below[BAND] = 0;
        for (int r = REACH - 1; r >= 0; r--)
            below[BAND] = beyond[r][k] + POLE * below[BAND];
        for (int r = BAND - 1; r > 0; r--)
            below[r] = rows[r][k] + POLE * below[r + 1];
        float above = carried[k], next = 0;
        for (int r = 0; r < BAND; r++) {
            above = rows[r][k] + POLE * above;
            next = rows[r][k] + POLE * next;
            to[r][at + k] = above + POLE * below[r + 1];
        }
        carried[k] = next;
    }
}

/* The first two steps run on to the end of a vector. */
static inline void filter_run(const float *from, float *to, int count)
{
    alignas(64) float fours[ROOM];
    alignas(64) float twos[ROOM];
    for (int k = 0; k < count + 2 * LINE; k++)
        fours[k] = by_fours(from + k - 8);
    for (int k = 0; k < count + LINE; k++)
        twos[k] = by_twos(fours + k + 4);
    for (int k = 0; k < count; k++)
        to[k] = by_ones(twos + k + 4);
}

PITH_TEAM(cbsfil_by_strips, team, (VALUE, tiling, t), (IN, float, frames), (INOUT, float, image))
{
    const tile own = tile_of(t, pith_league_rank(team));
    alignas(64) float carried[CPU_WIDE + 2 * LINE];
    alignas(64) float band[BAND][ROOM] = {{0}};
    for (int first = 0; first < own.rows; first += BAND) {
        float *corner = image + (pith_index)(own.top + first) * t.width + own.left;
        for (int left = 0; left < own.columns; left += COLUMNS) {
            /* The sides come with the first strip and the last. */
            const int count = pith_min(own.columns - left, COLUMNS);
            const bool last = left + count == own.columns;
            for (int part = left == 0 ? -1 : 0; part <= last; part++) {
                const int column = part < 0 ? -REACH : part > 0 ? own.columns : left;
                const strip s = strip_of(t, own, image, frames, column, part < 0 ? 0 : part > 0 ? REACH : -1);
                filter_columns(s, first, part == 0 ? count : REACH, carried + LINE + column, band,
                               ORIGIN + column - left);
            }
            const int begin = left == 0 ? 0 : -LINE;
            const int end = last ? count : count - LINE;
            for (int r = 0; r < pith_min(BAND, own.rows - first); r++) {
                float *row = corner + (pith_index)r * t.width + left;
                pith_prefetch(row + (pith_index)(BAND + REACH) * t.width, count);
                filter_run(&band[r][ORIGIN + begin], row + begin, end - begin);
                for (int k = LINE; k < ORIGIN; k++)
                    band[r][k] = band[r][COLUMNS + k];
            }
        }
    }
}
