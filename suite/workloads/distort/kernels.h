#include "../tuning.h"

PITH_ALLOW_CONTRACTION;

/* A team makes a tile, whose pixels share the source's cache lines. A member makes a run of one row; on a GPU
 * that is four pixels, which are three whole words. */
enum { TILE_ROWS = 16, TILE_COLUMNS = 64, RUN = PITH_ON_CPU ? TILE_COLUMNS : 4, RUNS = TILE_COLUMNS / RUN };

/* Along one axis, pixel j of the result starts out `first + j * scale` from the centre. */
typedef struct framing {
    int length;
    float centre, first, scale;
} framing;

/* Two neighbouring pixels are six bytes, which a CPU loads as a word and a half. */
PITH_FUNCTION uint32_t word_at(PITH_GLOBAL const uint8_t *at)
{
    return at[0] | (uint32_t)at[1] << 8 | (uint32_t)at[2] << 16 | (uint32_t)at[3] << 24;
}

PITH_FUNCTION uint32_t half_at(PITH_GLOBAL const uint8_t *at)
{
    return at[0] | (uint32_t)at[1] << 8;
}

/* 2^23 plus one byte of a word, without a conversion, which is slow on a GPU. */
PITH_FUNCTION float raised_byte(uint32_t word, int byte)
{
    return pith_f32_from_bits(0x4B000000 | (word >> 8 * byte & 0xFF));
}

PITH_FUNCTION float mix_pair(uint32_t word, uint32_t rest, int colour, float share)
{
    const float start = raised_byte(word, colour);
    const float end = colour == 0 ? raised_byte(word, 3) : raised_byte(rest, colour - 1);
    return (start - 0x1p23F) + share * (end - start);
}

PITH_FUNCTION uint32_t blend(uint32_t upper, uint32_t upper_rest, uint32_t lower, uint32_t lower_rest,
                             float fx, float fy, int colour)
{
    const float above = mix_pair(upper, upper_rest, colour, fx);
    return (uint32_t)(int)(above + fy * (mix_pair(lower, lower_rest, colour, fx) - above)) << 8 * colour;
}

/* `words` is `dst` again, for rows that are whole words. */
PITH_TEAM(distort_tiles, team, (VALUE, framing, down), (VALUE, framing, across), (VALUE, float, k),
          (IN, uint8_t, src), (OUT, uint8_t, dst, ALIASED), (OUT, uint32_t, words, ALIASED))
{
    const int width = across.length;
    const int tiles_across = (width + TILE_COLUMNS - 1) / TILE_COLUMNS;
    const int tile = (int)pith_league_rank(team);
    PITH_TEAM_FOR(team, run, TILE_ROWS * TILE_COLUMNS / RUN) {
        const int row = tile / tiles_across * TILE_ROWS + (int)run / RUNS;
        const int first = tile % tiles_across * TILE_COLUMNS + (int)run % RUNS * RUN;
        if (row >= down.length || first >= width)
            continue;

        int offset[RUN];
        float fx[RUN];
        float fy[RUN];
        uint32_t colours[RUN];
        const float v = down.first + down.scale * (float)row;
        PITH_UNROLL
        for (int j = 0; j < RUN; j++) {
            const float u = across.first + across.scale * (float)(first + j);
            const float stretch = 1 + k * (u * u + v * v);
            const float x = across.centre + u * stretch;
            const float y = down.centre + v * stretch;
            const bool inside =
                (x >= 0) & (x <= (float)(width - 1)) & (y >= 0) & (y <= (float)(down.length - 1));
            /* The last column is all the way from the one before it, so no sample leaves the image. */
            const int x0 = pith_min((int)(inside ? x : 0), width - 2);
            const int y0 = pith_min((int)(inside ? y : 0), down.length - 2);
            offset[j] = 3 * (y0 * width + x0);
            fx[j] = inside ? x - (float)x0 : 0;
            fy[j] = inside ? y - (float)y0 : 0;
            colours[j] = inside ? 0xFFFFFF : 0;
        }

        uint32_t bytes[4][RUN];
        PITH_UNROLL
        for (int j = 0; j < RUN; j++) {
            PITH_GLOBAL const uint8_t *upper = src + offset[j];
            PITH_GLOBAL const uint8_t *lower = upper + (pith_index)3 * width;
            bytes[0][j] = word_at(upper);
            bytes[1][j] = half_at(upper + 4);
            bytes[2][j] = word_at(lower);
            bytes[3][j] = half_at(lower + 4);
        }
        PITH_UNROLL
        for (int j = 0; j < RUN; j++) {
            uint32_t mixed = 0;
            PITH_UNROLL
            for (int colour = 0; colour < 3; colour++)
                mixed |= blend(bytes[0][j], bytes[1][j], bytes[2][j], bytes[3][j], fx[j], fy[j], colour);
            colours[j] &= mixed;
        }

        const int at = 3 * (row * width + first);
        if (width % 4 == 0 && first + RUN <= width) {
            PITH_GLOBAL uint32_t *to = words + at / 4;
            for (int j = 0; j < RUN; j += 4, to += 3) {
                to[0] = colours[j] | colours[j + 1] << 24;
                to[1] = colours[j + 1] >> 8 | colours[j + 2] << 16;
                to[2] = colours[j + 2] >> 16 | colours[j + 3] << 8;
            }
        } else {
            PITH_UNROLL
            for (int j = 0; j < RUN; j++)
                for (int colour = 0; colour < 3 && first + j < width; colour++)
                    dst[at + 3 * j + colour] = (uint8_t)(colours[j] >> 8 * colour);
        }
    }
}
