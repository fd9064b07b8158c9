#include <pith/kernel.h>

PITH_ALLOW_CONTRACTION;

enum { MAX_SHARE = 32 };

/* A team per row, each member keeping its `share` of at most MAX_SHARE scores in registers. */
PITH_TEAM(softmax_in_registers, team, (FIXED, int, share), (VALUE, int, cols), (IN, float, x),
          (OUT, float, y))
{
    const pith_index row = pith_league_rank(team) * cols;
    const int rank = pith_team_rank(team);
    const int size = pith_team_size(team);
    float held[MAX_SHARE];

    float highest = -INFINITY;
    PITH_UNROLL
    for (int k = 0; k < share; k++) {
        held[k] = k * size + rank < cols ? x[row + rank + (pith_index)k * size] : -INFINITY;
        highest = fmaxf(highest, held[k]);
    }
    PITH_TEAM_JOIN(team, MAX, float, highest);

    float sum = 0;
    PITH_UNROLL
    for (int k = 0; k < share; k++) {
        held[k] = expf(held[k] - highest);
        sum += held[k];
    }
    PITH_TEAM_JOIN(team, SUM, float, sum);

    const float scale = 1 / sum;
    PITH_UNROLL
    for (int k = 0; k < share; k++)
        if (k * size + rank < cols)
            y[row + rank + (pith_index)k * size] = held[k] * scale;
}

/* In scores. A CPU fetches ahead a piece at a time, so that memory is busy while it computes. */
enum { PIECE = PITH_ON_CPU ? 128 : 65536, AHEAD = 1536 };

/* A team per row of any length. The exponentials wait in y, which is to say in the cache. */
PITH_TEAM(softmax_in_cache, team, (VALUE, int, cols), (IN, float, x), (OUT, float, y))
{
    const pith_index row = pith_league_rank(team) * cols;
    float highest;
    float sum;
    PITH_TEAM_REDUCE(team, MAX, float, highest, j, cols)
        highest = x[row + j] > highest ? x[row + j] : highest;
    for (int first = 0; first < cols; first += PIECE) {
        const int end = pith_min(first + PIECE, cols);
        pith_prefetch(y + row + first + AHEAD / 2, end - first);
        pith_prefetch(x + row + first + pith_max(cols, AHEAD), end - first);
        PITH_TEAM_FOR(team, j, first, end)
            y[row + j] = expf(x[row + j] - highest);
    }
    pith_team_barrier(team);
    PITH_TEAM_SUM(team, float, sum, j, cols)
        sum += y[row + j];
    const float scale = 1 / sum;
    PITH_TEAM_FOR(team, j, cols)
        y[row + j] *= scale;
}

/* Partial results, which let a CPU vectorise a maximum or a sum. */
enum { PARTS = PITH_ON_CPU ? 16 : 1 };

static inline float fold(bool summing, float a, float b)
{
    return summing ? a + b : b > a ? b : a;
}

/* The sum or the maximum of a row. */
static inline float fold_row(bool summing, const float *row, int cols)
{
    float total = summing ? 0 : -INFINITY;
    float part[PARTS];
    for (int k = 0; k < PARTS; k++)
        part[k] = total;
    int j = 0;
    for (; j + PARTS <= cols; j += PARTS)
        for (int k = 0; k < PARTS; k++)
            part[k] = fold(summing, part[k], row[j + k]);
    for (; j < cols; j++)
        total = fold(summing, total, row[j]);
    for (int k = 0; k < PARTS; k++)
        total = fold(summing, total, part[k]);
    return total;
}

PITH_FOR(softmax_rows, i, (VALUE, int, cols), (IN, float, x), (OUT, float, y))
{
    const pith_index row = i * cols;
    const float highest = fold_row(false, x + row, cols);
    for (int j = 0; j < cols; j++)
        y[row + j] = expf(x[row + j] - highest);
    const float scale = 1 / fold_row(true, y + row, cols);
    for (int j = 0; j < cols; j++)
        y[row + j] *= scale;
}
