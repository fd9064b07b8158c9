#include "workloads/catalog.h"

#include <stdlib.h>

enum { COLUMNS = 1025 };
enum { SCORE, QUERY_END, TARGET_END, FULL_SCORE, FULL_TARGET_END, MAX_OFFSET, RESULTS };

typedef struct rules {
    int del_open, del_extend, ins_open, ins_extend, band, end_bonus, zdrop;
    const int8_t *subst;
} rules;

typedef struct alignment {
    const uint8_t *query, *target;
    int q, t, seed;
    int a, b; /* the window */
    int d[COLUMNS], e[COLUMNS], h[COLUMNS];
    int results[RESULTS];
} alignment;

static int larger(int x, int y)
{
    return x > y ? x : y;
}

static int smaller(int x, int y)
{
    return x < y ? x : y;
}

static int band_used(const rules *r, int q)
{
    int top = 0; /* not a double: gcc 12.2 for aarch64 crashes on a loop of fmax over bytes */
    for (int k = 0; k < 25; k++)
        top = larger(top, r->subst[k]);
    double rho = (double)q * top + r->end_bonus;
    double gap = floor(fmin((rho - r->ins_open) / r->ins_extend, (rho - r->del_open) / r->del_extend));
    return (int)fmin(r->band, fmax(1, 1 + gap));
}

/* Computes H, then the new D and E, and returns the last column with the largest H. */
static int fill_row(const rules *r, alignment *s, int i)
{
    int f = 0;
    for (int j = s->a; j < s->b; j++) {
        int m = s->d[j] == 0 ? 0 : s->d[j] + r->subst[5 * s->target[i] + s->query[j]];
        s->h[j] = larger(m, larger(s->e[j], f));
        f = larger(0, larger(f - r->ins_extend, m - r->ins_open - r->ins_extend));
        s->e[j] = larger(0, larger(s->e[j] - r->del_extend, m - r->del_open - r->del_extend));
    }
    int top = 0;
    for (int j = s->a; j < s->b; j++) {
        s->d[j + 1] = s->h[j];
        top = larger(top, s->h[j]);
    }
    s->e[s->b] = 0;
    s->d[s->a] = s->a == 0 ? larger(0, s->seed - r->del_open - (i + 1) * r->del_extend) : 0;
    int c = s->b - 1;
    while (s->h[c] != top)
        c--;
    return c;
}

/* False if the alignment stops here. */
static bool judge_row(const rules *r, alignment *s, int i, int c)
{
    int *results = s->results;
    if (s->b == s->q && s->h[s->q - 1] >= results[FULL_SCORE]) {
        results[FULL_SCORE] = s->h[s->q - 1];
        results[FULL_TARGET_END] = i + 1;
    }
    if (s->h[c] == 0)
        return false;
    if (s->h[c] > results[SCORE]) {
        results[SCORE] = s->h[c];
        results[TARGET_END] = i + 1;
        results[QUERY_END] = c + 1;
        results[MAX_OFFSET] = larger(results[MAX_OFFSET], abs(c - i));
        return true;
    }
    int delta = (i - results[TARGET_END]) - (c - results[QUERY_END]);
    int gamma = delta > 0 ? delta * r->del_extend : -delta * r->ins_extend;
    return !(r->zdrop > 0 && results[SCORE] - s->h[c] - gamma > r->zdrop);
}

static void move_window(alignment *s)
{
    int lowest = COLUMNS;
    int highest = -1;
    for (int j = s->a; j <= s->b; j++) {
        if (s->d[j] != 0 || s->e[j] != 0) {
            lowest = smaller(lowest, j);
            highest = j;
        }
    }
    s->a = lowest;
    s->b = smaller(s->q, highest + 2);
}

/* Takes the sequences and the seed, with all else zero. */
static void align(const rules *r, alignment *s)
{
    const int w = band_used(r, s->q);
    s->d[0] = s->results[SCORE] = s->seed;
    for (int j = 1; j <= s->q; j++)
        s->d[j] = larger(0, s->seed - r->ins_open - j * r->ins_extend);
    s->b = s->q;
    s->results[FULL_SCORE] = -1;
    for (int i = 0; i < s->t; i++) {
        s->a = larger(s->a, i - w);
        s->b = smaller(s->b, i + w + 1);
        if (s->a >= s->b || !judge_row(r, s, i, fill_row(r, s, i)))
            return;
        move_window(s);
    }
}

void extend2_check(const problem *p, findings *found)
{
    const rules r = {(int)whole(p, "del_open"), (int)whole(p, "del_extend"),
                     (int)whole(p, "ins_open"), (int)whole(p, "ins_extend"),
                     (int)whole(p, "band"),     (int)whole(p, "end_bonus"),
                     (int)whole(p, "zdrop"),    input(p, "subst")};
    const pith_index pairs = whole(p, "n_pairs");
    const pith_index max_query = whole(p, "max_query");
    const pith_index max_target = whole(p, "max_target");
    const uint8_t *query = input(p, "query");
    const uint8_t *target = input(p, "target");
    const int32_t *query_len = input(p, "query_len");
    const int32_t *target_len = input(p, "target_len");
    const int32_t *seed_score = input(p, "seed_score");
    const array *outputs[RESULTS] = {output(p, "score"),           output(p, "query_end"),
                                     output(p, "target_end"),      output(p, "full_score"),
                                     output(p, "full_target_end"), output(p, "max_offset")};
#pragma omp parallel for schedule(dynamic, 16)
    for (pith_index pair = 0; pair < pairs; pair++) {
        alignment s = {.query = query + pair * max_query,
                       .target = target + pair * max_target,
                       .q = query_len[pair],
                       .t = target_len[pair],
                       .seed = seed_score[pair]};
        align(&r, &s);
        for (int k = 0; k < RESULTS; k++)
            expect_equal(found, outputs[k], pair, s.results[k]);
    }
}
