#include <pith/kernel.h>
#include <pith/random.h>

/* One half of a sweep. */
typedef struct update {
    int rows, columns; /* of one colour's array */
    int colour;
    uint32_t sweep, key;
    float p2, p4;
    uint32_t word2, word4; /* the least random words that stand for numbers of p2 and p4 or more */
} update;

/* A neighbour on the torus. */
static inline pith_index wrapped(pith_index i, pith_index n)
{
    return i < 0 ? n - 1 : i >= n ? 0 : i;
}

/* 1 if a site's fourth neighbour is stored one column to the left, 0 if one to the right. */
static inline int looks_left(update u, pith_index row)
{
    return (row + u.colour) % 2 == 0;
}

/* The words of sites 4 * group to 4 * group + 3. */
static inline pith_random_block drawn(update u, uint32_t group)
{
    return pith_philox(u.key, (uint32_t)u.colour, (uint64_t)u.sweep << 32 | group);
}

/* A spin flips if two of its neighbours oppose it; a number below p(2) stands in for one of them, and one
 * below p(4) for both. */
static inline uint32_t luck(update u, float number)
{
    return (uint32_t)(number < u.p2) + (uint32_t)(number < u.p4);
}

static inline uint32_t luck_of_word(update u, uint32_t word)
{
    return (uint32_t)(word < u.word2) + (uint32_t)(word < u.word4);
}

/* The luck of a group's four sites, a byte each. */
static inline uint32_t frozen_lucks(update u, const float *uniform, pith_index group)
{
    return luck(u, uniform[4 * group]) | luck(u, uniform[4 * group + 1]) << 8 |
           luck(u, uniform[4 * group + 2]) << 16 | luck(u, uniform[4 * group + 3]) << 24;
}

static inline uint32_t drawn_lucks(update u, uint32_t group)
{
    const pith_random_block bits = drawn(u, group);
    return luck_of_word(u, bits.word[0]) | luck_of_word(u, bits.word[1]) << 8 |
           luck_of_word(u, bits.word[2]) << 16 | luck_of_word(u, bits.word[3]) << 24;
}

/* Updates four spins at once, each in its byte of a word. Bit 1 of a byte tells -1 from +1. */
static inline uint32_t updated(uint32_t spins, uint32_t a, uint32_t b, uint32_t c, uint32_t d, uint32_t lucks)
{
    const uint32_t each = 0x01010101;
    const uint32_t twice_opposed = ((spins ^ a) & 2 * each) + ((spins ^ b) & 2 * each) +
                                   ((spins ^ c) & 2 * each) + ((spins ^ d) & 2 * each);
    const uint32_t flips = (twice_opposed + 2 * lucks + 12 * each) >> 4 & each;
    return spins ^ flips * 0xFE;
}

/* ---- Rows that are whole words, which are little-endian ---- */

static inline void update_word(update u, int words, pith_index row, pith_index word, uint32_t lucks,
                               const uint32_t *other, uint32_t *own)
{
    const pith_index at = row * words + word;
    const uint32_t above = other[wrapped(row - 1, u.rows) * words + word];
    const uint32_t below = other[wrapped(row + 1, u.rows) * words + word];
    const uint32_t to_left = other[at] << 8 | other[row * words + wrapped(word - 1, words)] >> 24;
    const uint32_t to_right = other[at] >> 8 | other[row * words + wrapped(word + 1, words)] << 24;
    own[at] = updated(own[at], above, below, other[at], looks_left(u, row) ? to_left : to_right, lucks);
}

PITH_FOR_2D(ising_frozen_words, row, word, (VALUE, update, u), (FIXED, int, words), (IN, float, uniform),
            (IN, uint32_t, other), (INOUT, uint32_t, own))
{
    update_word(u, words, row, word, frozen_lucks(u, uniform, row * words + word), other, own);
}

PITH_FOR_2D(ising_philox_words, row, word, (VALUE, update, u), (FIXED, int, words), (IN, uint32_t, other),
            (INOUT, uint32_t, own))
{
    update_word(u, words, row, word, drawn_lucks(u, (uint32_t)(row * words + word)), other, own);
}

/* ---- Rows of any length, a site at a time ---- */

static inline void update_site(update u, pith_index row, pith_index column, uint32_t its_luck,
                               const int8_t *other, int8_t *own)
{
    const pith_index at = row * u.columns + column;
    const pith_index beside = wrapped(looks_left(u, row) ? column - 1 : column + 1, u.columns);
    own[at] = (int8_t)updated((uint8_t)own[at], (uint8_t)other[wrapped(row - 1, u.rows) * u.columns + column],
                              (uint8_t)other[wrapped(row + 1, u.rows) * u.columns + column],
                              (uint8_t)other[at], (uint8_t)other[row * u.columns + beside], its_luck);
}

PITH_FOR_2D(ising_frozen_sites, row, column, (VALUE, update, u), (IN, float, uniform), (IN, int8_t, other),
            (INOUT, int8_t, own))
{
    update_site(u, row, column, luck(u, uniform[row * u.columns + column]), other, own);
}

/* The four sites that share a call of the generator may lie in several rows. */
PITH_FOR(ising_philox_sites, group, (VALUE, update, u), (IN, int8_t, other), (INOUT, int8_t, own))
{
    const pith_random_block bits = drawn(u, (uint32_t)group);
    pith_index row = (uint32_t)(4 * group) / (uint32_t)u.columns;
    pith_index column = 4 * group - row * u.columns;
    for (int k = 0; k < 4; k++) {
        if (row < u.rows)
            update_site(u, row, column, luck_of_word(u, bits.word[k]), other, own);
        column = wrapped(column + 1, u.columns);
        row += column == 0;
    }
}
