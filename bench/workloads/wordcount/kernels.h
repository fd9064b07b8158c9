#include "../tuning.h"

/* Setting bit 5 makes a capital its small letter. */
static inline bool is_letter(uint8_t byte)
{
    return (uint8_t)((byte | 0x20) - 'a') < 26;
}

/* The words that start in [begin, end), which must be few enough for a byte to count: a CPU then keeps a
 * counter in every byte of a vector. */
static inline uint8_t starts_between(const uint8_t *text, pith_index begin, pith_index end)
{
    uint8_t starts = 0;
    for (pith_index i = begin; i < end; i++)
        starts = (uint8_t)(starts + (is_letter(text[i]) > is_letter(text[i - 1])));
    return starts;
}

/* At most every second byte starts a word, so a span has at most 224. */
enum { SPAN = 448, AHEAD = 16 * SPAN };

/* The words that start at byte `from` or later. Spans begin one byte on, so that each has a byte before it.
 */
PITH_REDUCE(wordcount_spans, k, (SUM, int32_t, count), (VALUE, pith_index, from), (VALUE, pith_index, n),
            (IN, uint8_t, text))
{
    const pith_index begin = from + 1 + k * SPAN;
    pith_prefetch(text + begin + AHEAD, SPAN);
    *count += begin + SPAN <= n ? starts_between(text, begin, begin + SPAN) : starts_between(text, begin, n);
    if (k == 0)
        *count += is_letter(text[from]) && !(from > 0 && is_letter(text[from - 1]));
}

/* Bit 7 of each byte says whether it is a letter. Seven bits plus a bias carry into the eighth, no further.
 */
static inline uint32_t letter_flags(uint32_t bytes)
{
    const uint32_t each = 0x01010101U;
    const uint32_t small = (bytes | 0x20 * each) & 0x7F * each;
    return (small + (0x80 - 'a') * each) & ~(small + (0x7F - 'z') * each) & ~bytes & 0x80 * each;
}

/* For GPUs, which are little-endian: 16 bytes a load, classified four at a time. `quads` is `text` again. The
 * body has no branch, so the loads of several indices overlap. */
PITH_REDUCE(wordcount_quads, k, (SUM, int32_t, count), (IN, uint8_t, text), (IN, quad_u32, quads))
{
    const quad_u32 quad = quads[k];
    const uint32_t byte_before = text[16 * k - (k > 0)];
    uint32_t earlier = k > 0 ? letter_flags(byte_before << 24) : 0;
    uint32_t starts = 0;
    PITH_UNROLL
    for (int part = 0; part < 4; part++) {
        const uint32_t letters = letter_flags(quad.v[part]);
        starts |= (letters & ~(letters << 8 | earlier >> 24)) >> part;
        earlier = letters;
    }
    *count += pith_popcount32(starts);
}
