#include <pith/kernel.h>

enum { BASES = 5, MAX_QUERY = 1024 };

typedef struct scoring {
    int32_t del_open, del_extend, ins_open, ins_extend, band, end_bonus, zdrop;
} scoring;

static inline int32_t best_match_of(const int8_t *subst)
{
    int32_t best = 0;
    for (int k = 0; k < BASES * BASES; k++)
        best = pith_max(best, subst[k]);
    return best;
}

static inline int32_t band_for(scoring by, int32_t best_match, int32_t query_length)
{
    const int32_t most = query_length * best_match + by.end_bonus;
    const int32_t gap = pith_min((most - by.ins_open) / by.ins_extend, (most - by.del_open) / by.del_extend);
    return pith_min(by.band, pith_max(1, 1 + gap));
}

/* What a column hands from row to row: the score up and to the left of it, and that of a deletion. */
typedef struct column_state {
    int32_t diagonal, deletion;
} column_state;

/* A row's best cell and its last one, and the columns from `first` to `last` that it leaves alive. */
typedef struct row_result {
    int32_t highest, at, corner, first, last;
} row_result;

/* Fills columns [begin, end). `edge` is the score to their left. */
static inline row_result fill_row(scoring by, const int8_t *scores, const uint8_t *query, int begin, int end,
                                  int32_t edge, column_state *columns)
{
    row_result row = {.corner = edge, .first = end + 1, .last = -1};
    int32_t insertion = 0;
    for (int j = begin; j <= end; j++) {
        const column_state old = columns[j];
        const int32_t match = j < end && old.diagonal ? old.diagonal + scores[query[j]] : 0;
        columns[j] = (column_state){
            row.corner,
            j < end ? pith_max(pith_max(old.deletion, match - by.del_open) - by.del_extend, 0) : 0};
        if (columns[j].diagonal || columns[j].deletion) {
            row.first = pith_min(row.first, j);
            row.last = j;
        }
        if (j == end)
            break;
        row.corner = pith_max(pith_max(match, old.deletion), insertion);
        insertion = pith_max(pith_max(insertion, match - by.ins_open) - by.ins_extend, 0);
        row.at = row.corner >= row.highest ? j : row.at;
        row.highest = pith_max(row.highest, row.corner);
    }
    return row;
}

PITH_FOR(extend2_pairs, pair, (VALUE, scoring, by), (IN, uint8_t, query, RANK(2)),
         (IN, uint8_t, target, RANK(2)), (IN, int32_t, query_len), (IN, int32_t, target_len),
         (IN, int32_t, seed_score), (IN, int8_t, subst), (OUT, int32_t, score), (OUT, int32_t, query_end),
         (OUT, int32_t, target_end), (OUT, int32_t, full_score), (OUT, int32_t, full_target_end),
         (OUT, int32_t, max_offset))
{
    const int32_t length = query_len[pair];
    const int32_t seed = seed_score[pair];
    const int32_t band = band_for(by, best_match_of(subst), length);
    column_state columns[MAX_QUERY + 1];
    for (int j = 0; j <= length; j++)
        columns[j] = (column_state){j ? pith_max(0, seed - by.ins_open - j * by.ins_extend) : seed, 0};
    score[pair] = seed;
    full_score[pair] = -1;
    query_end[pair] = target_end[pair] = full_target_end[pair] = max_offset[pair] = 0;

    for (int i = 0, begin = 0, end = pith_min(length, band + 1); i < target_len[pair] && begin < end; i++) {
        const int32_t edge = begin ? 0 : pith_max(0, seed - by.del_open - (i + 1) * by.del_extend);
        const row_result row = fill_row(by, subst + (pith_index)BASES * PITH_AT(target, pair, i),
                                        &PITH_AT(query, pair, 0), begin, end, edge, columns);
        if (end == length && row.corner >= full_score[pair]) {
            full_score[pair] = row.corner;
            full_target_end[pair] = i + 1;
        }
        if (row.highest > score[pair]) {
            score[pair] = row.highest;
            target_end[pair] = i + 1;
            query_end[pair] = row.at + 1;
            max_offset[pair] = pith_max(max_offset[pair], pith_abs(row.at - i));
        }
        const int32_t drift = (i - target_end[pair]) - (row.at - query_end[pair]);
        const int32_t fall =
            score[pair] - row.highest - pith_max(drift * by.del_extend, -drift * by.ins_extend);
        if (row.highest == 0 || (by.zdrop > 0 && fall > by.zdrop))
            break;
        begin = pith_max(row.first, i + 1 - band);
        end = pith_min(pith_min(row.last + 2, length), i + band + 2);
    }
}

#include "extend2_in_step.h"
