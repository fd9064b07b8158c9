/* One row of the alignment matrices of several pairs. A member takes a run of neighbouring columns, and a
 * CPU's vectors go across the pairs. */
#ifndef EXTEND2_ROWS_H
#define EXTEND2_ROWS_H

/* A score times MAX_QUERY, plus a column, fits in 31 bits; the largest such key is the last best column. */
enum { MOST_PAIRS = 16 };

/* What scratch holds for each column and pair. */
enum { DIAGONAL, DELETION, QUERY_BASE, FIELDS };

static inline int slot(int pairs, int column, int field)
{
    return (column * FIELDS + field) * pairs;
}

typedef struct matrix_rows {
    int32_t begin[MOST_PAIRS], end[MOST_PAIRS]; /* the window */
    /* The scores of the row's base of the target: against A, C, G and T from the low byte up, and against N.
     */
    uint32_t known[MOST_PAIRS];
    int32_t unknown[MOST_PAIRS];
    /* Results: the best cell's key, and the first and last columns that are not left all zeros. */
    int32_t key[MOST_PAIRS], first[MOST_PAIRS], last[MOST_PAIRS];
} matrix_rows;

/* The columns [from, to) of one member, and what enters them from the left. */
typedef struct column_run {
    int from, to;
    int32_t diagonal[MOST_PAIRS], insertion[MOST_PAIRS];
} column_run;

/* A base of the query is kept as the shift that brings its score to the top of `known`; N's is negative. */
static inline int32_t shift_of(int base)
{
    return 24 - 8 * base;
}

/* All ones if column j is in pair k's window. The runs cover the union of the windows, which for one pair is
 * its own. Masks keep a compiler from making branches of the stores. */
static inline int32_t window_mask(const matrix_rows *rows, int pairs, int k, int j)
{
    const uint32_t begin = (uint32_t)rows->begin[k];
    return pairs == 1 ? -1 : -(int32_t)((uint32_t)j - begin < (uint32_t)rows->end[k] - begin);
}

static inline int32_t match_score(const matrix_rows *rows, int k, int32_t diagonal, int32_t shift)
{
    const int32_t known = (int32_t)(rows->known[k] << (shift & 31)) >> 24;
    const int32_t unknown = rows->unknown[k];
    const int32_t extended = diagonal + (shift < 0 ? unknown : known);
    return diagonal ? extended : 0;
}

/* Gaps open only from matches, so the insertion that enters a run is a running maximum over the runs before:
 * one from column c arrives at j with the score match + c ins_extend - ins_open - j ins_extend. */
static inline int32_t insertion_into(pith_team team, scoring by, int pairs, int k, const matrix_rows *rows,
                                     const column_run *run, const int32_t *state)
{
    int32_t reach = 0;
    for (int j = run->from; j < run->to; j++) {
        const int32_t diagonal = state[slot(pairs, j, DIAGONAL) + k] & window_mask(rows, pairs, k, j);
        const int32_t match = match_score(rows, k, diagonal, state[slot(pairs, j, QUERY_BASE) + k]);
        reach = pith_max(reach, match + j * by.ins_extend);
    }
    int32_t earlier = 0;
    int32_t running;
    PITH_TEAM_SCAN(team, MAX, int32_t, running, last, member, pith_team_size(team)) {
        if (last)
            earlier = pith_max(running, 0);
        running = pith_max(running, reach);
    }
    return earlier - by.ins_open - run->from * by.ins_extend;
}

/* `cell` is the column's part of scratch. Outside its window a pair's entries keep their values. */
static inline void advance_column(scoring by, int pairs, int j, matrix_rows *rows, column_run *run,
                                  int32_t *cell)
{
    for (int k = 0; k < pairs; k++) {
        const int32_t inside = window_mask(rows, pairs, k, j);
        const int32_t match =
            match_score(rows, k, run->diagonal[k] & inside, cell[slot(pairs, 0, QUERY_BASE) + k]);
        const int32_t deletion = cell[slot(pairs, 0, DELETION) + k];
        const int32_t kept = cell[slot(pairs, 1, DIAGONAL) + k];
        const int32_t score = pith_max(pith_max(match, deletion), run->insertion[k]) & inside;
        const int32_t next_deletion = pith_max(pith_max(deletion, match - by.del_open) - by.del_extend, 0);
        cell[slot(pairs, 0, DELETION) + k] = (next_deletion & inside) | (deletion & ~inside);
        cell[slot(pairs, 1, DIAGONAL) + k] = score | (kept & ~inside);
        run->diagonal[k] = kept;
        run->insertion[k] = pith_max(run->insertion[k], match - by.ins_open) - by.ins_extend;

        /* A deletion that goes on is less than the score, so it is 0 where that is. */
        const int32_t lives = -(int32_t)(score > 0);
        const int32_t first = (j + 1 - pith_min(next_deletion, 1)) | (~lives & MAX_QUERY);
        rows->first[k] = pith_min(rows->first[k], first);
        rows->last[k] = pith_max(rows->last[k], (j + 1) & lives);
        rows->key[k] = pith_max(rows->key[k], score * MAX_QUERY + j);
    }
}

/* Over the columns [left, right). Scratch is not to be read again before a barrier. */
static inline void advance_rows(pith_team team, scoring by, int pairs, int left, int right, matrix_rows *rows,
                                int32_t *state)
{
    const int share = (right - left + pith_team_size(team) - 1) / pith_team_size(team);
    column_run run;
    run.from = pith_min(left + pith_team_rank(team) * share, right);
    run.to = pith_min(run.from + share, right);
    for (int k = 0; k < pairs; k++) {
        run.diagonal[k] = state[slot(pairs, run.from, DIAGONAL) + k];
        run.insertion[k] =
            pith_team_size(team) > 1 ? insertion_into(team, by, pairs, k, rows, &run, state) : 0;
        rows->key[k] = 0;
        rows->first[k] = MAX_QUERY;
        rows->last[k] = 0;
    }
    pith_team_barrier(team);
    for (int j = run.from; j < run.to; j++)
        advance_column(by, pairs, j, rows, &run, state + slot(pairs, j, 0));
    for (int k = 0; k < pairs; k++) {
        PITH_TEAM_JOIN(team, MAX, int32_t, rows->key[k]);
        PITH_TEAM_JOIN(team, MIN, int32_t, rows->first[k]);
        PITH_TEAM_JOIN(team, MAX, int32_t, rows->last[k]);
    }
}

#endif
