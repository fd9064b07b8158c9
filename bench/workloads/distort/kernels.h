#include "../tuning.h"

PITH_ALLOW_CONTRACTION;

/* A team makes a tile, whose pixels share the source's cache lines. A member makes a run of pixels of one
 * row, SPACING apart: on a GPU a warp then samples 8 x 4 neighbours at once, which lie in few lines even
 * where the lens turns them. The colours pass through scratch, and are stored as whole words. */
enum { TILE_ROWS = 32, TILE_COLUMNS = 64, PITCH = TILE_COLUMNS + 8 };
enum { GPU_RUN = 8, RUN = PITH_ON_CPU ? TILE_COLUMNS : GPU_RUN, SPACING = PITH_ON_CPU ? 1 : 8 };
enum { MEMBERS = TILE_ROWS * TILE_COLUMNS / GPU_RUN };

/* Along one axis, pixel j of the result starts out `first + j * scale` from the centre. */
typedef struct framing {
    int length;
    float centre, first, scale;
} framing;

/* Where a pixel of the result looks: `fx` and `fy` of a pixel past the one at byte `offset`. */
typedef struct sample {
    int offset;
    float fx, fy;
    bool inside;
} sample;

static inline sample sample_for(framing down, framing across, float k, float row, float column)
{
    const float u = across.first + across.scale * column;
    const float v = down.first + down.scale * row;
    const float stretch = (1 + k * v * v) + k * u * u;
    const float x = across.centre + u * stretch;
    const float y = down.centre + v * stretch;
    const bool inside =
        (x >= 0) & (x <= (float)(across.length - 1)) & (y >= 0) & (y <= (float)(down.length - 1));
    const float sx = inside ? x : 0;
    const float sy = inside ? y : 0;
    /* The last column is all the way from the one before it, so no sample leaves the image. */
    const int x0 = pith_min((int)sx, across.length - 2);
    const int y0 = pith_min((int)sy, down.length - 2);
    return (sample){3 * (y0 * across.length + x0), sx - (float)x0, sy - (float)y0, inside};
}

/* Two neighbouring pixels are six bytes: a word, and the low half of another. */
typedef struct pair {
    uint32_t word, rest;
} pair;

/* A CPU makes this two loads. */
static inline pair pair_from_bytes(const uint8_t *at)
{
    return (pair){at[0] | (uint32_t)at[1] << 8 | (uint32_t)at[2] << 16 | (uint32_t)at[3] << 24,
                  at[4] | (uint32_t)at[5] << 8};
}

/* A GPU cannot load a word from any address, and so cuts the pair out of the two or three that hold it. */
static inline pair pair_from_words(const uint32_t *at, uint32_t skipped)
{
    const uint32_t third = skipped == 3 ? at[2] : 0;
    const uint32_t digits = 0x3210 + 0x1111 * skipped;
    return (pair){pith_pick_bytes(at[0], at[1], digits), pith_pick_bytes(at[1], third, digits)};
}

/* Byte 0 to 5 of a pair. */
static inline uint32_t byte_of(pair p, uint32_t byte)
{
    return pith_pick_bytes(byte < 4 ? p.word : p.rest, 0, 0x4440 + byte % 4);
}

/* A colour in the low three bytes. The four weights are integers that add up to 2^24, so the top byte of a
 * weighted sum is its whole part. Rounding can leave `neither` just below zero, which the sum's first term
 * makes up for. */
static inline uint32_t blend(pair upper, pair lower, float fx, float fy)
{
    const uint32_t right = (uint32_t)(int)(0x1p24F * fx);
    const uint32_t below = (uint32_t)(int)(0x1p24F * fy);
    const uint32_t both = (uint32_t)(int)(0x1p24F * fx * fy);
    const uint32_t neither = (1U << 24) - right - below + both;
    uint32_t sum[3];
    PITH_UNROLL
    for (uint32_t c = 0; c < 3; c++)
        sum[c] = 512 + neither * byte_of(upper, c) + (right - both) * byte_of(upper, c + 3) +
                 (below - both) * byte_of(lower, c) + both * byte_of(lower, c + 3);
    return pith_pick_bytes(pith_pick_bytes(sum[0], sum[1], 0x0073), sum[2], 0x0710);
}

