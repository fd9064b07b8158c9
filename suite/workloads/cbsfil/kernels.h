/* Along either axis, the two recurrences amount to a convolution with GAIN * POLE^|distance| of the line,
 * mirrored at its ends, and POLE^(REACH + 1) is below single precision. So a tile needs only a frame of REACH
 * pixels. One kernel saves the frames, and the next filters each tile both ways, in place. */
#include "../tuning.h"

PITH_ALLOW_CONTRACTION;

#define POLE (-0.26794919243112270647F)
#define GAIN 3 /* of both axes together */

/* A tile is WIDE pixels across, and PITCH with its frame. A team goes down it a chunk of rows at a time. */
enum { REACH = 12, RIM = 2 * REACH, PITCH = 512, WIDE = PITCH - RIM, MAX_CHUNK = 20 };

/* What a member takes at once of the columns, and of a row. */
enum { COLUMNS = PITH_ON_CPU ? WIDE : 1, RUN = PITH_ON_CPU ? WIDE : 4 };

typedef struct tiling {
    int height, width;
    int tall, across; /* the rows of a tile, and the tiles side by side */
} tiling;

/* Its frame is RIM rows of PITCH, above and then below it, followed by RIM pixels for each of its own rows.
 */
typedef struct tile {
    int top, left, rows, columns;
    pith_index frame;
} tile;

PITH_FUNCTION pith_index frame_size(tiling t)
{
    return (pith_index)RIM * (PITCH + t.tall);
}

PITH_FUNCTION tile tile_of(tiling t, pith_index rank)
{
    const int top = (int)rank / t.across * t.tall;
    const int left = (int)rank % t.across * WIDE;
    return (tile){top, left, pith_min(t.tall, t.height - top), pith_min(WIDE, t.width - left),
                  rank * frame_size(t)};
}

/* ---- Saving the frames ---- */

/* The sample that stands at any place of a line. The filter's starting sum stops at the line's end, so a
 * short line is mirrored only once at its start; beyond that are zeros, and this is `length` or more. */
PITH_FUNCTION int mirrored(int place, int length)
{
    const int before_end = place < length ? place : 2 * length - 1 - place;
    return before_end < 0 ? -1 - before_end : before_end;
}

PITH_FUNCTION float extended(PITH_GLOBAL const float *image, tiling t, int row, int column)
{
    const int y = mirrored(row, t.height);
    const int x = mirrored(column, t.width);
    return y < t.height && x < t.width ? image[(pith_index)y * t.width + x] : 0;
}

/* Where place k of a rim lies, from the start of the `length` pixels that it surrounds. */
PITH_FUNCTION int around(int k, int length)
{
    return k < REACH ? k - REACH : k - REACH + length;
}

/* RIM teams for each tile. */
PITH_TEAM(cbsfil_save_frames, team, (VALUE, tiling, t), (IN, float, image), (OUT, float, frames))
{
    const tile own = tile_of(t, pith_league_rank(team) / RIM);
    const int part = (int)(pith_league_rank(team) % RIM);
    PITH_GLOBAL float *ends = frames + own.frame;
    PITH_GLOBAL float *sides = ends + RIM * PITCH;
    UNROLLED_TEAM_FOR(team, k, PITCH)
        ends[part * PITCH + k] = extended(image, t, own.top + around(part, own.rows), own.left - REACH + k);
    PITH_TEAM_FOR(team, k, part * own.rows, (part + 1) * own.rows)
        sides[k] = extended(image, t, own.top + (int)k / RIM, own.left + around((int)k % RIM, own.columns));
}

/* ---- Filtering ---- */

/* Neighbouring columns of a tile or of its frame. */
typedef struct strip {
    PITH_GLOBAL const float *ends, *middle;
    int rows, stride; /* of the middle */
} strip;

/* `place` counts the columns from the left of the frame. */
PITH_FUNCTION strip strip_at(tiling t, tile own, PITH_GLOBAL const float *image,
                             PITH_GLOBAL const float *frames, int place)
{
    PITH_GLOBAL const float *ends = frames + own.frame;
    const int column = place - REACH;
    if (column >= 0 && column < own.columns)
        return (strip){ends + place, image + (pith_index)own.top * t.width + own.left + column, own.rows,
                       t.width};
    return (strip){ends + place, ends + RIM * PITCH + (column < 0 ? place : place - own.columns), own.rows,
                   RIM};
}

/* Past the frame, its last row repeats. `inside` promises that the row is one of the tile's. */
PITH_FUNCTION PITH_GLOBAL const float *samples(strip s, int row, bool inside)
{
    if (inside || (row >= 0 && row < s.rows))
        return s.middle + (pith_index)row * s.stride;
    return s.ends + (REACH + (row < 0 ? row : pith_min(row - s.rows, REACH - 1))) * PITCH;
}

/* Filters `rows` rows of a strip into `to`. A result is the sum of two recurrences: one over the rows down to
 * its own, whose state `above` goes on from chunk to chunk, and one over the rows below. */
