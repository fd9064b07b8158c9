#include <pith/kernel.h>

PITH_FUSE_PRODUCTS;

PITH_TEAM(softmax_teams, team, (FIXED, int, cols), (IN, float, x), (OUT, float, y))
{
    const pith_index row = pith_league_rank(team) * cols;
    float highest;
    PITH_TEAM_REDUCE(team, MAX, float, highest, j, cols)
        highest = x[row + j] > highest ? x[row + j] : highest;
    float sum;
    PITH_TEAM_SUM(team, float, sum, j, cols) {
        y[row + j] = expf(x[row + j] - highest);
        sum += y[row + j];
    }
    const float scale = 1 / sum;
    PITH_TEAM_FOR(team, j, cols)
        y[row + j] *= scale;
}

PITH_FOR(softmax_rows, i, (VALUE, int, cols), (IN, float, x), (OUT, float, y))
{
    const pith_index row = i * cols;
    float highest = -INFINITY;
    for (int j = 0; j < cols; j++)
        highest = x[row + j] > highest ? x[row + j] : highest;
    for (int j = 0; j < cols; j++)
        y[row + j] = expf(x[row + j] - highest);
    float sum = 0;
    for (int j = 0; j < cols; j++)
        sum += y[row + j];
    const float scale = 1 / sum;
    for (int j = 0; j < cols; j++)
        y[row + j] *= scale;
}
