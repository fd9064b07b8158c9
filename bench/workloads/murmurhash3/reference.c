#include "workloads/catalog.h"

#include <endian.h>
#include <string.h>

/* The constants of each half of the state. */
static const struct half {
    uint64_t multiplier, addend;
    int word_turn, state_turn;
} halves[2] = {{0x87C37B91114253D5U, 0x52DCE729, 31, 27}, {0x4CF5AD432745937FU, 0x38495AB5, 33, 31}};

static uint64_t turned(uint64_t v, int bits)
{
    return (v >> (64 - bits)) + (v << bits);
}

static uint64_t scrambled(uint64_t word, int half)
{
    return turned(le64toh(word) * halves[half].multiplier, halves[half].word_turn) *
           halves[1 - half].multiplier;
}

static uint64_t finalised(uint64_t v)
{
    static const uint64_t multipliers[] = {0xFF51AFD7ED558CCDU, 0xC4CEB9FE1A85EC53U, 1};
    for (int round = 0; round < 3; round++)
        v = multipliers[round] * (v ^ (v >> 33));
    return v;
}

static void add_across(uint64_t h[2])
{
    h[0] += h[1];
    h[1] += h[0];
}

static void hash(const uint8_t *key, size_t length, uint64_t h[2])
{
    for (size_t block = 0; block < length / 16; block++, key += 16) {
        uint64_t words[2];
        memcpy(words, key, sizeof words);
        for (int half = 0; half < 2; half++) {
            h[half] = turned(h[half] ^ scrambled(words[half], half), halves[half].state_turn);
            h[half] = (h[half] + h[1 - half]) * 5 + halves[half].addend;
        }
    }
    uint64_t tail[2] = {0, 0};
    if (length % 16)
        memcpy(tail, key, length % 16);
    for (int half = 0; half < 2; half++)
        h[half] ^= scrambled(tail[half], half) ^ length;
    add_across(h);
    for (int half = 0; half < 2; half++)
        h[half] = finalised(h[half]);
    add_across(h);
}

void murmurhash3_check(const problem *p, findings *found)
{
    const pith_index n = whole(p, "num_keys");
    const pith_index first_seed = whole(p, "first_seed");
    const int64_t *offsets = input(p, "offsets");
    const uint8_t *keys = input(p, "keys");
    const array *hashes = output(p, "hashes");
#pragma omp parallel for
    for (pith_index i = 0; i < n; i++) {
        const uint64_t seed = (uint64_t)(first_seed + i) & UINT32_MAX;
        uint64_t h[2] = {seed, seed};
        hash(keys + offsets[i], (size_t)(offsets[i + 1] - offsets[i]), h);
        expect_equal(found, hashes, 2 * i, (int64_t)h[0]);
        expect_equal(found, hashes, 2 * i + 1, (int64_t)h[1]);
    }
}
