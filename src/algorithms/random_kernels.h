/* Each index makes one Philox block, and stores all its draws at once. */
#ifndef PITH_ALGORITHMS_RANDOM_KERNELS_H
#define PITH_ALGORITHMS_RANDOM_KERNELS_H

#include <pith/random.h>

/* Where in a stream a view begins. */
typedef struct pith_random_origin {
    uint64_t seed, stream, block;
} pith_random_origin;

static inline pith_random_block pith_block_after(pith_random_origin origin, pith_index i)
{
    return pith_philox(origin.seed, origin.stream, origin.block + (uint64_t)i);
}

PITH_FOR(pith_fill_bits, i, (VALUE, pith_random_origin, origin), (OUT, pith_random_block, out))
{
    const pith_random_block bits = pith_block_after(origin, i);
    for (int part = 0; part < 4; ++part)
        out[i].word[part] = bits.word[part];
}

PITH_FOR(pith_fill_uniform_f32, i, (VALUE, pith_random_origin, origin), (OUT, pith_random_block, out))
{
    const pith_random_block bits = pith_block_after(origin, i);
    for (uint64_t part = 0; part < 4; ++part)
        out[i].word[part] = pith_f32_bits(pith_uniform_f32_(bits, part));
}

PITH_FOR(pith_fill_normal_f32, i, (VALUE, pith_random_origin, origin), (OUT, pith_random_block, out))
{
    const pith_random_block bits = pith_block_after(origin, i);
    out[i].word[0] = pith_f32_bits(pith_normal_f32_(bits, 0));
    out[i].word[1] = pith_f32_bits(pith_normal_f32_(bits, 1));
    out[i].word[2] = pith_f32_bits(pith_normal_f32_(bits, 2));
    out[i].word[3] = pith_f32_bits(pith_normal_f32_(bits, 3));
}

PITH_FOR(pith_fill_uniform_f64, i, (VALUE, pith_random_origin, origin), (OUT, pith_cf64, out))
{
    const pith_random_block bits = pith_block_after(origin, i);
    out[i] = pith_make_cf64(pith_uniform_f64_(bits, 0), pith_uniform_f64_(bits, 1));
}

PITH_FOR(pith_fill_normal_f64, i, (VALUE, pith_random_origin, origin), (OUT, pith_cf64, out))
{
    const pith_random_block bits = pith_block_after(origin, i);
    out[i] = pith_make_cf64(pith_normal_f64_(bits, 0), pith_normal_f64_(bits, 1));
}

#endif
