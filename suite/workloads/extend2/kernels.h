#include <pith/kernel.h>

/* A score times MAX_QUERY, plus a column, fits in 31 bits; the largest such key is the last best column. */
enum { BASES = 5, MAX_QUERY = 1024 };

typedef struct scoring {
    int32_t del_open, del_extend, ins_open, ins_extend, band, end_bonus, zdrop;
} scoring;

/* One row of one pair, over the columns [begin, end). */
typedef struct matrix_row {
    PITH_SCRATCH const int8_t *profile; /* each base of the query against this row's base of the target */
    PITH_SCRATCH int32_t *diagonal;
    PITH_SCRATCH int32_t *deletion;
    PITH_SCRATCH int32_t *cells; /* these two last only for the row */
    PITH_SCRATCH int32_t *reach;
    int32_t begin, end;
    int32_t edge; /* the score to the left of the first column */
} matrix_row;

PITH_FUNCTION int32_t band_for(scoring by, PITH_GLOBAL const int8_t *subst, int32_t query_length)
{
    int32_t best_match = 0;
    for (int k = 0; k < BASES * BASES; k++)
        best_match = pith_max(best_match, subst[k]);
    const int32_t most = query_length * best_match + by.end_bonus;
    const int32_t gap = pith_min((most - by.ins_open) / by.ins_extend, (most - by.del_open) / by.del_extend);
    return pith_min(by.band, pith_max(1, 1 + gap));
}

/* Settles matches and deletions, which need no neighbour, and returns the largest of `reach`. An insertion
 * from column k arrives at a later j with the score reach[k] - ins_open - j ins_extend. */
PITH_FUNCTION int32_t score_matches(scoring by, matrix_row row, int32_t from, int32_t to)
{
    int32_t farthest = 0;
    for (int32_t j = from; j < to; j++) {
        const int32_t extended = row.diagonal[j] + row.profile[j];
        const int32_t match = row.diagonal[j] ? extended : 0;
        const int32_t deletion = row.deletion[j];
        row.cells[j] = pith_max(match, deletion);
        row.deletion[j] = pith_max(pith_max(deletion, match - by.del_open) - by.del_extend, 0);
        row.reach[j] = match + j * by.ins_extend;
        farthest = pith_max(farthest, match + j * by.ins_extend);
    }
    return farthest;
}

/* Each member takes a run of neighbouring columns. Gaps open only from matches, so insertions are a running
 * maximum, and all else is a vector loop. Returns the key of the row's best cell. */
PITH_FUNCTION int32_t advance_row(pith_team team, scoring by, matrix_row row)
{
    const int32_t share = (row.end - row.begin + pith_team_size(team) - 1) / pith_team_size(team);
    const int32_t from = pith_min(row.begin + pith_team_rank(team) * share, row.end);
    const int32_t to = pith_min(from + share, row.end);
    pith_team_barrier(team); /* every member has read what it needs of the row before */
    const int32_t own = score_matches(by, row, from, to);
    int32_t earlier = 0;
    int32_t running;
    PITH_TEAM_SCAN(team, MAX, int32_t, running, last, member, pith_team_size(team)) {
        if (last)
            earlier = pith_max(running, 0);
        running = pith_max(running, own);
    }
    pith_team_barrier(team);

    for (int32_t j = from; j < to; j++) {
        const int32_t here = row.reach[j];
        row.reach[j] = earlier;
        earlier = pith_max(earlier, here);
    }
    int32_t key = 0;
    for (int32_t j = from; j < to; j++) {
        const int32_t cell = pith_max(row.cells[j], row.reach[j] - by.ins_open - j * by.ins_extend);
        row.diagonal[j + 1] = cell;
        key = pith_max(key, cell * MAX_QUERY + j);
    }
    PITH_TEAM_SINGLE(team) {
        row.diagonal[row.begin] = row.edge;
        row.deletion[row.end] = 0;
    }
    PITH_TEAM_JOIN(team, MAX, int32_t, key);
    pith_team_barrier(team);
    return key;
}