/* The images are also given as words, for use if their rows are `whole_words`. `colours` holds TILE_ROWS *
 * PITCH. */
PITH_TEAM(distort_tiles, team, (FIXED, int, whole_words), (VALUE, framing, down), (VALUE, framing, across),
          (VALUE, float, k), (IN, uint8_t, src), (IN, uint32_t, src_words), (OUT, uint8_t, dst, ALIASED),
          (OUT, uint32_t, dst_words, ALIASED), (SCRATCH, uint32_t, colours))
{
    const int width = across.length;
    const int tiles_across = (width + TILE_COLUMNS - 1) / TILE_COLUMNS;
    const int top = (int)pith_league_rank(team) / tiles_across * TILE_ROWS;
    const int left = (int)pith_league_rank(team) % tiles_across * TILE_COLUMNS;

    PITH_TEAM_FOR_UNROLLED(team, run, TILE_ROWS * TILE_COLUMNS / RUN) {
        const int row = run / SPACING % TILE_ROWS;
        const int first = run / (SPACING * TILE_ROWS) * SPACING * RUN + run % SPACING;
        int offset[RUN];
        float fx[RUN];
        float fy[RUN];
        uint32_t mask[RUN];
        PITH_UNROLL
        for (int j = 0; j < RUN; j++) {
            const sample s =
                sample_for(down, across, k, (float)(top + row), (float)(left + first) + (float)(j * SPACING));
            offset[j] = s.offset;
            fx[j] = s.fx;
            fy[j] = s.fy;
            mask[j] = s.inside ? ~0U : 0;
        }

        uint32_t words[4][RUN];
        PITH_UNROLL
        for (int j = 0; j < RUN; j++) {
            const bool by_words = whole_words && !PITH_ON_CPU;
            const uint32_t at = (uint32_t)offset[j];
            PITH_UNROLL
            for (pith_index r = 0; r < 2; r++) {
                const pair p = by_words ? pair_from_words(src_words + at / 4 + r * (width / 4) * 3, at % 4)
                                        : pair_from_bytes(src + at + r * 3 * width);
                words[2 * r][j] = p.word;
                words[2 * r + 1][j] = p.rest;
            }
        }

        /* A CPU fetches what the next tile will write, and about what it will read. */
        for (int j = 0; j < RUN && PITH_ON_CPU; j += 8) {
            const pith_index ahead = (pith_index)offset[j] + offset[RUN - 1] - offset[0];
            pith_prefetch(src + ahead, 1);
            pith_prefetch(src + ahead + (pith_index)3 * width, 1);
        }
        pith_prefetch(dst + 3 * ((pith_index)(top + row) * width + left + TILE_COLUMNS),
                      (pith_index)3 * TILE_COLUMNS);
        PITH_UNROLL
        for (int j = 0; j < RUN; j++)
            colours[row * PITCH + first + j * SPACING] =
                mask[j] &
                blend((pair){words[0][j], words[1][j]}, (pair){words[2][j], words[3][j]}, fx[j], fy[j]);
    }
    pith_team_barrier(team);

    enum { STORED = PITH_ON_CPU ? TILE_COLUMNS : 4, STORES = TILE_COLUMNS / STORED };
    PITH_TEAM_FOR_UNROLLED(team, run, TILE_ROWS * STORES) {
        const int row = run / STORES;
        const int first = run % STORES * STORED;
        if (top + row >= down.length || left + first >= width)
            continue;
        const uint32_t *from = &colours[row * PITCH + first];
        const uint32_t at = 3 * (uint32_t)((top + row) * width + left + first);
        const int count = pith_min(width - left - first, STORED);
        if (whole_words) {
            uint32_t *to = dst_words + at / 4;
            for (int j = 0; j < (PITH_ON_CPU ? count / 4 : 1); j++, to += 3, from += 4) {
                to[0] = pith_pick_bytes(from[0], from[1], 0x4210);
                to[1] = pith_pick_bytes(from[1], from[2], 0x5421);
                to[2] = pith_pick_bytes(from[2], from[3], 0x6542);
            }
        } else {
            for (int j = 0; j < count; j++)
                for (int colour = 0; colour < 3; colour++)
                    (dst + at)[3 * j + colour] = (uint8_t)(from[j] >> 8 * colour);
        }
    }
}
