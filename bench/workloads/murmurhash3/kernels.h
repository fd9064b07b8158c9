#include <pith/kernel.h>

#include <string.h>

/* Sixteen bytes as two little-endian words; also the state of the hash, and its result. */
typedef struct word_pair {
    alignas(16) uint64_t first;
    uint64_t second;
} word_pair;

/* With the masks, clang knows a rotation before it can merge the left shift into a multiplication. */
static inline uint64_t rotate_left(uint64_t v, uint64_t bits)
{
    return v << (bits & 63) | v >> (-bits & 63);
}

static inline word_pair absorb(word_pair state, word_pair block)
{
    const uint64_t a = 0x87C37B91114253D5U;
    const uint64_t b = 0x4CF5AD432745937FU;
    state.first ^= b * rotate_left(a * block.first, 31);
    state.second ^= a * rotate_left(b * block.second, 33);
    return state;
}

static inline word_pair absorb_whole(word_pair state, word_pair block)
{
    const word_pair mixed = absorb(state, block);
    state.first = 5 * (rotate_left(mixed.first, 27) + state.second) + 0x52DCE729;
    state.second = 5 * (rotate_left(mixed.second, 31) + state.first) + 0x38495AB5;
    return state;
}

static inline uint64_t avalanche(uint64_t v)
{
    v = (v ^ v >> 33) * 0xFF51AFD7ED558CCDU;
    v = (v ^ v >> 33) * 0xC4CEB9FE1A85EC53U;
    return v ^ v >> 33;
}

static inline uint64_t word_at(const uint8_t *at)
{
    uint64_t word;
    memcpy(&word, at, sizeof word);
    return word;
}

/* The bytes in [begin, end), at most eight, extended with zeros. */
static inline uint64_t short_word(const uint8_t *keys, pith_index begin, pith_index end)
{
    uint64_t word = 0;
    for (pith_index j = end - 1; j >= begin; j--)
        word = word << 8 | keys[j];
    return word;
}

enum { FETCHED_AHEAD = 2048 };

/* The hash of the bytes from `begin` to `end`, given the state after those before `at`. */
static inline word_pair finish(word_pair state, const uint8_t *keys, pith_index begin, pith_index at,
                               pith_index end)
{
    for (; at < end - 15; at += 16) {
        pith_prefetch(keys + at + FETCHED_AHEAD, 1);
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
    return hash;
}

static inline word_pair seeded(uint32_t first_seed, pith_index key)
{
    const uint32_t seed = first_seed + (uint32_t)key;
    const word_pair state = {seed, seed};
    return state;
}

PITH_FOR(murmurhash3_keys, i, (VALUE, uint32_t, first_seed), (IN, int64_t, offsets), (IN, uint8_t, keys),
         (OUT, word_pair, hashes))
{
    hashes[i] = finish(seeded(first_seed, i), keys, offsets[i], offsets[i], offsets[i + 1]);
}

#include "warp_kernels.h"
