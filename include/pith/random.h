/* Random numbers for kernels, and for host code. They have no state: a draw is a function of a seed, a stream
 * and its own number, so it does not depend on which thread makes it, and it has the same bits on every
 * device.
 *
 * Each of these takes (uint64_t seed, uint64_t stream, uint64_t draw):
 *
 *     uint32_t pith_random_u32            uint64_t pith_random_u64
 *     float    pith_random_uniform_f32    double   pith_random_uniform_f64
 *     float    pith_random_normal_f32     double   pith_random_normal_f64
 *
 * Uniform is on [0, 1); normal has mean 0 and variance 1. All six read the same bits in different ways, so
 * give each its own stream. Not for cryptography. */
#ifndef PITH_RANDOM_H
#define PITH_RANDOM_H

#include <pith/kernel.h>

typedef struct pith_random_block {
    alignas(16) uint32_t word[4];
} pith_random_block;

/* Philox4x32-10, of Salmon, Moraes, Dror and Shaw. Its key is the seed, and its counter is `block` and then
 * `stream`, each with the low word first. A block holds four 32-bit draws, or two of 64 bits. */
PITH_FUNCTION pith_random_block pith_philox(uint64_t seed, uint64_t stream, uint64_t block)
{
    uint32_t a = (uint32_t)block, b = (uint32_t)(block >> 32), c = (uint32_t)stream,
             d = (uint32_t)(stream >> 32);
    PITH_UNROLL
    for (uint32_t turn = 0; turn < 10; ++turn) {
        const uint64_t first = (uint64_t)a * 0xD2511F53U, second = (uint64_t)c * 0xCD9E8D57U;
        a = (uint32_t)(second >> 32) ^ b ^ ((uint32_t)seed + turn * 0x9E3779B9U);
        c = (uint32_t)(first >> 32) ^ d ^ ((uint32_t)(seed >> 32) + turn * 0xBB67AE85U);
        b = (uint32_t)second;
        d = (uint32_t)first;
    }
    const pith_random_block bits = {{a, b, c, d}};
    return bits;
}

/* Selects, because an index that is not constant would push the block out of a GPU's registers. */
PITH_FUNCTION uint32_t pith_random_word_(pith_random_block bits, uint64_t draw)
{
    const uint32_t low = draw & 1 ? bits.word[1] : bits.word[0],
                   high = draw & 1 ? bits.word[3] : bits.word[2];
    return draw & 2 ? high : low;
}

/* Word `draw` of the stream. */
PITH_FUNCTION uint32_t pith_random_u32(uint64_t seed, uint64_t stream, uint64_t draw)
{
    return pith_random_word_(pith_philox(seed, stream, draw / 4), draw);
}

/* Words 2 `draw` and 2 `draw` + 1 of the stream, the first as the low half. */
PITH_FUNCTION uint64_t pith_random_u64(uint64_t seed, uint64_t stream, uint64_t draw)
{
    const pith_random_block bits = pith_philox(seed, stream, draw / 2);
    return (uint64_t)pith_random_word_(bits, 2 * draw + 1) << 32 | pith_random_word_(bits, 2 * draw);
}

/* Taylor's series of atanh(x) / x, sin(x) / x and cos(x), in powers of x squared. */
PITH_CONSTANT double pith_random_series_[3][10] = {
    {1, 1.0 / 3, 1.0 / 5, 1.0 / 7, 1.0 / 9, 1.0 / 11, 1.0 / 13, 1.0 / 15, 1.0 / 17, 1.0 / 19},
    {1, -1.0 / 6, 1.0 / 120, -1.0 / 5040, 1.0 / 362880, -1.0 / 39916800, 1.0 / 6227020800.0,
     -1.0 / 1307674368000.0, 1.0 / 355687428096000.0, -1.0 / 121645100408832000.0},
    {1, -1.0 / 2, 1.0 / 24, -1.0 / 720, 1.0 / 40320, -1.0 / 3628800, 1.0 / 479001600, -1.0 / 87178291200.0,
     1.0 / 20922789888000.0, -1.0 / 6402373705728000.0}};

#define PITH_GENERIC_FILE "pith/kernel/random_generic.h"
#define PITH_GENERIC_TYPES PITH_WITH_REALS
#include <pith/generic.h>

#endif
