/* Helpers for kernels that serve all four scalar types, each as NAME_f32 and so on. */
#ifndef PITH_ALGORITHMS_SCALARS_H
#define PITH_ALGORITHMS_SCALARS_H

#include <pith/kernel.h>

#define PITH_GENERIC_FILE "algorithms/scalars_generic.h"
#define PITH_GENERIC_TYPES (PITH_WITH_REALS | PITH_WITH_COMPLEX)
#include <pith/generic.h>

/* For a generic file, in its own type. */
#define PITH_NARROWED(z) PITH_TYPED(pith_narrowed)(z)
#define PITH_FROM_REAL(x) PITH_NARROWED(pith_make_cf64(x, 0))
#define PITH_MAGNITUDE(x) PITH_TYPED(pith_magnitude)(x)

/* Mixes the bits of a number, and gives different numbers different results. */
static inline uint32_t pith_scrambled(uint32_t x)
{
    x = (x ^ x >> 16) * 0x7FEB352DU;
    x = (x ^ x >> 15) * 0x846CA68BU;
    return x ^ x >> 16;
}

/* Element i of a vector without structure, from 1/2 to 1 in size. */
static inline double pith_noise(pith_index i, uint32_t stream)
{
    const uint32_t bits = pith_scrambled((uint32_t)i + 0x9E3779B9U * (stream + 1));
    return (bits & 1 ? -1 : 1) * (0.5 + (bits >> 9) * 0x1p-24);
}

#endif