/* Drops the columns at both ends that hold only zeros, and adds one to the right. Some column is not zero. */
PITH_FUNCTION matrix_row narrowed(matrix_row row, int32_t query_length)
{
    while (!(row.diagonal[row.begin] | row.deletion[row.begin]))
        row.begin++;
    while (!(row.diagonal[row.end] | row.deletion[row.end]))
        row.end--;
    row.end = pith_min(row.end + 2, query_length);
    return row;
}

/* A team per pair. Each piece of scratch has max_query + 1 elements, and `profiles` BASES times as many. */
PITH_TEAM(extend2_pairs, team, (VALUE, scoring, by), (VALUE, int, max_query), (VALUE, int, max_target),
          (IN, uint8_t, query), (IN, uint8_t, target), (IN, int32_t, query_len), (IN, int32_t, target_len),
          (IN, int32_t, seed_score), (IN, int8_t, subst), (OUT, int32_t, score), (OUT, int32_t, query_end),
          (OUT, int32_t, target_end), (OUT, int32_t, full_score), (OUT, int32_t, full_target_end),
          (OUT, int32_t, max_offset), (SCRATCH, int32_t, diagonal), (SCRATCH, int32_t, deletion),
          (SCRATCH, int32_t, cells), (SCRATCH, int32_t, reach), (SCRATCH, int8_t, profiles))
{
    const pith_index pair = pith_league_rank(team);
    const int32_t columns = query_len[pair];
    const int32_t rows = target_len[pair];
    const int32_t seed = seed_score[pair];
    const int32_t band = band_for(by, subst, columns);
    PITH_TEAM_FOR(team, j, columns + 1) {
        diagonal[j] = j ? pith_max(0, seed - by.ins_open - (int32_t)j * by.ins_extend) : seed;
        deletion[j] = 0;
    }
    PITH_TEAM_FOR(team, j, columns)
        for (pith_index base = 0; base < BASES; base++)
            profiles[base * columns + j] = subst[base * BASES + query[pair * max_query + j]];

    matrix_row row;
    row.diagonal = diagonal;
    row.deletion = deletion;
    row.cells = cells;
    row.reach = reach;
    row.begin = 0;
    row.end = columns;
    int32_t best = seed;
    int32_t best_row = -1;
    int32_t best_column = -1;
    int32_t full = -1;
    int32_t full_row = -1;
    int32_t offset = 0;
    bool alive = true;
    for (int32_t i = 0; alive; i++) {
        row.end = pith_min(row.end, i + band + 1);
        row.profile = profiles + (pith_index)columns * target[pair * max_target + i];
        row.edge = row.begin ? 0 : pith_max(0, seed - by.del_open - (i + 1) * by.del_extend);
        const int32_t key = advance_row(team, by, row);
        const int32_t highest = key / MAX_QUERY;
        const int32_t column = key % MAX_QUERY;
        if (row.end == columns && diagonal[columns] >= full) {
            full = diagonal[columns];
            full_row = i;
        }
        if (highest > best) {
            best = highest;
            best_row = i;
            best_column = column;
            offset = pith_max(offset, pith_max(column - i, i - column));
        }
        const int32_t drift = (i - best_row) - (column - best_column);
        const int32_t fall = best - highest - pith_max(drift * by.del_extend, -drift * by.ins_extend);
        if (highest > 0)
            row = narrowed(row, columns);
        row.begin = pith_max(row.begin, i + 1 - band);
        alive = highest > 0 && (by.zdrop == 0 || fall <= by.zdrop) && i + 1 < rows && row.begin < row.end;
    }

    PITH_TEAM_SINGLE(team) {
        score[pair] = best;
        query_end[pair] = best_column + 1;
        target_end[pair] = best_row + 1;
        full_score[pair] = full;
        full_target_end[pair] = full_row + 1;
        max_offset[pair] = offset;
    }
}
