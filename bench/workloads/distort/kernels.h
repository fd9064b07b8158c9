#include <pith/kernel.h>

PITH_FUSE_PRODUCTS;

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

static inline pair pair_from_bytes(const uint8_t *at)
{
    return (pair){at[0] | (uint32_t)at[1] << 8 | (uint32_t)at[2] << 16 | (uint32_t)at[3] << 24,
                  at[4] | (uint32_t)at[5] << 8};
}

/* Half as many loads: this cuts the pair at byte `offset` out of the two or three words that hold it. */
static inline pair pair_from_words(const uint32_t *words, int offset)
{
    const uint64_t first = words[offset >> 2];
    const uint64_t second = words[(offset >> 2) + 1];
    const uint64_t last = words[(offset + 5) >> 2];
    const int skipped = 8 * (offset & 3);
    return (pair){(uint32_t)((second << 32 | first) >> skipped),
                  (uint32_t)((last << 32 | second) >> skipped)};
}

/* Byte 0 to 5 of a pair. */
static inline uint32_t byte_of(pair p, uint32_t byte)
{
    return pith_pick_bytes(byte < 4 ? p.word : p.rest, 0, 0x4440 + byte % 4);
}

/* The four weights are integers that add up to 2^24, so the top byte of a weighted sum is its whole part.
 * Rounding can leave `neither` just below zero, which the sum's first term makes up for. */
static inline uint32_t blend(pair upper, pair lower, uint32_t colour, float fx, float fy)
{
    const uint32_t right = (uint32_t)(int)(0x1p24F * fx);
    const uint32_t below = (uint32_t)(int)(0x1p24F * fy);
    const uint32_t both = (uint32_t)(int)(0x1p24F * fx * fy);
    const uint32_t neither = (1U << 24) - right - below + both;
    const uint32_t sum = 512 + neither * byte_of(upper, colour) +
                         (right - both) * byte_of(upper, colour + 3) +
                         (below - both) * byte_of(lower, colour) + both * byte_of(lower, colour + 3);
    return sum >> 24;
}

/* The source is also given as words, for use if its rows are `whole_words`. */
PITH_FOR_2D(distort_pixels, row, column, (FIXED, int, whole_words), (VALUE, framing, down),
            (VALUE, framing, across), (VALUE, float, k), (IN, uint8_t, src), (IN, uint32_t, src_words),
            (OUT, uint8_t, dst))
{
    const int pitch = 3 * across.length;
    const sample s = sample_for(down, across, k, (float)(int)row, (float)(int)column);
    const pair upper = whole_words ? pair_from_words(src_words, s.offset) : pair_from_bytes(src + s.offset);
    const pair lower = whole_words ? pair_from_words(src_words + pitch / 4, s.offset)
                                   : pair_from_bytes(src + pitch + s.offset);
    for (uint32_t colour = 0; colour < 3; colour++)
        dst[row * pitch + 3 * column + colour] =
            s.inside ? (uint8_t)blend(upper, lower, colour, s.fx, s.fy) : 0;
}
