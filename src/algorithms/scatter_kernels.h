/* The end of a scattered sum, in integers: each sum takes the view's old value as one more term, and is
 * rounded once. */
#ifndef PITH_ALGORITHMS_SCATTER_KERNELS_H
#define PITH_ALGORITHMS_SCATTER_KERNELS_H

#include <pith/detail/bins.h>

typedef struct {
    pith_slot_ slot[3];
} pith_binned_sum;

/* A number in base 2^52, from its lowest digit. */
typedef struct {
    int64_t digit[5];
} pith_long_number;

static inline pith_binned_sum pith_with_term(pith_binned_sum sum, pith_slices_ term)
{
    for (uint32_t s = 0; s < 3; ++s) {
        const uint32_t bin = term.bin_ + (term.bin_ % 3 != s);
        const int64_t slice = bin == term.bin_ ? term.low_ : term.high_;
        if (slice && bin % 3 == s)
            sum.slot[s] =
                pith_joined_slots_(sum.slot[s], (pith_slot_){pith_bin_word_(slice, bin / 3 + 1), 0});
    }
    return sum;
}

/* Negative for an empty slot. */
static inline int pith_bin_in(uint64_t word, int slot)
{
    return 3 * ((int)(word & PITH_TAG_MASK_) - 1) + slot;
}

/* Times `sign`, with every digit but the last from 0 to PITH_BIN_MASK_. */
static inline pith_long_number pith_normalised(pith_long_number x, int64_t sign)
{
    int64_t carry = 0;
    for (int d = 0; d < 5; ++d) {
        const int64_t total = sign * x.digit[d] + carry;
        x.digit[d] = d < 4 ? total & PITH_BIN_MASK_ : total;
        carry = total >> PITH_BIN_BITS_;
    }
    return x;
}

/* The bins from `top` - 2 to `top`, and what they have carried. */
static inline pith_long_number pith_number_of(pith_binned_sum sum, int top)
{
    pith_long_number x = {{0}};
    for (int s = 0; s < 3; ++s) {
        const pith_slot_ slot = sum.slot[s];
        const int place = pith_bin_in(slot.word_, s) - top + 2;
        const int64_t carry =
            (slot.carry_ ^ slot.word_) & PITH_TAG_MASK_ ? 0 : (int64_t)slot.carry_ >> PITH_TOTAL_SHIFT_;
        for (int d = 0; d < 3; ++d) {
            x.digit[d] += place == d ? (int64_t)slot.word_ >> PITH_TOTAL_SHIFT_ : 0;
            x.digit[d + 1] += place == d ? carry * (1 << (64 - PITH_TOTAL_SHIFT_ - PITH_BIN_BITS_)) : 0;
        }
    }
    return x;
}

/* The bits of the nearest real to `x`, which is not negative, and whose last digit is in bin `top`. */
static inline uint64_t pith_nearest(pith_long_number x, int top, int bytes)
{
    for (int turn = 0; turn < 4; ++turn) {
        const bool is_short = x.digit[4] == 0;
        for (int d = 4; d >= 0; --d)
            x.digit[d] = !is_short ? x.digit[d] : d > 0 ? x.digit[d - 1] : 0;
        top -= is_short;
    }
    if (x.digit[4] == 0)
        return 0;
    const int zeros = pith_clz64((uint64_t)x.digit[4]), fraction_bits = bytes == 8 ? 52 : 23;
    const uint64_t next = (uint64_t)x.digit[3] << 12 | (uint64_t)x.digit[2] >> 40;
    const bool has_tail = next << zeros || (uint64_t)x.digit[2] << 24 || x.digit[1] || x.digit[0];
    const uint64_t leading = (uint64_t)x.digit[4] << zeros | next >> (64 - zeros);
    const int exponent = PITH_BIN_BITS_ * top + 63 - zeros - 1074 + (bytes == 8 ? 1023 : 127);
    const int dropped = 63 - fraction_bits + pith_max(1 - exponent, 0);
    const uint64_t kept = leading >> dropped, rest = leading << (64 - dropped) | has_tail;
    const uint64_t rounded = kept + (rest > ((uint64_t)1 << 63) - (kept & 1));
    return pith_min(((uint64_t)pith_max(exponent - 1, 0) << fraction_bits) + rounded,
                    (uint64_t)(bytes == 8 ? 2047 : 255) << fraction_bits);
}

static inline uint64_t pith_rounded_sum(pith_binned_sum sum, int bytes)
{
    const uint64_t sign = (uint64_t)1 << (8 * bytes - 1), infinity = bytes == 8 ? 2047UL << 52 : 255UL << 23;
    int top = 0, specials = 0;
    for (int s = 0; s < 3; ++s) {
        top = pith_max(top, pith_bin_in(sum.slot[s].word_, s));
        specials |= (pith_bin_in(sum.slot[s].word_, s) >= PITH_SPECIAL_BIN_) << s;
    }
    if (specials)
        return specials == 1 ? infinity : specials == 2 ? sign | infinity : infinity | infinity >> 1;
    const pith_long_number x = pith_number_of(sum, top);
    const bool is_negative = pith_normalised(x, 1).digit[4] < 0;
    return (is_negative ? sign : 0) | pith_nearest(pith_normalised(x, is_negative ? -1 : 1), top + 2, bytes);
}

#define PITH_GENERIC_FILE "algorithms/scatter_generic.h"
#define PITH_GENERIC_TYPES (PITH_WITH_U32 | PITH_WITH_U64)
#include <pith/generic.h>

#endif
