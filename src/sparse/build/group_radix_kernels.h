/* Kernels that group a list of entries by their target row, in teams: a radix sort from the lowest digit. The
 * column and the value travel with the target, since fetching them afterwards would cost a memory access
 * each.
 *
 * A team takes a tile of the list, and each of its members a stretch of that, with `held` entries to a lane.
 */
#ifndef PITH_SPARSE_BUILD_GROUP_RADIX_KERNELS_H
#define PITH_SPARSE_BUILD_GROUP_RADIX_KERNELS_H

#include "sparse/build/entry_helpers.h"

#define PITH_MOST_HELD 8

typedef struct pith_digit_pass {
    pith_index entries;
    int32_t shift;
} pith_digit_pass;

/* A lane's entry k is k times the vector length further on. */
static inline pith_index pith_first_held(pith_team team, int held)
{
    const pith_index stretch = pith_league_rank(team) * pith_team_size(team) + pith_team_rank(team);
    return stretch * held * pith_vector_length(team) + pith_vector_rank(team);
}

/* Shares a loop among all the lanes of a team. */
#define PITH_EVERY_LANE_FOR(team, j, n)                                                             \
    for (int j = pith_team_rank(team) * pith_vector_length(team) + pith_vector_rank(team); j < (n); \
         j += pith_team_size(team) * pith_vector_length(team))

/* counts[digit * tiles + tile], whose prefix sums are where each tile's entries of each digit belong. */
PITH_TEAM(pith_count_digits, team, (VALUE, pith_digit_pass, pass), (FIXED, int, bits), (FIXED, int, held),
          (IN, int32_t, targets), (OUT, int64_t, counts), (SCRATCH, int32_t, tallies))
{
    const pith_index first = pith_first_held(team, held), lanes = pith_vector_length(team);
    int32_t target[PITH_MOST_HELD];
    for (int k = 0; k < held; ++k)
        target[k] = first + k * lanes < pass.entries ? targets[first + k * lanes] : -1;
    PITH_EVERY_LANE_FOR(team, digit, 1 << bits)
    tallies[digit] = 0;
    pith_team_barrier(team);
    for (int k = 0; k < held; ++k)
        if (target[k] >= 0)
            pith_atomic_add(&tallies[target[k] >> pass.shift & ((1 << bits) - 1)], 1);
    pith_team_barrier(team);
    PITH_EVERY_LANE_FOR(team, digit, 1 << bits)
    counts[digit * pith_league_size(team) + pith_league_rank(team)] = tallies[digit];
}

/* The rows of a lane's entries, which lie from `low` to `high`. The searches go in step. */
static inline void pith_find_held_rows(const int64_t *offsets, uint32_t low, uint32_t high, pith_index first,
                                       pith_index lanes, int held, int32_t *rows)
{
    for (int k = 0; k < held; ++k)
        rows[k] = (int32_t)low;
    for (uint32_t step = high > low ? 1U << (31 - pith_clz32(high - low)) : 0; step > 0; step /= 2) {
        for (int k = 0; k < held; ++k) {
            const uint32_t later = pith_min((uint32_t)rows[k] + step, high);
            rows[k] = offsets[later] <= first + k * lanes ? (int32_t)later : rows[k];
        }
    }
}

/* Every lane brings a digit, and learns how many of it the member has seen before, in the list's order. */
static inline int32_t pith_rank_digit(pith_team team, int bits, int32_t *tallies, int32_t digit)
{
    const uint32_t alike = pith_vector_match(team, (uint32_t)digit, bits);
    const int32_t before = tallies[digit];
    const int32_t lower = (int32_t)pith_popcount32(alike & ((1U << pith_vector_rank(team)) - 1));
    pith_vector_barrier(team);
    if (lower == 0)
        tallies[digit] = before + (int32_t)pith_popcount32(alike);
    pith_vector_barrier(team);
    return before + lower;
}

/* Gives each digit a run of the tile, in any order, and turns each member's tally into the start of its part
 * of that. What is staged at j then belongs at shifts[digit] + j. The last tally is the room taken so far. */
static inline void pith_allot_digits(pith_team team, int digits, const int64_t *places, int32_t *tallies,
                                     int64_t *shifts)
{
    const int members = pith_team_size(team);
    PITH_EVERY_LANE_FOR(team, digit, digits)
    {
        const int64_t place = places[digit * pith_league_size(team) + pith_league_rank(team)];
        int32_t count = 0;
        for (int member = 0; member < members; ++member)
            count += tallies[member * digits + digit];
        int32_t start = pith_atomic_add(&tallies[(pith_index)members * digits], count);
        shifts[digit] = place - start;
        for (int member = 0; member < members; ++member) {
            const int32_t tally = tallies[member * digits + digit];
            tallies[member * digits + digit] = start;
            start += tally;
        }
    }
}

