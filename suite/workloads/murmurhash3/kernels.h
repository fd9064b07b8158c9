#include <pith/kernel.h>

/* Sixteen bytes as two little-endian words; also the state of the hash, and its result. */
typedef struct word_pair {
    alignas(16) uint64_t first;
    uint64_t second;
} word_pair;

/* Wide loads that a GPU thread has in flight. */
enum { AHEAD = 4 };

PITH_FUNCTION uint64_t rotate_left(uint64_t v, int bits)
{
    return v << bits | v >> (64 - bits);
}

PITH_FUNCTION word_pair absorb(word_pair state, word_pair block)
{
    const uint64_t a = 0x87C37B91114253D5U;
    const uint64_t b = 0x4CF5AD432745937FU;
    state.first ^= b * rotate_left(a * block.first, 31);
    state.second ^= a * rotate_left(b * block.second, 33);
    return state;
}

PITH_FUNCTION word_pair absorb_whole(word_pair state, word_pair block)
{
    const word_pair mixed = absorb(state, block);
    state.first = 5 * (rotate_left(mixed.first, 27) + state.second) + 0x52DCE729;
    state.second = 5 * (rotate_left(mixed.second, 31) + state.first) + 0x38495AB5;
    return state;
}

PITH_FUNCTION uint64_t avalanche(uint64_t v)
{
    v = (v ^ v >> 33) * 0xFF51AFD7ED558CCDU;
    v = (v ^ v >> 33) * 0xC4CEB9FE1A85EC53U;
    return v ^ v >> 33;
}

/* A CPU's compiler makes this one load. */
PITH_FUNCTION uint64_t word_at(PITH_GLOBAL const uint8_t *at)
{
    return (uint64_t)at[0] | (uint64_t)at[1] << 8 | (uint64_t)at[2] << 16 | (uint64_t)at[3] << 24 |
           (uint64_t)at[4] << 32 | (uint64_t)at[5] << 40 | (uint64_t)at[6] << 48 | (uint64_t)at[7] << 56;
}

/* The bytes in [begin, end), at most eight, extended with zeros. */
PITH_FUNCTION uint64_t short_word(PITH_GLOBAL const uint8_t *keys, pith_index begin, pith_index end)
{
    uint64_t word = 0;
    for (pith_index j = end - 1; j >= begin; j--)
        word = word << 8 | keys[j];
    return word;
}

/* The sixteen bytes that start `skipped` bytes into `low` and run on into `high`. */
PITH_FUNCTION word_pair straddle(word_pair low, word_pair high, int skipped)
{
    const uint64_t w0 = skipped < 8 ? low.first : low.second;
    const uint64_t w1 = skipped < 8 ? low.second : high.first;
    const uint64_t w2 = skipped < 8 ? high.first : high.second;
    const int bits = skipped % 8 * 8;
    const word_pair block = {w0 >> bits | w1 << 1 << (63 - bits), w1 >> bits | w2 << 1 << (63 - bits)};
    return block;
}

/* `aligned` is `keys` again, and its first `wide` elements may be read: a GPU cannot load a word from any
 * address, and so cuts blocks out of those. Other blocks, on a CPU all of them, are read as bytes. */
PITH_FOR(murmurhash3_keys, i, (VALUE, uint32_t, first_seed), (IN, int64_t, offsets), (IN, uint8_t, keys),
         (VALUE, pith_index, wide), (IN, word_pair, aligned), (OUT, word_pair, hashes))
{
    const pith_index begin = offsets[i];
    const pith_index end = offsets[i + 1];
    const uint32_t seed = first_seed + (uint32_t)i;
    word_pair state = {seed, seed};

    const pith_index first = begin / 16;
    const int skipped = (int)(begin % 16);
    const int blocks = (int)pith_max(pith_min((end - begin) / 16, wide - 1 - first), 0);
    word_pair held[AHEAD + 1] = {{0, 0}};
    if (blocks > 0)
        held[0] = aligned[first];
    for (int done = 0; done < blocks; done += AHEAD) {
        PITH_UNROLL
        for (int k = 1; k <= AHEAD; k++)
            held[k] = aligned[first + pith_min(done + k, blocks)];
        PITH_UNROLL
        for (int k = 0; k < AHEAD; k++)
            if (done + k < blocks)
                state = absorb_whole(state, straddle(held[k], held[k + 1], skipped));
        held[0] = held[AHEAD];
    }

    pith_index at = begin + 16 * (pith_index)blocks;
    for (; at + 16 <= end; at += 16) {
        const word_pair block = {word_at(keys + at), word_at(keys + at + 8)};
        state = absorb_whole(state, block);
    }
    const word_pair tail = {short_word(keys, at, pith_min(at + 8, end)), short_word(keys, at + 8, end)};
    state = absorb(state, tail);

    const uint64_t s = state.first ^ (uint64_t)(end - begin);
    const uint64_t t = state.second ^ (uint64_t)(end - begin);
    const uint64_t x = avalanche(s + t);
    const uint64_t y = avalanche(s + 2 * t);
    const word_pair hash = {x + y, x + 2 * y};
    hashes[i] = hash;
}
