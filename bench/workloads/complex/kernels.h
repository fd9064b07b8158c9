#include <pith/kernel.h>

PITH_FUSE_PRODUCTS;

/* The generator's step is s -> MULTIPLIER * s + 1. States wrap modulo 2^64, and lose their top bit on use. */
#define MULTIPLIER UINT64_C(2806196910506780709)

/* The state `steps` after the seed, by one squaring of the step for each of the `bits` that `steps` has. */
static inline uint64_t jump_ahead(uint64_t state, uint32_t steps, int bits)
{
    uint64_t multiplier = MULTIPLIER;
    uint64_t increment = 1;
    for (int bit = 0; bit < bits; bit++) {
        state = steps & 1U << bit ? multiplier * state + increment : state;
        increment *= multiplier + 1;
        multiplier *= multiplier;
    }
    return state;
}

static inline double next_uniform(uint64_t *state)
{
    *state = MULTIPLIER * *state + 1;
    return (double)(int64_t)(*state & INT64_MAX) * 0x1p-63;
}

#define PITH_GENERIC_FILE "complex_identities.h"
#define PITH_GENERIC_TYPES PITH_WITH_COMPLEX
#include <pith/generic.h>