/* Sorts a tile by one digit in scratch, so that neighbouring lanes then write neighbours. With
 * PITH_FROM_OFFSETS, `columns` are the stretches' first rows. Lanes past the end of the list repeat its last
 * entry, and their copies land after it. */
PITH_TEAM(pith_move_by_digit, team, (VALUE, pith_digit_pass, pass), (FIXED, int, bits), (FIXED, int, held),
          (FIXED, int32_t, source), (FIXED, int, words), (FIXED, bool, paired), (IN, int64_t, places),
          (IN, int64_t, offsets), (IN, int32_t, targets), (IN, int32_t, columns), (IN, uint32_t, values),
          (OUT, int32_t, moved_targets), (OUT, int32_t, moved_columns), (OUT, uint32_t, moved_values),
          (SCRATCH, int32_t, tallies), (SCRATCH, int64_t, shifts), (SCRATCH, uint64_t, staged_indices),
          (SCRATCH, uint64_t, staged_values))
{
    const int digits = 1 << bits, members = pith_team_size(team), lanes = pith_vector_length(team);
    const int length = members * lanes * held;
    const pith_index first = pith_first_held(team, held), last = pass.entries - 1;
    const pith_index stretch = pith_league_rank(team) * members + pith_team_rank(team);
    int32_t *own = tallies + (pith_index)pith_team_rank(team) * digits;

    int32_t target[PITH_MOST_HELD], column[PITH_MOST_HELD], rank[PITH_MOST_HELD];
    uint64_t value[PITH_MOST_HELD];
    for (int k = 0; k < held; ++k) {
        const pith_index at = pith_min(first + (pith_index)k * lanes, last);
        target[k] = targets[at];
        column[k] = source == PITH_FROM_COLUMNS ? columns[at] : (int32_t)at;
        value[k] = pith_read_words(words, paired, values + at * words);
    }
    if (source == PITH_FROM_OFFSETS)
        pith_find_held_rows(offsets, (uint32_t)columns[stretch], (uint32_t)columns[stretch + 1], first, lanes,
                            held, column);
    PITH_VECTOR_FOR(team, digit, digits)
        own[digit] = 0;
    PITH_TEAM_SINGLE(team)
        tallies[(pith_index)members * digits] = 0;
    pith_vector_barrier(team);
    for (int k = 0; k < held; ++k)
        rank[k] = pith_rank_digit(team, bits, own, target[k] >> pass.shift & (digits - 1));
    pith_team_barrier(team);
    pith_allot_digits(team, digits, places, tallies, shifts);
    pith_team_barrier(team);

    for (int k = 0; k < held; ++k) {
        const int32_t at = own[target[k] >> pass.shift & (digits - 1)] + rank[k];
        const pith_index from = first + (pith_index)k * lanes;
        staged_indices[at] = from > last ? UINT64_MAX : (uint64_t)column[k] << 32 | (uint32_t)target[k];
        if (words > 0)
            staged_values[at] = value[k];
        if (words == 4)
            staged_values[length + at] = pith_read_words(2, paired, values + pith_min(from, last) * 4 + 2);
    }
    pith_team_barrier(team);

    for (int k = 0; k < held; ++k) {
        const int at = (k * members + pith_team_rank(team)) * lanes + pith_vector_rank(team);
        const uint64_t indices = staged_indices[at];
        if ((int32_t)indices < 0)
            continue;
        const pith_index place = shifts[(int32_t)indices >> pass.shift & (digits - 1)] + at;
        moved_targets[place] = (int32_t)indices;
        moved_columns[place] = (int32_t)(indices >> 32);
        if (words > 0)
            pith_write_words(words, paired, moved_values + place * words, staged_values[at]);
        if (words == 4)
            pith_write_words(2, paired, moved_values + place * 4 + 2, staged_values[length + at]);
    }
}

/* Once the targets are sorted. */
PITH_FOR(pith_find_row_starts, row, (VALUE, pith_index, entries), (IN, int32_t, targets),
         (OUT, int64_t, offsets))
{
    pith_index low = 0, high = entries;
    while (low < high) {
        const pith_index middle = (low + high) / 2;
        if (targets[middle] < row)
            low = middle + 1;
        else
            high = middle;
    }
    offsets[row] = low;
}

#endif
