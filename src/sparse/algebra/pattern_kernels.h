/* The structure of a product or a sum. */
#ifndef PITH_SPARSE_ALGEBRA_PATTERN_KERNELS_H
#define PITH_SPARSE_ALGEBRA_PATTERN_KERNELS_H

#include "sparse/algebra/rows.h"

/* A pass over the rows of A B. It counts those that no earlier pass could, whose lengths are negative, or it
 * lists those whose lengths are above `above`, up to what its table takes. */
typedef struct pith_pattern_pass {
    pith_index rows, above;
    int32_t lists, bits;
} pith_pattern_pass;

static inline int pith_room_in(int bits)
{
    return 5 << (bits - 3);
}

static inline bool pith_is_due(pith_pattern_pass pass, pith_index most, pith_index i, const int64_t *offsets)
{
    return pass.lists ? offsets[i + 1] - offsets[i] > pass.above && offsets[i + 1] - offsets[i] <= most
                      : pass.above == 0 || offsets[i] < 0;
}

/* Returns whether there is room for more. The first of `found` counts those after it. */
static inline bool pith_note_column(int32_t column, int bits, int32_t *table, int32_t *found)
{
    for (uint32_t slot = (uint32_t)column * 0x9E3779B1U >> (32 - bits);;
         slot = (slot + 1) & ((1U << bits) - 1)) {
        const int32_t held = pith_atomic_compare_exchange(&table[slot], -1, column);
        if (held == column)
            return true;
        if (held < 0) {
            const int32_t count = pith_atomic_add(found, 1) + 1;
            found[count] = column;
            return count <= pith_room_in(bits);
        }
    }
}

/* A member takes a row at a time, and collects its columns in a hash table. Each lane can add one more than
 * there is room for. */
PITH_TEAM(pith_visit_short_rows, team, (VALUE, pith_pattern_pass, pass), (IN, int64_t, a_offsets),
          (IN, int32_t, a_columns), (IN, int64_t, b_offsets), (IN, int32_t, b_columns),
          (INOUT, int64_t, offsets), (OUT, int32_t, columns), (INOUT, int32_t, has_longer),
          (SCRATCH, int32_t, tables))
{
    int32_t *table = tables + (pith_team_rank(team) << (pass.bits + 1)), *found = table + (1 << pass.bits);
    const pith_index step = pith_league_size(team) * pith_team_size(team);
    for (pith_index i = pith_league_rank(team) * pith_team_size(team) + pith_team_rank(team); i < pass.rows;
         i += step) {
        if (!pith_is_due(pass, pith_room_in(pass.bits), i, offsets))
            continue;
        pith_vector_barrier(team);
        PITH_VECTOR_FOR(team, slot, (1 << pass.bits) + 1)
            table[slot] = -(slot < 1 << pass.bits);
        pith_vector_barrier(team);
        bool has_room = true;
        PITH_VECTOR_FOR(team, e, a_offsets[i], a_offsets[i + 1])
            for (pith_index f = b_offsets[a_columns[e]], end = b_offsets[a_columns[e] + 1];
                 has_room && f < end; ++f)
                has_room = pith_note_column(b_columns[f], pass.bits, table, found);
        pith_vector_barrier(team);
        const int count = found[0];
        if (pass.lists) {
            PITH_VECTOR_FOR(team, k, count) {
                int rank = 0;
                for (int other = 1; other <= count; ++other)
                    rank += found[other] < found[1 + k];
                columns[offsets[i] + rank] = found[1 + k];
            }
        } else {
            PITH_VECTOR_SINGLE(team) {
                offsets[i] = count <= pith_room_in(pass.bits) ? count : -1;
                if (count > pith_room_in(pass.bits))
                    pith_atomic_max(has_longer, 1);
            }
        }
    }
}

/* A team takes a row at a time, and has `words` of zeros with a bit for each column. */
PITH_TEAM(pith_visit_long_rows, team, (VALUE, pith_pattern_pass, pass), (VALUE, pith_index, words),
          (IN, int64_t, a_offsets), (IN, int32_t, a_columns), (IN, int64_t, b_offsets),
          (IN, int32_t, b_columns), (INOUT, int64_t, offsets), (OUT, int32_t, columns),
          (INOUT, uint32_t, all_marks))
{
    uint32_t *marks = all_marks + pith_league_rank(team) * words;
    for (pith_index i = pith_league_rank(team); i < pass.rows; i += pith_league_size(team)) {
        if (!pith_is_due(pass, INT32_MAX, i, offsets))
            continue;
        PITH_TEAM_FOR(team, e, a_offsets[i], a_offsets[i + 1])
            PITH_VECTOR_FOR(team, f, b_offsets[a_columns[e]], b_offsets[a_columns[e] + 1])
                pith_atomic_or(&marks[b_columns[f] >> 5], 1U << (b_columns[f] & 31));
        pith_team_barrier(team);

        /* Each lane has a run of the words. */
        const int lanes = pith_team_size(team) * pith_vector_length(team);
        const pith_index length = words / lanes + 1;
        const pith_index begin = pith_min(
            length * (pith_team_rank(team) * pith_vector_length(team) + pith_vector_rank(team)), words);
        const pith_index end = pith_min(begin + length, words);
        int32_t own = 0, in_member, in_team, before = 0;
        for (pith_index word = begin; word < end; ++word)
            own += pith_popcount32(marks[word]);
        PITH_VECTOR_SCAN(team, SUM, int32_t, in_member, last, lane, pith_vector_length(team)) {
            before = last ? in_member : before;
            in_member += own;
        }
        int32_t earlier = 0;
        PITH_TEAM_SCAN(team, SUM, int32_t, in_team, last, member, pith_team_size(team)) {
            earlier = last ? in_team : earlier;
            in_team += in_member;
        }
        for (pith_index word = begin, to = pass.lists ? offsets[i] + earlier + before : 0; word < end;
             marks[word++] = 0)
            for (uint32_t bits = pass.lists ? marks[word] : 0; bits; bits &= bits - 1)
                columns[to++] = (int32_t)(32 * word + pith_lowest_bit(bits));
        pith_team_barrier(team);
        if (!pass.lists)
            PITH_TEAM_SINGLE(team)
                offsets[i] = in_team;
    }
}

PITH_REDUCE(pith_find_falling_row, i, (MAX, int32_t, falls), (IN, int64_t, offsets), (IN, int32_t, columns))
{
    for (pith_index e = offsets[i] + 1; e < offsets[i + 1]; ++e)
        *falls = pith_max(*falls, (int32_t)(columns[e - 1] >= columns[e]));
}

/* Each row of A followed by that of B, which is the identity if `b_is_identity`. Over one more than the rows.
 */
PITH_FOR(pith_join_rows, i, (VALUE, pith_index, rows), (VALUE, bool, b_is_identity), (IN, int64_t, a_offsets),
         (IN, int32_t, a_columns), (IN, int64_t, b_offsets), (IN, int32_t, b_columns),
         (OUT, int64_t, offsets), (OUT, int32_t, columns))
{
    pith_index to = a_offsets[i] + (b_is_identity ? i : b_offsets[i]);
    offsets[i] = to;
    if (i == rows)
        return;
    for (pith_index e = a_offsets[i]; e < a_offsets[i + 1]; ++e)
        columns[to++] = a_columns[e];
    if (b_is_identity)
        columns[to] = (int32_t)i;
    for (pith_index e = b_offsets[i]; !b_is_identity && e < b_offsets[i + 1]; ++e)
        columns[to++] = b_columns[e];
}

#endif
