/* For GPUs. A team goes down its tile a chunk of rows at a time. A member filters one of the chunk's columns
 * into scratch, and then a quad of one of its rows. */

enum { MAX_CHUNK = 20 };

/* Four pixels, which a GPU loads in one access. */
typedef struct quad_f32 {
    alignas(16) float v[4];
} quad_f32;

/* Filters a chunk of a column into `to`. A result is the sum of two recurrences: one over the rows down to
 * its own, whose state is `carried` from chunk to chunk, and one over the rows below. */
static inline void filter_column(strip s, int first, int rows, bool inside, float *carried, float *to)
{
    float above[MAX_CHUNK + 1];
    above[0] = first > 0 ? *carried : 0;
    if (first == 0) {
        PITH_UNROLL
        for (int r = -REACH; r < 0; r++)
            above[0] = *samples(s, r, false) + POLE * above[0];
    }
    PITH_UNROLL
    for (int r = 0; r < rows; r++)
        above[r + 1] = *samples(s, first + r, inside) + POLE * above[r];
    *carried = above[rows];
    float below = 0;
    PITH_UNROLL
    for (int r = rows + REACH - 1; r >= 0; r--) {
        const float sample = *samples(s, first + r, inside);
        if (r < rows)
            to[(pith_index)r * s.pitch] = above[r + 1] + below;
        below = POLE * (sample + below);
    }
}

/* Runs both recurrences up to a quad, from REACH away. */
static inline quad_f32 filter_quad(const quad_f32 *own)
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
PITH_TEAM(cbsfil_by_chunks, team, (FIXED, int, wide), (FIXED, int, rows), (FIXED, int, aligned),
          (VALUE, tiling, given), (IN, float, frames), (INOUT, float, image, ALIASED),
          (OUT, quad_f32, image_quads, ALIASED), (SCRATCH, quad_f32, quads))
{
    const tiling t = {given.height, given.width, given.tall, wide};
    const tile own = tile_of(t, pith_league_rank(team));
    const int pitch = pitch_for(wide);
    float *chunk = (float *)quads + REACH;
    float *carried = chunk + (pith_index)rows * pitch;

    /* A last quad that is not whole reaches up to three pixels past the frame. */
    if (!aligned) {
        PITH_TEAM_FOR(team, row, rows)
            for (int column = own.columns; column % 4 != 0; column++)
                chunk[row * pitch + column + REACH] = 0;
    }
    for (int first = 0; first < own.rows; first += rows) {
        PITH_TEAM_FOR_UNROLLED(team, j, wide + RIM) {
            const int column = j < wide ? j : around(j - wide, own.columns);
            if (j < wide && j >= own.columns)
                continue;
            const strip s = strip_of(t, own, image, frames, column, j - wide);
            if (first + rows + REACH <= own.rows)
                filter_column(s, first, rows, true, carried + column, chunk + column);
            else
                filter_column(s, first, rows, false, carried + column, chunk + column);
        }
        pith_team_barrier(team);

        const int places = (wide / 4 + 31) / 32 * 32; /* each row starts on a new warp */
        PITH_TEAM_FOR_UNROLLED(team, j, rows * places) {
            const int row = j / places;
            const int column = j % places * 4;
            if (first + row >= own.rows || column >= own.columns)
                continue;
            const int count = pith_min(own.columns - column, 4);
            const pith_index to = (pith_index)(own.top + first + row) * t.width + own.left + column;
            const quad_f32 result = filter_quad(quads + (uint32_t)(REACH + row * pitch + column) / 4);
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