PITH_FUNCTION void filter_columns(strip s, int count, int first, int rows, bool inside,
                                  PITH_SCRATCH float *above, PITH_SCRATCH float *to)
{
    float below[COLUMNS];
    float held[MAX_CHUNK][COLUMNS];
    for (int k = 0; k < count; k++)
        below[k] = 0;
    PITH_UNROLL
    for (int r = 0; r < rows; r++) {
        PITH_GLOBAL const float *from = samples(s, first + r, inside);
        for (int k = 0; k < count; k++)
            held[r][k] = above[k] = from[k] + POLE * above[k];
    }
    PITH_UNROLL
    for (int r = rows + REACH - 1; r >= 0; r--) {
        PITH_GLOBAL const float *from = samples(s, first + r, inside);
        for (int k = 0; k < count; k++) {
            if (r < rows)
                to[r * PITCH + k] = held[r][k] + below[k];
            below[k] = POLE * (from[k] + below[k]);
        }
    }
}

PITH_FUNCTION void filter_strip(strip s, int count, int first, int rows, PITH_SCRATCH float *above,
                                PITH_SCRATCH float *to)
{
    if (first == 0) {
        PITH_UNROLL
        for (int r = -REACH; r < 0; r++)
            for (int k = 0; k < count; k++)
                above[k] = samples(s, r, false)[k] + (r > -REACH ? POLE * above[k] : 0);
    }
    if (!PITH_ON_CPU && first + rows + REACH <= s.rows)
        filter_columns(s, count, first, rows, true, above, to);
    else
        filter_columns(s, count, first, rows, false, above, to);
}

/* A CPU writes the convolution out along a row, so that its results do not wait for each other. */
PITH_FUNCTION void filter_row(PITH_SCRATCH const float *from, PITH_GLOBAL float *to, int count)
{
    for (int k = 0; k < count; k++) {
        float sum = 0;
        for (int distance = REACH; distance > 0; distance--)
            sum = POLE * sum + (from[k - distance] + from[k + distance]);
        to[k] = GAIN * (POLE * sum + from[k]);
    }
}

/* A GPU runs both recurrences up to a quad, from REACH away. */
PITH_FUNCTION quad_f32 filter_quad(PITH_SCRATCH const quad_f32 *own)
{
    float before = 0;
    float after = 0;
    PITH_UNROLL
    for (int distance = REACH / 4; distance > 0; distance--) {
        const quad_f32 left = own[-distance];
        const quad_f32 right = own[distance];
        PITH_UNROLL
        for (int k = 0; k < 4; k++) {
            before = left.v[k] + POLE * before;
            after = right.v[3 - k] + POLE * after;
        }
    }
    const quad_f32 middle = *own;
    quad_f32 result;
    PITH_UNROLL
    for (int k = 0; k < 4; k++)
        result.v[k] = before = middle.v[k] + POLE * before;
    PITH_UNROLL
    for (int k = 3; k >= 0; k--) {
        result.v[k] = GAIN * (result.v[k] + POLE * after);
        after = middle.v[k] + POLE * after;
    }
    return result;
}

/* `quads` holds (rows + 1) * PITCH floats. The image is also given as quads, for use if its rows are
 * `aligned` to them. */
PITH_TEAM(cbsfil_filter, team, (FIXED, int, rows), (FIXED, int, aligned), (VALUE, tiling, t),
          (IN, float, frames), (INOUT, float, image, ALIASED), (OUT, quad_f32, image_quads, ALIASED),
          (SCRATCH, quad_f32, quads))
{
    const tile own = tile_of(t, pith_league_rank(team));
    PITH_SCRATCH float *chunk = (PITH_SCRATCH float *)quads;
    PITH_SCRATCH float *above = chunk + rows * PITCH;
    for (int first = 0; first < own.rows; first += rows) {
        /* A CPU's three strips are the frame's left side, the tile and the right side. */
        UNROLLED_TEAM_FOR(team, j, PITH_ON_CPU ? 3 : PITCH) {
            const int place = !PITH_ON_CPU || j == 0 ? j : j == 1 ? REACH : REACH + own.columns;
            const int count = !PITH_ON_CPU ? 1 : j == 1 ? own.columns : REACH;
            if (place < own.columns + RIM)
                filter_strip(strip_at(t, own, image, frames, place), count, first, rows, above + place,
                             chunk + place);
        }
        pith_team_barrier(team);

        enum { RUNS = PITH_ON_CPU ? 1 : PITCH / RUN };
        UNROLLED_TEAM_FOR(team, j, rows * RUNS) {
            const int row = j / RUNS;
            const int column = j % RUNS * RUN;
            if (first + row >= own.rows || column >= own.columns)
                continue;
            const int from = row * PITCH + REACH + column;
            const pith_index to = (pith_index)(own.top + first + row) * t.width + own.left + column;
            if (PITH_ON_CPU) {
                if (first + row + rows + REACH < own.rows)
                    pith_prefetch(image + to + (pith_index)(rows + REACH) * t.width, own.columns);
                filter_row(chunk + from, image + to, own.columns);
                continue;
            }
            const quad_f32 result = filter_quad(quads + (uint32_t)from / 4);
            if (aligned)
                image_quads[(uint64_t)to / 4] = result;
            PITH_UNROLL
            for (int k = 0; k < 4; k++)
                if (!aligned && column + k < own.columns)
                    image[to + k] = result.v[k];
        }
        pith_team_barrier(team);
    }
}
