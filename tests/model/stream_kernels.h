#include <pith/kernel.h>

typedef struct point {
    float x, y, z;
} point;

PITH_REDUCE(overwrite, i, (SUM, double, sum), (IN, double, x), (OUT, double, doubled), (OUT, point, points))
{
    const point p = {(float)x[i], 1, 2};
    doubled[i] = 2 * x[i];
    points[i] = p;
    *sum += x[i];
}

/* None of these views may be taken for one that is overwritten. */
PITH_FOR(write_some, i, (IN, double, x), (OUT, double, when), (OUT, double, otherwise),
         (INOUT, double, added), (OUT, double, elsewhere))
{
    if (x[i] > 0)
        when[i] = 1;
    else
        otherwise[i] = 1;
    added[i] = added[i] + 1;
    elsewhere[i - i % 2 + (1 - i % 2)] = (double)i;
}

PITH_FOR(leave_early, i, (IN, double, x), (OUT, double, y))
{
    if (x[i] <= 0)
        return;
    y[i] = 1;
}

PITH_FOR_2D(difference_rows, i, j, (VALUE, pith_index, n), (IN, double, x), (OUT, double, y))
{
    y[i * n + j] = x[(i + 1) * n + j] - x[i * n + j - 1];
}
