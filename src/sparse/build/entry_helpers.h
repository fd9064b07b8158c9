/* What the kernels that find and move entries share. */
#ifndef PITH_SPARSE_BUILD_ENTRY_HELPERS_H
#define PITH_SPARSE_BUILD_ENTRY_HELPERS_H

#include <pith/kernel.h>

/* Where the column of a listed entry comes from; see pith_entry_list. */
#define PITH_FROM_POSITION 0
#define PITH_FROM_COLUMNS 1
#define PITH_FROM_OFFSETS 2

/* In a row up to this long, an entry finds its sorted place by counting those that come before it. That takes
 * quadratic time, but has no branches, and beats sorting. */
#define PITH_RANKED_ROW 512

/* The last of rows [row, rows] that starts at or before `entry`: the one that holds it, if any does. The cost
 * grows with the logarithm of the distance from `row`, which must not be past the answer. */
static inline pith_index pith_row_of(const int64_t *offsets, pith_index rows, pith_index row,
                                     pith_index entry)
{
    pith_index step = 1;
    for (; row + step <= rows && offsets[row + step] <= entry; step *= 2)
        row += step;
    for (step /= 2; step > 0; step /= 2)
        if (row + step <= rows && offsets[row + step] <= entry)
            row += step;
    return row;
}

/* Kernels that only move values see each as 0, 1, 2 or 4 words. A macro, because the two sides may each be in
 * a view or in scratch. */
#define PITH_MOVE_VALUE(words, to, to_index, from, from_index)                 \
    do {                                                                       \
        if ((words) == 2) {                                                    \
            (to)[2 * (to_index)] = (from)[2 * (from_index)];                   \
            (to)[2 * (to_index) + 1] = (from)[2 * (from_index) + 1];           \
        } else if ((words) == 1) {                                             \
            (to)[to_index] = (from)[from_index];                               \
        } else if ((words) == 4) {                                             \
            for (int word = 0; word < 4; ++word)                               \
                (to)[4 * (to_index) + word] = (from)[4 * (from_index) + word]; \
        }                                                                      \
    } while (0)

/* The first two words of a value, or as many as it has. A GPU moves them in one access if they are `paired`:
 * aligned to 8 bytes. */
static inline uint64_t pith_read_words(int words, bool paired, const uint32_t *value)
{
    if (paired)
        return *(const pith_any_u64_ *)value;
    return words == 0 ? 0 : words == 1 ? value[0] : (uint64_t)value[1] << 32 | value[0];
}

static inline void pith_write_words(int words, bool paired, uint32_t *value, uint64_t both)
{
    if (paired)
        *(pith_any_u64_ *)value = both;
    for (int word = 0; word < pith_min(words, 2) && !paired; ++word)
        value[word] = (uint32_t)(both >> 32 * word);
}

#endif
