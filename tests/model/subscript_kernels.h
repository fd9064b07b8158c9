/* Kernels that are right for some ranges and views, and certainly wrong for others. */
#include <pith/kernel.h>

enum { STRIDING_LINE = __LINE__ + 3 };
PITH_FOR(store_strided, i, (VALUE, pith_index, stride), (VALUE, int, offset), (INOUT, int32_t, y))
{
    y[stride * i + offset] = 7;
}

static inline int32_t sum_of(const int32_t *row, int count)
{
    int32_t sum = 0;
    for (int k = 0; k < count; ++k)
        sum += row[k];
    return sum;
}

PITH_REDUCE(sum_rows, i, (VALUE, int, width), (SUM, int32_t, sum), (IN, int32_t, x))
{
    *sum += sum_of(x + i * width, width);
}

PITH_REDUCE(sum_neighbours, i, (VALUE, pith_index, n), (SUM, int32_t, sum), (IN, int32_t, x))
{
    if (i >= n)
        return;
    *sum += (i > 0 ? x[i - 1] : 0) + (i + 1 < n && x[i + 1] > 0);
}

PITH_REDUCE(find_zero, i, (SUM, int32_t, steps), (IN, int32_t, x))
{
    for (int k = 0; k < 1000 && x[i + k] != 0; ++k)
        *steps += 1;
}

PITH_FOR_2D(transpose, i, j, (IN, int32_t, a, RANK(2)), (OUT, int32_t, b, RANK(2)))
{
    PITH_AT(b, j, i) = PITH_AT(a, i, j);
}

PITH_TEAM(stage_rows, team, (VALUE, pith_index, n), (INOUT, int32_t, x), (SCRATCH, int32_t, staged))
{
    PITH_TEAM_FOR(team, j, n)
        staged[j] = x[pith_league_rank(team) * n + j];
    pith_team_barrier(team);
    PITH_TEAM_FOR(team, j, n)
        x[pith_league_rank(team) * n + j] = staged[n - 1 - j];
}

PITH_FOR(count_in_first, i, (INOUT, int32_t, x))
{
    x[0] += 1;
}

PITH_FOR(fold_by_four, i, (INOUT, int32_t, x))
{
    x[i] += x[i + 4];
}

PITH_FOR_2D(add_row_above, i, j, (INOUT, int32_t, a, RANK(2)))
{
    PITH_AT(a, i, j) += PITH_AT(a, i - 1, j);
}

PITH_FOR(copy_elements, i, (IN, int32_t, from), (OUT, int32_t, to))
{
    to[i] = from[i];
}
