/* The representation of floating-point numbers, and a choice between two of them that is no branch. */
#ifndef PITH_KERNEL_HOST_MATH_BITS_H_
#define PITH_KERNEL_HOST_MATH_BITS_H_

#include <stdint.h>

PITH_FUNCTION uint64_t pith_to_bits_(double x)
{
    uint64_t bits;
    __builtin_memcpy(&bits, &x, sizeof bits);
    return bits;
}

PITH_FUNCTION uint32_t pith_to_bitsf_(float x)
{
    uint32_t bits;
    __builtin_memcpy(&bits, &x, sizeof bits);
    return bits;
}

PITH_FUNCTION double pith_from_bits_(uint64_t bits)
{
    double x;
    __builtin_memcpy(&x, &bits, sizeof x);
    return x;
}

PITH_FUNCTION float pith_from_bitsf_(uint32_t bits)
{
    float x;
    __builtin_memcpy(&x, &bits, sizeof x);
    return x;
}

/* condition ? chosen : otherwise. Given ?: and a constant, gcc copies the code that follows into both arms,
 * and the loop then pays for both or is not vectorised at all. */
PITH_FUNCTION double pith_select_(int condition, double chosen, double otherwise)
{
#ifdef __ARM_FEATURE_SVE /* gcc 12.2 crashes on a mask over a negated value */
    return condition ? chosen : otherwise;
#else
    uint64_t mask = -(uint64_t)(condition != 0);
    return pith_from_bits_((pith_to_bits_(chosen) & mask) | (pith_to_bits_(otherwise) & ~mask));
#endif
}

PITH_FUNCTION float pith_selectf_(int condition, float chosen, float otherwise)
{
#ifdef __ARM_FEATURE_SVE /* gcc 12.2 crashes on a mask over a negated value */
    return condition ? chosen : otherwise;
#else
    uint32_t mask = -(uint32_t)(condition != 0);
    return pith_from_bitsf_((pith_to_bitsf_(chosen) & mask) | (pith_to_bitsf_(otherwise) & ~mask));
#endif
}

/* The smaller of x and limit; a NaN in x stays. */
PITH_FUNCTION double pith_at_most_(double x, double limit)
{
    return pith_select_(limit < x, limit, x);
}

PITH_FUNCTION float pith_at_mostf_(float x, float limit)
{
    return pith_selectf_(limit < x, limit, x);
}

/* The larger of x and limit; a NaN in x stays. */
PITH_FUNCTION double pith_at_least_(double x, double limit)
{
    return pith_select_(limit > x, limit, x);
}

PITH_FUNCTION float pith_at_leastf_(float x, float limit)
{
    return pith_selectf_(limit > x, limit, x);
}

#endif
