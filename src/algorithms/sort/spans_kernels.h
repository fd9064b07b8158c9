/* The radix sort of a device without lanes. In a pass every team counts the digits in its span of the keys, a
 * prefix sum turns the counts into places, and the team moves its keys there in order.
 *
 * On the host's threads, where a launch has finished when it returns, passes split the keys by their
 * highest digit until one thread can take each bucket. Elsewhere the host would have to wait to learn of the
 * buckets, so passes go from the lowest digit up, and each kernel works out where the keys now are. */
#ifndef PITH_ALGORITHMS_SORT_SPANS_KERNELS_H
#define PITH_ALGORITHMS_SORT_SPANS_KERNELS_H

#include "algorithms/sort/keys.h"

/* Keys whose digits a vector loop finds, before a scalar loop uses them. */
#define PITH_BATCH_KEYS 256

/* The most keys that are sorted by insertion, and by two digits at a time. */
#define PITH_FEW_KEYS 32
#define PITH_SOME_KEYS 4096

/* The most bytes of keys and values that stay in a core's cache beside their copy. */
#define PITH_CACHED_BYTES (768 << 10)

/* Words that a member copies at once. */
#define PITH_COPIED_WORDS 8

typedef struct pith_sort_pass {
    pith_index count, span; /* keys in all, and per team */
    int32_t order, shift;
} pith_sort_pass;

/* Runs of keys that share their highest digits; each ends where the next begins. */
typedef struct pith_buckets {
    pith_index begin[PITH_DIGITS + 1];
} pith_buckets;

/* Keys that are in the order of their bits from `shift` up, of which those before `next` are finished. */
typedef struct pith_sort_level {
    pith_index next, end;
    int shift;
} pith_sort_level;

/* The shift of the digit that begins with the highest of these bits. */
static inline int pith_highest_digit(uint64_t varying)
{
    return pith_max(64 - pith_clz64(varying) - PITH_DIGIT_BITS, 0);
}

static inline pith_index pith_span_begin(pith_team team, pith_sort_pass pass)
{
    return pith_league_rank(team) * pass.span;
}

static inline pith_index pith_span_end(pith_team team, pith_sort_pass pass)
{
    return pith_min(pith_span_begin(team, pass) + pass.span, pass.count);
}

/* Counts lie digit by digit, and within a digit team by team, so that their prefix sums are places. */
static inline pith_index pith_count_slot(pith_team team, pith_index digit)
{
    return digit * pith_league_size(team) + pith_league_rank(team);
}

/* A value is `words` 32-bit words: none, one or two. */
static inline void pith_move_value(int words, uint32_t *to, pith_index place, const uint32_t *from,
                                   pith_index i)
{
    if (words == 1) {
        to[place] = from[i];
    } else if (words == 2) {
        const uint32_t low = from[2 * i], high = from[2 * i + 1];
        to[2 * place] = low;
        to[2 * place + 1] = high;
    }
}

/* The league shares the copy. A member loads several words before it stores any, to keep a GPU's memory busy.
 */
static inline void pith_copy_words(pith_team team, uint32_t *to, const uint32_t *from, pith_index count)
{
    const pith_index step = pith_team_size(team), stretch = step * PITH_COPIED_WORDS;
    for (pith_index i = pith_league_rank(team) * stretch + pith_team_rank(team); i < count;
         i += pith_league_size(team) * stretch) {
        uint32_t word[PITH_COPIED_WORDS];
        for (int k = 0; k < PITH_COPIED_WORDS; ++k)
            word[k] = from[pith_min(i + k * step, count - 1)];
        for (int k = 0; k < PITH_COPIED_WORDS; ++k)
            if (i + k * step < count)
                to[i + k * step] = word[k];
    }
}

/* After the last pass. Teams that have nothing to do cost less than a range would. */
PITH_TEAM(pith_sort_return, team, (IN, uint64_t, varying), (VALUE, pith_index, key_words),
          (OUT, uint32_t, keys), (IN, uint32_t, spare_keys), (VALUE, pith_index, value_words),
          (OUT, uint32_t, values), (IN, uint32_t, spare_values))
{
    if (!pith_keys_are_away(*varying, 64))
        return;
    pith_copy_words(team, keys, spare_keys, key_words);
    pith_copy_words(team, values, spare_values, value_words);
}

#define PITH_GENERIC_FILE "algorithms/sort/spans_generic.h"
#define PITH_GENERIC_TYPES (PITH_WITH_U32 | PITH_WITH_U64)
#include <pith/generic.h>

#define PITH_GENERIC_FILE "algorithms/sort/buckets_generic.h"
#define PITH_GENERIC_TYPES (PITH_WITH_U32 | PITH_WITH_U64)
#include <pith/generic.h>

#endif
