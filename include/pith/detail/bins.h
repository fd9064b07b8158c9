/* Sums of reals whose bits do not depend on the order of the terms; docs/reproducibility.md defines them.
 *
 * Bin b holds the 52 bits whose lowest is worth 2^(52 b - 1074), so a term has slices in at most two. A sum
 * has three slots, and slot s keeps the total, as an integer, of the highest bin with b % 3 == s that any
 * slice has reached. Three more bins, above all numbers, count the infinities and NaNs.
 *
 * A slot is a word with its total in the upper 59 bits and a tag, b / 3 + 1, in the lower four. Zero is
 * empty. What overflows is counted in a second word of that form, and the bit PITH_CARRIED_ of the first says
 * that the second is in use. The words of 16 sums lie together, in six rows. */
#ifndef PITH_DETAIL_BINS_H
#define PITH_DETAIL_BINS_H

#include <pith/kernel.h>

#define PITH_BIN_BITS_ 52
#define PITH_BIN_MASK_ (((int64_t)1 << PITH_BIN_BITS_) - 1)
#define PITH_SPECIAL_BIN_ 42 /* for +inf; -inf and NaN follow */
#define PITH_TAG_MASK_ ((uint64_t)15)
#define PITH_CARRIED_ ((uint64_t)16)
#define PITH_TOTAL_SHIFT_ 5

#define PITH_BIN_ROW_ 16
#define PITH_SUM_WORDS_ 6
#define PITH_TO_CARRY_ ((pith_index)3 * PITH_BIN_ROW_) /* words from a slot's first to its second */

/* `low_` is for `bin_`, and `high_` for the next. */
typedef struct pith_slices_ {
    uint32_t bin_;
    int64_t low_, high_;
} pith_slices_;

typedef struct pith_slot_ {
    uint64_t word_, carry_;
} pith_slot_;

/* `bits` are those of a real of `bytes`. */
PITH_FUNCTION pith_slices_ pith_slices_of_(uint64_t bits, int bytes)
{
    const int fraction_bits = bytes == 8 ? 52 : 23;
    const uint32_t highest = bytes == 8 ? 2047 : 255, exponent = (uint32_t)(bits >> fraction_bits) & highest;
    const uint64_t one = (uint64_t)1 << fraction_bits, fraction = bits & (one - 1);
    const uint64_t significand = fraction | (exponent ? one : 0);
    const int64_t sign = -(int64_t)(bits >> (8 * bytes - 1));
    const uint32_t place = exponent - (exponent > 0) + (bytes == 8 ? 0 : 925), shift = place % PITH_BIN_BITS_;
    pith_slices_ made;
    made.bin_ = place / PITH_BIN_BITS_;
    made.low_ = (((int64_t)(significand << shift) & PITH_BIN_MASK_) ^ sign) - sign;
    made.high_ = ((int64_t)(significand >> (PITH_BIN_BITS_ - shift)) ^ sign) - sign;
    if (exponent == highest) {
        made.bin_ = PITH_SPECIAL_BIN_ + (fraction ? 2 : sign ? 1 : 0);
        made.low_ = 1;
        made.high_ = 0;
    }
    return made;
}

/* Where a slot's first word lies. */
PITH_FUNCTION pith_index pith_slot_place_(pith_index sum, uint32_t slot)
{
    return sum + (sum & -PITH_BIN_ROW_) * (PITH_SUM_WORDS_ - 1) + (pith_index)slot * PITH_BIN_ROW_;
}

PITH_FUNCTION uint64_t pith_bin_word_(int64_t total, uint64_t tag)
{
    return (uint64_t)total << PITH_TOTAL_SHIFT_ | tag;
}

/* What adding the total of `added` to that of `word` carries: -1, 0 or 1. */
PITH_FUNCTION int64_t pith_carry_of_(uint64_t word, uint64_t added)
{
    const uint64_t sum = word + (added & ~(PITH_TAG_MASK_ | PITH_CARRIED_));
    return (int64_t)((sum ^ word) & (sum ^ added)) >= 0 ? 0 : (int64_t)added < 0 ? -1 : 1;
}

/* The word with the higher tag, or their sum if the tags are the same. The first keeps its PITH_CARRIED_. */
PITH_FUNCTION uint64_t pith_joined_words_(uint64_t word, uint64_t added)
{
    const uint64_t tag = added & PITH_TAG_MASK_, held = word & PITH_TAG_MASK_, own = added & ~PITH_CARRIED_;
    return held == tag ? word + (own - tag) : held > tag ? word : own | (word & PITH_CARRIED_);
}

PITH_FUNCTION pith_slot_ pith_joined_slots_(pith_slot_ slot, pith_slot_ added)
{
    const uint64_t tag = added.word_ & PITH_TAG_MASK_;
    const int64_t carry = (slot.word_ & PITH_TAG_MASK_) == tag ? pith_carry_of_(slot.word_, added.word_) : 0;
    slot.carry_ = pith_joined_words_(pith_joined_words_(slot.carry_, added.carry_),
                                     carry ? pith_bin_word_(carry, tag) : 0);
    slot.word_ = pith_joined_words_(slot.word_, added.word_) | (slot.carry_ ? PITH_CARRIED_ : 0);
    return slot;
}

/* Reads a slot, and leaves it empty. */
PITH_FUNCTION pith_slot_ pith_take_slot_(PITH_GLOBAL uint64_t *at)
{
    pith_slot_ taken = {*at, 0};
    if (taken.word_)
        *at = 0;
    if (taken.word_ & PITH_CARRIED_) {
        taken.carry_ = at[PITH_TO_CARRY_];
        at[PITH_TO_CARRY_] = 0;
    }
    return taken;
}

/* ---- Among threads ---- */

/* Joins `added` to the word, which is likely to hold `guess`, and returns what it held. */
PITH_FUNCTION uint64_t pith_join_word_at_(PITH_GLOBAL uint64_t *at, uint64_t guess, uint64_t added)
{
    uint64_t expected;
    do {
        expected = guess;
        guess = pith_atomic_compare_exchange(at, expected, pith_joined_words_(expected, added));
    } while (guess != expected);
    return guess;
}

/* A slot's second word changes rarely, and cannot overflow. */
PITH_FUNCTION void pith_join_carry_(PITH_GLOBAL uint64_t *at, uint64_t added)
{
    pith_atomic_or(at, PITH_CARRIED_);
    pith_join_word_at_(at + PITH_TO_CARRY_, pith_atomic_load(at + PITH_TO_CARRY_), added);
}

/* Notes any overflow of an addition that has found `old`. */
PITH_FUNCTION void pith_note_carry_(PITH_GLOBAL uint64_t *at, uint64_t old, uint64_t added)
{
    const int64_t carry = pith_carry_of_(old, added);
    if (carry)
        pith_join_carry_(at, pith_bin_word_(carry, old & PITH_TAG_MASK_));
}

PITH_FUNCTION void pith_join_slot_at_(PITH_GLOBAL uint64_t *at, pith_slot_ added)
{
    const uint64_t old = pith_join_word_at_(at, 0, added.word_);
    if ((old & PITH_TAG_MASK_) == (added.word_ & PITH_TAG_MASK_))
        pith_note_carry_(at, old, added.word_);
    if (added.carry_)
        pith_join_carry_(at, added.carry_);
}

#endif
