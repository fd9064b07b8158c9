/* A radix sort from the lowest digit up. In each pass every team counts the digits in its span of the keys, a
 * prefix sum turns the counts into places, and the team moves its keys there in order.
 *
 * A digit that all keys share is skipped. The host never learns which those are, since it would have to wait,
 * so each kernel works out whether the keys are now in the caller's array or in the spare one.
 *
 * On the host's own memory, where a launch has finished when it returns, the same pass instead splits the
 * keys by their highest digit, until each bucket fits a core's cache and can be sorted there. */
#ifndef PITH_ALGORITHMS_SORT_KERNELS_H
#define PITH_ALGORITHMS_SORT_KERNELS_H

#include <pith/kernel.h>

#define PITH_DIGIT_BITS 8
#define PITH_DIGITS 256

/* The most keys that one lane holds in registers. */
#define PITH_LANE_KEYS 16

/* How the bits of a key are ordered. */
#define PITH_KEYS_UNSIGNED 0
#define PITH_KEYS_SIGNED 1
#define PITH_KEYS_REAL 2

typedef struct pith_sort_pass {
    pith_index count, span; /* keys in all, and per team */
    int32_t order, shift;
} pith_sort_pass;

/* Runs of keys that share their highest digits; each ends where the next begins. */
typedef struct pith_buckets {
    pith_index begin[PITH_DIGITS + 1];
} pith_buckets;

/* `varying` has the bits in which some keys differ. */
PITH_FUNCTION bool pith_digit_varies(uint64_t varying, int shift)
{
    return (varying >> shift & (PITH_DIGITS - 1)) != 0;
}

/* Whether the passes below `shift` leave the keys in the spare array. */
PITH_FUNCTION bool pith_keys_are_away(uint64_t varying, int shift)
{
    bool away = false;
    for (int earlier = 0; earlier + PITH_DIGIT_BITS <= shift; earlier += PITH_DIGIT_BITS)
        away = away != pith_digit_varies(varying, earlier);
    return away;
}

PITH_FUNCTION pith_index pith_span_begin(pith_team team, pith_sort_pass pass)
{
    return pith_league_rank(team) * pass.span;
}

PITH_FUNCTION pith_index pith_span_end(pith_team team, pith_sort_pass pass)
{
    return pith_min(pith_span_begin(team, pass) + pass.span, pass.count);
}

/* Counts lie digit by digit, and within a digit team by team, so that their prefix sums are places. */
PITH_FUNCTION pith_index pith_count_slot(pith_team team, pith_index digit)
{
    return digit * pith_league_size(team) + pith_league_rank(team);
}

/* A value is `words` 32-bit words: none, one or two. */
PITH_FUNCTION void pith_move_value(int words, PITH_GLOBAL uint32_t *to, pith_index place,
                                   PITH_GLOBAL const uint32_t *from, pith_index i)
{
    if (words == 1) {
        to[place] = from[i];
    } else if (words == 2) {
        const uint32_t low = from[2 * i], high = from[2 * i + 1];
        to[2 * place] = low;
        to[2 * place + 1] = high;
    }
}

/* ---- Ranking a tile, on a device with lanes. Each member has its own row of `peers` and of `tallies` ----
 */

/* Every lane brings a digit, and learns how many equal ones the member has seen before it. The lanes find
 * their peers by setting a bit each in their digit's word, which they leave zero again. */
PITH_FUNCTION int pith_rank_digit(pith_team team, PITH_SCRATCH uint32_t *peers, PITH_SCRATCH uint16_t *tally)
{
    const uint32_t own = 1U << pith_vector_rank(team);
    pith_atomic_or(peers, own);
    pith_vector_barrier(team);
    const uint32_t equal = *peers;
    const int earlier = *tally, lower = pith_popcount32(equal & (own - 1));
    pith_vector_barrier(team);
    if (lower == 0) {
        *peers = 0;
        *tally = (uint16_t)(earlier + pith_popcount32(equal));
    }
    pith_vector_barrier(team);
    return earlier + lower;
}

/* Replaces each tally with where those keys begin in the sorted tile. A key at place j of the tile then
 * belongs at shifts[digit] + j, and the cursors move past the tile. It begins and ends with a barrier. */
PITH_FUNCTION void pith_place_digits(pith_team team, PITH_SCRATCH uint16_t *tallies,
                                     PITH_SCRATCH uint32_t *subtotals, PITH_SCRATCH pith_index *cursors,
                                     PITH_SCRATCH pith_index *shifts)
{
    const int member = pith_team_rank(team), members = pith_team_size(team);
    const int first = member * PITH_DIGITS / members, end = (member + 1) * PITH_DIGITS / members;
    pith_team_barrier(team);
    uint32_t total;
    PITH_VECTOR_SCAN(team, SUM, uint32_t, total, last, digit, first, end) {
        if (last)
            shifts[digit] = total;
        for (int m = 0; m < members; ++m)
            total += tallies[m * PITH_DIGITS + (int)digit];
    }
    PITH_VECTOR_SINGLE(team)
        subtotals[member] = total;
    pith_team_barrier(team);

    uint32_t below = 0;
    for (int m = 0; m < members; ++m)
        below += m < member ? subtotals[m] : 0;
    PITH_VECTOR_FOR(team, digit, first, end) {
        uint32_t at = below + (uint32_t)shifts[digit];
        shifts[digit] = cursors[digit] - at;
        for (int m = 0; m < members; ++m) {
            const int slot = m * PITH_DIGITS + (int)digit;
            const uint32_t tally = tallies[slot];
            tallies[slot] = (uint16_t)at;
            at += tally;
        }
        cursors[digit] = shifts[digit] + at;
    }
    pith_team_barrier(team);
}

#define PITH_GENERIC_FILE "algorithms/sort_generic.h"
#define PITH_GENERIC_TYPES (PITH_WITH_U32 | PITH_WITH_U64)
#include <pith/generic.h>

#endif
