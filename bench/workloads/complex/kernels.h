#include "../tuning.h"

PITH_ALLOW_CONTRACTION;

/* The generator's step is s -> MULTIPLIER * s + 1. States wrap modulo 2^64, and lose their top bit on use. */
#define MULTIPLIER UINT64_C(2806196910506780709)

/* Takes each element of a strip from the seed to its own state, by one squaring of the step for each of the
 * `bits` that an index has. */
static inline void jump_ahead(uint64_t seed, pith_index first, int bits, uint64_t state[STRIP])
{
    uint64_t multiplier = MULTIPLIER;
    uint64_t increment = 1;
    for (int k = 0; k < STRIP; k++)
        state[k] = seed;
    PITH_UNROLL
    for (int bit = 0; bit < bits; bit++) {
        for (int k = 0; k < STRIP; k++)
            state[k] =
                ((uint32_t)first + (uint32_t)k) & 1U << bit ? multiplier * state[k] + increment : state[k];
        increment *= multiplier + 1;
        multiplier *= multiplier;
    }
}

static inline double next_uniform(uint64_t *state)
{
    *state = MULTIPLIER * *state + 1;
    return (double)(int64_t)(*state & INT64_MAX) * 0x1p-63;
}

#define PITH_GENERIC_FILE "complex_identities.h"
#define PITH_GENERIC_TYPES PITH_WITH_COMPLEX
#include <pith/generic.h>
