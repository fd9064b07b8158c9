#include <pith/kernel.h>
#include <stdlib.h>

/* A score times MAX_QUERY, plus a column, fits in 31 bits; the largest such key is the last best column. */
enum { BASES = 5, MAX_QUERY = 1024 };

typedef struct scoring {
    int32_t del_open, del_extend, ins_open, ins_extend, band, end_bonus, zdrop;
} scoring;

PITH_VIEWS(batch, (VALUE, pith_index, max_query), (VALUE, pith_index, max_target), (IN, int32_t, order),
           (IN, uint8_t, query), (IN, uint8_t, target), (IN, int32_t, query_len), (IN, int32_t, target_len),
           (IN, int32_t, seed_score), (IN, int8_t, subst), (OUT, int32_t, score), (OUT, int32_t, query_end),
           (OUT, int32_t, target_end), (OUT, int32_t, full_score), (OUT, int32_t, full_target_end),
           (OUT, int32_t, max_offset));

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

/* Neighbouring pairs should be alike, so they are sorted by these keys, the longest queries first. */
PITH_FOR(extend2_rank, pair, (VALUE, int, max_query), (IN, int32_t, query_len), (OUT, int32_t, keys),
         (OUT, int32_t, order))
{
    keys[pair] = max_query - query_len[pair];
    order[pair] = (int32_t)pair;
}

/* ---- A pair ---- */

typedef struct alignment {
    int32_t pair, columns, rows, seed, band;
    int32_t begin, end; /* the next row's window, which is empty once the pair has ended */
    int32_t best, best_row, best_column, full, full_row, offset;
} alignment;

static inline alignment start_pair(scoring by, const batch *all, int32_t pair)
{
    const int32_t columns = all->query_len[pair];
    const int32_t seed = all->seed_score[pair];
    const int32_t band = band_for(by, best_match_of(all->subst), columns);
    return (alignment){pair,         columns,        all->target_len[pair],
                       seed,         band,           .end = pith_min(columns, band + 1),
                       .best = seed, .best_row = -1, .best_column = -1,
                       .full = -1,   .full_row = -1};
}

static inline void store_pair(const batch *all, const alignment *a)
{
    all->score[a->pair] = a->best;
    all->query_end[a->pair] = a->best_column + 1;
    all->target_end[a->pair] = a->best_row + 1;
    all->full_score[a->pair] = a->full;
    all->full_target_end[a->pair] = a->full_row + 1;
    all->max_offset[a->pair] = a->offset;
}

/* What a column keeps from row to row. Its base of the query is the shift that brings that base's score to
 * the top of a row's `known`; N's is negative. */
typedef struct column {
    int32_t diagonal, deletion, shift;
} column;

static inline column start_column(scoring by, const batch *all, const alignment *a, int j)
{
    return (column){j ? pith_max(0, a->seed - by.ins_open - j * by.ins_extend) : a->seed, 0,
                    j < a->columns ? 24 - 8 * all->query[a->pair * all->max_query + j] : 0};
}

/* ---- A row of its matrix ---- */

typedef struct row {
    uint32_t known;  /* the scores of the target's base against A, C, G and T, from the low byte up */
    int32_t unknown; /* and against N */
    int32_t diagonal, insertion; /* what enters the next cell */
    int32_t key, first, last;    /* of the best cell, and the columns that are not left all zeros */
} row;

static inline row start_row(const batch *all, const alignment *a, int i, int32_t diagonal)
{
    const int8_t *scores = all->subst + (pith_index)BASES * all->target[a->pair * all->max_target + i];
    const uint32_t known = (uint8_t)scores[0] | (uint32_t)(uint8_t)scores[1] << 8 |
                           (uint32_t)(uint8_t)scores[2] << 16 | (uint32_t)(uint8_t)scores[3] << 24;
    return (row){known, (int32_t)scores[4], diagonal, .first = MAX_QUERY};
}

static inline int32_t match_score(const row *r, int32_t diagonal, int32_t shift)
{
    const int32_t known = (int32_t)(r->known << (shift & 31)) >> 24;
    const int32_t extended = diagonal + (shift < 0 ? r->unknown : known);
    return diagonal ? extended : 0;
}

static inline void fill_cell(scoring by, row *r, column *columns, int j)
{
    const int32_t match = match_score(r, r->diagonal, columns[j].shift);
    const int32_t score = pith_max(pith_max(match, columns[j].deletion), r->insertion);
    const int32_t deletion = pith_max(pith_max(columns[j].deletion, match - by.del_open) - by.del_extend, 0);
    r->diagonal = columns[j + 1].diagonal;
    r->insertion = pith_max(r->insertion, match - by.ins_open) - by.ins_extend;
    columns[j].deletion = deletion;
    columns[j + 1].diagonal = score;

    /* A deletion that goes on is less than the score, so it is 0 where that is. */
    r->first = pith_min(r->first, score > 0 ? j + 1 - pith_min(deletion, 1) : MAX_QUERY);
    r->last = score > 0 ? j + 1 : r->last;
    r->key = pith_max(r->key, score * MAX_QUERY + j);
}

/* The score to the left of row i's window. */
static inline int32_t edge_score(scoring by, const alignment *a, int i)
{
    return a->begin ? 0 : pith_max(0, a->seed - by.del_open - (i + 1) * by.del_extend);
}

/* Takes in row i, whose last cell scored `corner`, and moves the window. */
static inline void conclude_row(scoring by, alignment *a, int i, const row *r, int32_t corner)
{
    const int32_t highest = (int32_t)((uint32_t)r->key / MAX_QUERY);
    const int32_t j = r->key & (MAX_QUERY - 1);
    if (a->end == a->columns && corner >= a->full) {
        a->full = corner;
        a->full_row = i;
    }
    if (highest > a->best) {
        a->best = highest;
        a->best_row = i;
        a->best_column = j;
        a->offset = pith_max(a->offset, abs(j - i));
    }
    const int32_t drift = (i - a->best_row) - (j - a->best_column);
    const int32_t fall = a->best - highest - pith_max(drift * by.del_extend, -drift * by.ins_extend);
    const bool goes_on = (highest > 0) & ((by.zdrop == 0) | (fall <= by.zdrop)) & (i + 1 < a->rows);
    a->begin = pith_max(edge_score(by, a, i) > 0 ? 0 : r->first, i + 1 - a->band);
    a->end = goes_on ? pith_min(pith_min(r->last + 2, a->columns), i + a->band + 2) : 0;
}

/* A row starts from the edge of the widest band, so that neighbouring pairs are always in the same column. */
PITH_FOR(extend2_pairs, rank, (VALUE, scoring, by), (VIEWS, batch, all))
{
    alignment a = start_pair(by, &all, all.order[rank]);
    column columns[MAX_QUERY + 1];
    for (int j = 0; j <= a.columns; j++)
        columns[j] = start_column(by, &all, &a, j);
    for (int i = 0; a.begin < a.end; i++) {
        row r = start_row(&all, &a, i, columns[a.begin].diagonal);
        for (int j = pith_max(0, i - by.band); j < a.end; j++)
            if (j >= a.begin)
                fill_cell(by, &r, columns, j);
        columns[a.begin].diagonal = edge_score(by, &a, i);
        columns[a.end].deletion = 0;
        conclude_row(by, &a, i, &r, columns[a.end].diagonal);
    }
    store_pair(&all, &a);
}

#include "extend2_team.h"
