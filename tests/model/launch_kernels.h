#include <pith/kernel.h>

typedef struct {
    float x, y;
} point;

PITH_FOR(add_to, i, (IN, int32_t, x), (INOUT, int32_t, y))
{
    y[i] += x[i];
}

PITH_FOR(add_aliased, i, (IN, int32_t, x, ALIASED), (INOUT, int32_t, y, RANK(1), ALIASED))
{
    PITH_AT(y, i) += x[i];
    PITH_AT(y, i) += x[i];
}

PITH_FOR_2D(assign, i, j, (OUT, int32_t, to, RANK(2)), (IN, int32_t, from, RANK(2)))
{
    PITH_AT(to, i, j) = PITH_AT(from, i, j);
}

PITH_FOR(move_points, i, (INOUT, point, points))
{
    points[i].x += 1;
}

PITH_REDUCE(total, i, (SUM, int64_t, sum), (IN, int32_t, x))
{
    *sum += x[i];
}

PITH_SCAN(number, i, last, (SUM, int32_t, sum), (VALUE, int32_t, step), (OUT, int32_t, x))
{
    *sum += step;
    if (last)
        x[i] = *sum;
}

PITH_FOR(add_thirds, i, (SCATTER, double, sums))
{
    sums[i] += 1.0 / 3;
}
