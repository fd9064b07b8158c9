/* For an image that is larger than the cache, whose second pass through memory would double the time. A tile
 * needs only a frame of REACH pixels. One kernel saves the frames, and the next filters each tile both ways,
 * in place. */

enum { RIM = 2 * REACH };

typedef struct tiling {
    int height, width;
    int tall, wide; /* of a tile */
} tiling;

/* Its frame is RIM rows, above and then below it, followed by RIM pixels for each of its own rows. */
typedef struct tile {
    int top, left, rows, columns;
    pith_index ends, sides; /* where those two parts start */
} tile;

/* Of a row with its frame, in whole cache lines. */
static inline int pitch_for(int wide)
{
    return (wide + RIM + 15) / 16 * 16;
}

static inline tile tile_of(tiling t, pith_index rank)
{
    const int across = (t.width + t.wide - 1) / t.wide;
    const int top = (int)rank / across * t.tall;
    const int left = (int)rank % across * t.wide;
    const pith_index ends = rank * RIM * (pitch_for(t.wide) + t.tall);
    return (tile){top,
                  left,
                  pith_min(t.tall, t.height - top),
                  pith_min(t.wide, t.width - left),
                  ends,
                  ends + (pith_index)RIM * pitch_for(t.wide)};
}

/* Where place k of a rim lies, from the start of the `length` pixels that it surrounds. */
static inline int around(int k, int length)
{
    return k < REACH ? k - REACH : k - REACH + length;
}

/* ---- Saving the frames ---- */

static inline float extended(const float *image, tiling t, int row, int column)
{
    const int y = mirrored(row, t.height);
    const int x = mirrored(column, t.width);
    return y < t.height && x < t.width ? image[(pith_index)y * t.width + x] : 0;
}

/* The same for `count` pixels of a row. Those within the image are a plain copy, which a CPU vectorises. */
static inline void save_run(const float *image, tiling t, int row, int column, int count, float *to)
{
    const int y = mirrored(row, t.height);
    const int begin = pith_max(-column, 0);
    const int end = y < t.height ? pith_max(pith_min(count, t.width - column), begin) : begin;
    for (int k = 0; k < begin; k++)
        to[k] = extended(image, t, row, column + k);
    for (int k = begin; k < end; k++)
        to[k] = image[(pith_index)y * t.width + column + k];
    for (int k = end; k < count; k++)
        to[k] = extended(image, t, row, column + k);
}

/* RIM teams for each tile, each saving a row of the ends and a share of the sides. */
PITH_TEAM(cbsfil_save_frames, team, (VALUE, tiling, t), (IN, float, image), (OUT, float, frames))
{
    const tile own = tile_of(t, pith_league_rank(team) / RIM);
    const pith_index part = pith_league_rank(team) % RIM;
    const int row = own.top + around((int)part, own.rows);
    if (PITH_ON_CPU && pith_team_size(team) == 1) {
        save_run(image, t, row, own.left - REACH, own.columns + RIM,
                 frames + own.ends + part * pitch_for(t.wide));
        for (pith_index r = part * own.rows / RIM; r < (part + 1) * own.rows / RIM; r++) {
            for (int k = 0; k < RIM; k += REACH) {
                const int column = own.left + around(k, own.columns);
                pith_prefetch(image + (own.top + r + 8) * t.width + column, REACH);
                save_run(image, t, own.top + (int)r, column, REACH, frames + own.sides + r * RIM + k);
            }
        }
        return;
    }
    PITH_TEAM_FOR(team, k, own.columns + RIM)
        frames[own.ends + part * pitch_for(t.wide) + k] = extended(image, t, row, own.left - REACH + (int)k);
    PITH_TEAM_FOR(team, k, part * own.rows, (part + 1) * own.rows)
        frames[own.sides + k] =
            extended(image, t, own.top + (int)k / RIM, own.left + around((int)k % RIM, own.columns));
}

/* ---- Reading a tile with its frame ---- */

/* Neighbouring columns of a tile, or of one side of its frame. */
typedef struct strip {
    const float *ends, *middle;
    int pitch, stride; /* from row to row in those two */
    int rows;          /* of the middle */
} strip;

/* From place `rim` of the sides, or if that is negative from a column of the tile itself. */
static inline strip strip_of(tiling t, tile own, const float *image, const float *frames, int column, int rim)
{
    strip s = {frames + own.ends + REACH + column, frames + own.sides + pith_max(rim, 0), pitch_for(t.wide),
               RIM, own.rows};
    if (rim < 0) {
        s.middle = image + (pith_index)own.top * t.width + own.left + column;
        s.stride = t.width;
    }
    return s;
}

/* Past the frame, its last row repeats. `inside` promises that the row is one of the tile's. */
static inline const float *samples(strip s, int row, bool inside)
{
    if (inside || (row >= 0 && row < s.rows))
        return s.middle + (pith_index)row * s.stride;
    return s.ends + (pith_index)(REACH + (row < 0 ? row : pith_min(row - s.rows, REACH - 1))) * s.pitch;
}

/* ---- The filter, in the steps that both kernels take ----
 *
 * Down a column a result is the sum of two recurrences, over the rows down to its own and over those below.
 * Each starts from zero, a BAND away from the band of rows that it serves. Tiles are whole bands, so their
 * size changes no result.
 *
 * A recurrence along a row would keep vectors waiting. So there the convolution is split into three short
 * ones, whose taps are 4, 2 and 1 apart. */

enum { BAND = REACH };

#define POLE_2 (POLE * POLE)
#define POLE_4 (POLE_2 * POLE_2)

static inline float by_fours(const float *at)
{
    return at[0] + POLE_4 * (at[-4] + at[4]) + POLE_4 * POLE_4 * (at[-8] + at[8]);
}

static inline float by_twos(const float *at)
{
    return at[0] + POLE_2 / (1 + POLE_4) * (at[-2] + at[2]);
}

static inline float by_ones(const float *at)
{
    return GAIN * (at[0] + POLE / (1 + POLE_2) * (at[-1] + at[1]));
}

#include "cbsfil_chunks.h"
#include "cbsfil_strips.h"
