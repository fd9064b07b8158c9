/* For speed, a team takes several pairs through their rows in step, or shares the columns of one. */
#include "rows.h"

/* Pairs that go in step should be alike, so they are sorted by these keys, the longest queries first. */
PITH_FOR(extend2_rank, pair, (VALUE, int, max_query), (IN, int32_t, query_len), (OUT, int32_t, keys),
         (OUT, int32_t, order))
{
    keys[pair] = max_query - query_len[pair];
    order[pair] = (int32_t)pair;
}

typedef struct batch {
    int32_t count, max_query, max_target;
} batch;

typedef struct alignments {
    int32_t pair[MOST_PAIRS], columns[MOST_PAIRS], rows[MOST_PAIRS], seed[MOST_PAIRS], band[MOST_PAIRS];
    int32_t best[MOST_PAIRS], best_row[MOST_PAIRS], best_column[MOST_PAIRS];
    int32_t full[MOST_PAIRS], full_row[MOST_PAIRS], offset[MOST_PAIRS];
} alignments;

static inline void start_pair(pith_team team, scoring by, int pairs, int k, alignments *a,
                              const uint8_t *query, int32_t *state)
{
    a->best[k] = a->seed[k];
    a->best_row[k] = a->best_column[k] = a->full[k] = a->full_row[k] = -1;
    a->offset[k] = 0;
    /* The first pair is the longest, and the others' columns are read as far as its own. */
    for (int j = pith_team_rank(team); j <= a->columns[0]; j += pith_team_size(team)) {
        state[slot(pairs, j, DIAGONAL) + k] =
            j ? pith_max(0, a->seed[k] - by.ins_open - j * by.ins_extend) : a->seed[k];
        state[slot(pairs, j, DELETION) + k] = 0;
        state[slot(pairs, j, QUERY_BASE) + k] = j < a->columns[k] ? shift_of(query[j]) : 0;
    }
}

static inline void load_scores(matrix_rows *rows, int k, const int8_t *scores)
{
    rows->known[k] = (uint8_t)scores[0] | (uint32_t)(uint8_t)scores[1] << 8 |
                     (uint32_t)(uint8_t)scores[2] << 16 | (uint32_t)(uint8_t)scores[3] << 24;
    rows->unknown[k] = (int32_t)scores[4];
}

/* Takes in row i of a pair, and sets its next window, which is [0, 0) if the pair has ended. */
static inline void conclude_row(scoring by, int i, int k, int32_t edge, alignments *a, matrix_rows *rows)
{
    const int32_t highest = (int32_t)((uint32_t)rows->key[k] / MAX_QUERY);
    const int32_t column = rows->key[k] & (MAX_QUERY - 1);
    if (highest > a->best[k]) {
        a->best[k] = highest;
        a->best_row[k] = i;
        a->best_column[k] = column;
        a->offset[k] = pith_max(a->offset[k], pith_max(column - i, i - column));
    }
    const int32_t drift = (i - a->best_row[k]) - (column - a->best_column[k]);
    const int32_t fall = a->best[k] - highest - pith_max(drift * by.del_extend, -drift * by.ins_extend);
    const int32_t begin = pith_max(edge > 0 ? 0 : rows->first[k], i + 1 - a->band[k]);
    const int32_t end = pith_min(pith_min(rows->last[k] + 2, a->columns[k]), i + a->band[k] + 2);
    const bool goes_on =
        (highest > 0) & ((by.zdrop == 0) | (fall <= by.zdrop)) & (i + 1 < a->rows[k]) & (begin < end);
    rows->begin[k] = goes_on ? begin : 0;
    rows->end[k] = goes_on ? end : 0;
}

/* Takes the pairs through their rows in step, until the last one ends. */
static inline void align(pith_team team, scoring by, int pairs, alignments *a, pith_index max_target,
                         const uint8_t *target, const int8_t *subst, int32_t *state)
{
    matrix_rows rows;
    for (int k = 0; k < pairs; k++) {
        rows.begin[k] = 0;
        rows.end[k] = pith_min(a->columns[k], a->band[k] + 1);
    }
    int left = 0;
    int right = rows.end[0];
    for (int i = 0; left < right; i++) {
        for (int k = 0; k < pairs; k++)
            load_scores(&rows, k,
                        &subst[(pith_index)BASES * target[a->pair[k] * max_target + (rows.end[k] ? i : 0)]]);
        pith_team_barrier(team);
        advance_rows(team, by, pairs, left, right, &rows, state);
        pith_team_barrier(team);

        int32_t edge[MOST_PAIRS]; /* the score to the left of the window */
        for (int k = 0; k < pairs; k++) {
            edge[k] = rows.begin[k] ? 0 : pith_max(0, a->seed[k] - by.del_open - (i + 1) * by.del_extend);
            const int32_t corner = state[slot(pairs, a->columns[k], DIAGONAL) + k];
            const bool is_full = (rows.end[k] == a->columns[k]) & (corner >= a->full[k]);
            a->full[k] = is_full ? corner : a->full[k];
            a->full_row[k] = is_full ? i : a->full_row[k];
            PITH_TEAM_SINGLE(team) {
                state[slot(pairs, rows.begin[k], DIAGONAL) + k] = edge[k];
                state[slot(pairs, rows.end[k], DELETION) + k] = 0;
            }
        }
        left = MAX_QUERY;
        right = 0;
        for (int k = 0; k < pairs; k++) {
            conclude_row(by, i, k, edge[k], a, &rows);
            left = pith_min(left, rows.end[k] ? rows.begin[k] : MAX_QUERY);
            right = pith_max(right, rows.end[k]);
        }
    }
}

#define KERNEL extend2_singly
#define PAIRS 1
#include "extend2_team.h"

#define KERNEL extend2_in_step
#define PAIRS MOST_PAIRS
#include "extend2_team.h"
