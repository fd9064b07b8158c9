/* For GPUs. A team goes down its tile a chunk of one band at a time. A member filters one of its columns
 * into scratch, and then a quad of one of its rows. */

/* Four pixels, which a GPU loads in one access. */
typedef struct quad_f32 {
    alignas(16) float v[4];
} quad_f32;

/* Filters a band of a column into `to`. `carried` is the recurrence down the band above, and then this one.
 */
static inline void filter_column(strip s, int first, bool inside, float *carried, float *to)
{
    float own[BAND], above[BAND + 1], next = 0, below = 0;
    above[0] = first > 0 ? *carried : 0;
    if (first == 0) {
        PITH_UNROLL
        for (int r = -REACH; r < 0; r++)
            above[0] = *samples(s, r, false) + POLE * above[0];
    }
    for (int r = 0; r < BAND; r++) {
        own[r] = *samples(s, first + r, inside);
        above[r + 1] = own[r] + POLE * above[r];
        next = own[r] + POLE * next;
    }
    *carried = next;
    PITH_UNROLL
    for (int r = BAND + REACH - 1; r >= BAND; r--)
        below = *samples(s, first + r, inside) + POLE * below;
    for (int r = BAND - 1; r >= 0; r--) {
        to[(pith_index)r * s.pitch] = above[r + 1] + POLE * below;
        below = own[r] + POLE * below;
    }
}

static inline quad_f32 filter_quad(const quad_f32 *own)
{
    float pixels[RIM + 4], fours[10], twos[6];
    for (int q = 0; q <= RIM / 4; q++) {
        const quad_f32 loaded = own[q - REACH / 4];
        for (int k = 0; k < 4; k++)
            pixels[4 * q + k] = loaded.v[k];
    }
    for (int k = 0; k < 10; k++)
        fours[k] = by_fours(&pixels[REACH - 3 + k]);
    for (int k = 0; k < 6; k++)
        twos[k] = by_twos(&fours[2 + k]);
    return (quad_f32){{by_ones(&twos[1]), by_ones(&twos[2]), by_ones(&twos[3]), by_ones(&twos[4])}};
}

/* `wide` repeats the tiling's, a multiple of 4. `quads` holds BAND + 1 rows of its pitch. The image is also
 * given as quads, for use if its rows are `aligned` to them. */
PITH_TEAM(cbsfil_by_chunks, team, (FIXED, int, wide), (FIXED, int, aligned), (VALUE, tiling, given),
          (IN, float, frames), (INOUT, float, image, ALIASED), (OUT, quad_f32, image_quads, ALIASED),
          (SCRATCH, quad_f32, quads))
{
    const tiling t = {given.height, given.width, given.tall, wide};
    const tile own = tile_of(t, pith_league_rank(team));
    const int pitch = pitch_for(wide);
    float *chunk = (float *)quads + REACH;
    float *carried = chunk + (pith_index)BAND * pitch;

    /* A last quad that is not whole reaches up to three pixels past the frame. */
    if (!aligned) {
        PITH_TEAM_FOR(team, row, BAND)
            for (int column = own.columns; column % 4 != 0; column++)
                chunk[row * pitch + column + REACH] = 0;
    }
    for (int first = 0; first < own.rows; first += BAND) {
        PITH_TEAM_FOR_UNROLLED(team, j, wide + RIM) {
            const int column = j < wide ? j : around(j - wide, own.columns);
            if (j < wide && j >= own.columns)
                continue;
            const strip s = strip_of(t, own, image, frames, column, j - wide);
            if (first + BAND + REACH <= own.rows)
                filter_column(s, first, true, carried + column, chunk + column);
            else
                filter_column(s, first, false, carried + column, chunk + column);
        }
        pith_team_barrier(team);

        const int places = (wide / 4 + 31) / 32 * 32; /* each row starts on a new warp */
        PITH_TEAM_FOR_UNROLLED(team, j, BAND * places) {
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
