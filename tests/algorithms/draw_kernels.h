#include <pith/random.h>

/* The draws must keep their bits even so. */
PITH_ALLOW_CONTRACTION;

typedef struct draws {
    uint64_t bits64;
    double uniform64, normal64;
    float uniform32, normal32;
    uint32_t bits32, padding;
} draws;

PITH_FUNCTION draws draws_at(uint64_t seed, uint64_t stream, uint64_t draw)
{
    const draws made = {pith_random_u64(seed, stream, draw),
                        pith_random_uniform_f64(seed, stream, draw),
                        pith_random_normal_f64(seed, stream, draw),
                        pith_random_uniform_f32(seed, stream, draw),
                        pith_random_normal_f32(seed, stream, draw),
                        pith_random_u32(seed, stream, draw),
                        0};
    return made;
}

PITH_FOR(draw_each_kind, i, (VALUE, uint64_t, seed), (VALUE, uint64_t, stream), (OUT, draws, out))
{
    out[i] = draws_at(seed, stream, (uint64_t)i);
}
