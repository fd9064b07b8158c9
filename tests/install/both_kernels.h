/* Kernels whose bodies use each part of the language that C++ reads in its own way. */
#include <pith/kernel.h>
#include <pith/random.h>

typedef struct {
    alignas(8) float weight;
    int32_t row;
} record;
_Static_assert(sizeof(record) == 8, "no padding");

PITH_FUNCTION float halved(const float *restrict x)
{
    return *x / 2;
}

PITH_FOR_2D(number, i, j, (OUT, double, a, RANK(2)), (INOUT, int32_t, visits))
{
    PITH_ASSERT(pith_random_uniform_f64(1, 2, (uint64_t)j) < 1);
    PITH_AT(a, i, j) = (double)pith_max(10 * i + j, 0);
    pith_atomic_add(&visits[0], 1);
}

PITH_TEAM(weigh_rows, team, (IN, double, a, RANK(2)), (OUT, record, records))
{
    const pith_index i = pith_league_rank(team);
    float sum;
    PITH_TEAM_SUM(team, float, sum, j, PITH_EXTENT(a, 1))
        sum += (float)PITH_AT(a, i, j);
    PITH_TEAM_SINGLE(team) {
        records[i].weight = halved(&sum);
        records[i].row = (int32_t)i;
    }
}

PITH_REDUCE(heaviest, i, (MAXLOC, pith_loc_f32, best), (IN, record, records))
{
    *best = pith_maxloc(*best, records[i].weight, i);
}
