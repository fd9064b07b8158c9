/* Along either axis, the two recurrences amount to a convolution with POLE^|distance| of the line, mirrored
 * at its ends, and POLE^(REACH + 1) is below single precision. So a tile needs only a frame of REACH pixels.
 * One kernel saves the frames, and the next filters each tile both ways, in place. */
#include "../tuning.h"

PITH_ALLOW_CONTRACTION;

#define POLE (-0.26794919243112270647F)
#define GAIN 3 /* of both axes together */

enum { REACH = 12, RIM = 2 * REACH };

/* A team goes down its tile a chunk of rows at a time. A member takes COLUMNS of the chunk's columns at once,
 * or BESIDE of the frame's, and then a RUN of one of its rows. */
enum {
    MAX_CHUNK = 20,
    COLUMNS = PITH_ON_CPU ? 256 : 1,
    BESIDE = PITH_ON_CPU ? REACH : 1,
    RUN = PITH_ON_CPU ? 512 : 4
};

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
PITH_FUNCTION int pitch_for(int wide)
{
    return (wide + RIM + 15) / 16 * 16;
}

PITH_FUNCTION tile tile_of(tiling t, pith_index rank)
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
PITH_FUNCTION int around(int k, int length)
{
    return k < REACH ? k - REACH : k - REACH + length;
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

/* RIM teams for each tile. */
PITH_TEAM(cbsfil_save_frames, team, (VALUE, tiling, t), (IN, float, image), (OUT, float, frames))
{
    const tile own = tile_of(t, pith_league_rank(team) / RIM);
    const pith_index part = pith_league_rank(team) % RIM;
    const int row = own.top + around((int)part, own.rows);
    PITH_TEAM_FOR(team, k, own.columns + RIM)
        frames[own.ends + part * pitch_for(t.wide) + k] = extended(image, t, row, own.left - REACH + (int)k);
    PITH_TEAM_FOR(team, k, part * own.rows, (part + 1) * own.rows)
        frames[own.sides + k] =
            extended(image, t, own.top + (int)k / RIM, own.left + around((int)k % RIM, own.columns));
}

/* ---- Down the columns ---- */

/* Neighbouring columns of a tile or of its frame. */
typedef struct strip {
    PITH_GLOBAL const float *ends, *middle;
    int pitch, stride; /* from row to row in those two */
    int rows;          /* of the middle */
    int column, count;
} strip;

PITH_FUNCTION int inner_strips(int wide)
{
    return (wide + COLUMNS - 1) / COLUMNS;
}

/* The tile's own strips come first, and those past its edge are empty. */
PITH_FUNCTION strip strip_of(tiling t, tile own, PITH_GLOBAL const float *image,
                             PITH_GLOBAL const float *frames, int j)
{
    const int rim = (j - inner_strips(t.wide)) * BESIDE;
    const int column = rim < 0 ? j * COLUMNS : around(rim, own.columns);
    strip s = {frames + own.ends + REACH + column,
               frames + own.sides + pith_max(rim, 0),
               pitch_for(t.wide),
               RIM,
               own.rows,
               column,
               BESIDE};
    if (rim < 0) {
        s.middle = image + (pith_index)own.top * t.width + own.left + column;
        s.stride = t.width;
        s.count = pith_min(own.columns - column, COLUMNS);
    }
    return s;
}

/* Past the frame, its last row repeats. `inside` promises that the row is one of the tile's. */
PITH_FUNCTION PITH_GLOBAL const float *samples(strip s, int row, bool inside)
{
    if (inside || (row >= 0 && row < s.rows))
        return s.middle + (pith_index)row * s.stride;
    return s.ends + (pith_index)(REACH + (row < 0 ? row : pith_min(row - s.rows, REACH - 1))) * s.pitch;
}

/* Filters a chunk of a strip into `to`. A result is the sum of two recurrences: one over the rows down to its
 * own, whose state is `carried` from chunk to chunk, and one over the rows below. */
PITH_FUNCTION void filter_columns(strip s, int first, int rows, bool inside, PITH_SCRATCH float *carried,
                                  PITH_SCRATCH float *to)
{
    const int count = run_length(COLUMNS, s.count);
    float above[MAX_CHUNK + 1][COLUMNS];
    float below[COLUMNS];
    for (int k = 0; k < count; k++) {
        above[0][k] = first > 0 ? carried[k] : 0;
        below[k] = 0;
    }
    if (first == 0) {
        PITH_UNROLL
        for (int r = -REACH; r < 0; r++)
            for (int k = 0; k < count; k++)
                above[0][k] = samples(s, r, false)[k] + POLE * above[0][k];
    }
    PITH_UNROLL
    for (int r = 0; r < rows; r++) {
        PITH_GLOBAL const float *from = samples(s, first + r, inside);
        pith_prefetch(from + COLUMNS,
                      1); /* the next strip; it also stops gcc merging rows in a scalar loop */
        for (int k = 0; k < count; k++)
            above[r + 1][k] = from[k] + POLE * above[r][k];
    }
    for (int k = 0; k < count; k++)
        carried[k] = above[rows][k];
    PITH_UNROLL
    for (int r = rows + REACH - 1; r >= 0; r--) {
        PITH_GLOBAL const float *from = samples(s, first + r, inside);
        for (int k = 0; k < count; k++) {
            const float sample = from[k];
            if (r < rows)
                to[r * s.pitch + k] = above[r + 1][k] + below[k];
            below[k] = POLE * (sample + below[k]);
        }
    }
}

/* ---- Along the rows ---- */

/* A recurrence would keep a CPU's vectors waiting. So it splits the convolution into three short ones, whose
 * taps are 1, 2 and 4 apart. */
PITH_FUNCTION void filter_run(PITH_SCRATCH const float *from, PITH_GLOBAL float *to, int count)
{
    const float z2 = POLE * POLE;
    const float z4 = z2 * z2;
    const float z8 = z4 * z4;
    float by_ones[RUN + 20];
    float by_twos[RUN + 16];
    for (int k = 0; k < count + 20; k++)
        by_ones[k] = (1 + z2) * from[k - 10] + POLE * (from[k - 11] + from[k - 9]);
    for (int k = 0; k < count + 16; k++)
        by_twos[k] = (1 + z4) * by_ones[k + 2] + z2 * (by_ones[k] + by_ones[k + 4]);
    for (int k = 0; k < count; k++)
        to[k] =
            GAIN * (1 - z2) / (1 - z8) *
            (by_twos[k + 8] + z4 * (by_twos[k + 4] + by_twos[k + 12]) + z8 * (by_twos[k] + by_twos[k + 16]));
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

/* `wide` repeats the tiling's, a multiple of 4. `quads` holds rows + 1 rows of its pitch. The image is also
 * given as quads, for use if its rows are `aligned` to them. */
PITH_TEAM(cbsfil_filter, team, (FIXED, int, wide), (FIXED, int, rows), (FIXED, int, aligned),
          (VALUE, tiling, given), (IN, float, frames), (INOUT, float, image, ALIASED),
          (OUT, quad_f32, image_quads, ALIASED), (SCRATCH, quad_f32, quads))
{
    const tiling t = {given.height, given.width, given.tall, wide};
    const tile own = tile_of(t, pith_league_rank(team));
    const int pitch = pitch_for(wide);
    const int runs = (wide + RUN - 1) / RUN;
    PITH_SCRATCH float *chunk = (PITH_SCRATCH float *)quads + REACH;
    PITH_SCRATCH float *carried = chunk + (pith_index)rows * pitch;

    /* A last quad that is not whole reaches up to three pixels past the frame. */
    if (!aligned) {
        PITH_TEAM_FOR(team, row, rows)
            for (int column = own.columns; column % 4 != 0; column++)
                chunk[row * pitch + column + REACH] = 0;
    }
    for (int first = 0; first < own.rows; first += rows) {
        UNROLLED_TEAM_FOR(team, j, inner_strips(wide) + RIM / BESIDE) {
            const strip s = strip_of(t, own, image, frames, j);
            if (s.count > 0 && !PITH_ON_CPU && first + rows + REACH <= own.rows)
                filter_columns(s, first, rows, true, carried + s.column, chunk + s.column);
            else if (s.count > 0)
                filter_columns(s, first, rows, false, carried + s.column, chunk + s.column);
        }
        pith_team_barrier(team);

        /* A GPU starts each row on a new warp. */
        const int places = PITH_ON_CPU ? runs : (runs + 31) / 32 * 32;
        UNROLLED_TEAM_FOR(team, j, rows * places) {
            const int row = j / places;
            const int column = j % places * RUN;
            if (first + row >= own.rows || column >= own.columns)
                continue;
            const int from = row * pitch + column;
            const int count = pith_min(own.columns - column, RUN);
            const pith_index to = (pith_index)(own.top + first + row) * t.width + own.left + column;
            if (PITH_ON_CPU) {
                pith_prefetch(image + to + (pith_index)(rows + REACH) * t.width, count);
                filter_run(chunk + from, image + to, count);
                continue;
            }
            const quad_f32 result = filter_quad(quads + (uint32_t)(REACH + from) / 4);
            if (aligned)
                image_quads[(uint64_t)to / 4] = result;
            PITH_UNROLL
            for (int k = 0; k < 4; k++)
                if (!aligned && k < count)
                    image[to + k] = result.v[k];
        }
        pith_team_barrier(team);
    }
}
