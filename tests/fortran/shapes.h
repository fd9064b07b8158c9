#include <pith/kernel.h>

typedef struct box {
    bool is_open;
    struct {
        int16_t low, high;
    } ends;
    float corner[2][3];
} box;

typedef union either {
    int32_t whole;
    float real;
} either;

PITH_VIEWS(pair, (IN, double, from), (OUT, double, to), (VALUE, double, scale));

PITH_FOR_2D(number, j, i, (OUT, int32_t, grid, RANK(2)))
{
    PITH_AT(grid, i, j) = (int32_t)(10 * (i + 1) + j + 1);
}

PITH_REDUCE_3D(corners, k, j, i, (MIN, int64_t, first), (MAX, int64_t, last))
{
    *first = pith_min(*first, 100 * k + 10 * j + i);
    *last = pith_max(*last, 100 * k + 10 * j + i);
}

PITH_FOR(scale_pair, i, (VIEWS, pair, p))
{
    p.to[i] = p.scale * p.from[i];
}

/* Fortran can tell neither n from N, nor the last from the queue that comes first. */
PITH_REDUCE(weigh, i, (SUM, double, sums, ELEMENTS(3)), (MINLOC, pith_loc_f64, least), (VALUE, box, given),
            (VALUE, int, n), (VALUE, int, N), (VALUE, pith_cf64, queue))
{
    sums[i] += given.is_open ? given.corner[1][i] * (float)given.ends.high : 0;
    *least = pith_minloc(*least, (double)(n - N * i) * queue.im, i);
}

PITH_FOR(has_no_interface, i, (VALUE, either, given), (OUT, int32_t, x))
{
    x[i] = given.whole;
}

PITH_TEAM(count_teams, team, (OUT, int32_t, x), (SCRATCH, int32_t, unused))
{
    PITH_TEAM_SINGLE(team)
        x[pith_league_rank(team)] = (int32_t)pith_league_size(team);
}
