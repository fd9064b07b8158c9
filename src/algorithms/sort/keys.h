/* What every kernel of the sort knows about keys: their order and their digits. */
#ifndef PITH_ALGORITHMS_SORT_KEYS_H
#define PITH_ALGORITHMS_SORT_KEYS_H

#include <pith/kernel.h>

#define PITH_DIGIT_BITS 8
#define PITH_DIGITS 256

/* How the bits of a key are ordered. */
#define PITH_KEYS_UNSIGNED 0
#define PITH_KEYS_SIGNED 1
#define PITH_KEYS_REAL 2

/* A word whose order as an unsigned number is the key's. The two zeros get the same word, as do all NaNs. */
static inline uint32_t pith_ordinal_u32(uint32_t key, int order)
{
    const uint32_t sign = 1U << 31;
    if (order != PITH_KEYS_REAL)
        return key ^ (order == PITH_KEYS_SIGNED ? sign : 0);
    const uint32_t number = key >= sign ? 0 - key : key ^ sign;
    return isnan(pith_f32_from_bits(key)) ? UINT32_MAX : number;
}

static inline uint64_t pith_ordinal_u64(uint64_t key, int order)
{
    const uint64_t sign = (uint64_t)1 << 63;
    if (order != PITH_KEYS_REAL)
        return key ^ (order == PITH_KEYS_SIGNED ? sign : 0);
    const uint64_t number = key >= sign ? 0 - key : key ^ sign;
    return isnan(pith_f64_from_bits(key)) ? UINT64_MAX : number;
}

static inline uint32_t pith_digit_u32(uint32_t key, int order, int shift)
{
    return (pith_ordinal_u32(key, order) >> shift) % PITH_DIGITS;
}

static inline uint32_t pith_digit_u64(uint64_t key, int order, int shift)
{
    return (uint32_t)(pith_ordinal_u64(key, order) >> shift) % PITH_DIGITS;
}

/* `varying` has a bit in each digit in which some keys differ. The other digits get no pass. */
static inline bool pith_digit_varies(uint64_t varying, int shift)
{
    return (varying >> shift & (PITH_DIGITS - 1)) != 0;
}

/* Whether the passes below bit `shift` leave the keys in the spare array. */
static inline bool pith_keys_are_away(uint64_t varying, int shift)
{
    bool away = false;
    for (int earlier = 0; earlier < 64; earlier += PITH_DIGIT_BITS)
        away = away != (earlier + PITH_DIGIT_BITS <= shift && pith_digit_varies(varying, earlier));
    return away;
}

#endif
