/* The kernels of the program whose build is timed. with_kokkos.cpp has the same five. */
#include <pith/kernel.h>

PITH_FOR(ramp, i, (OUT, double, x))
{
    x[i] = (double)(i % 7);
}

PITH_FOR(unit_circle, i, (IN, double, x), (OUT, double, y))
{
    y[i] = sin(x[i]) * sin(x[i]) + cos(x[i]) * cos(x[i]);
}

PITH_FOR(axpy, i, (VALUE, double, a), (IN, double, x), (INOUT, double, y))
{
    y[i] += a * x[i];
}

PITH_TEAM(center_rows, team, (VALUE, pith_index, cols), (INOUT, double, a))
{
    const pith_index row = pith_league_rank(team) * cols;
    double sum;
    PITH_TEAM_SUM(team, double, sum, j, cols)
        sum += a[row + j];
    PITH_TEAM_FOR(team, j, cols)
        a[row + j] -= sum / (double)cols;
}

PITH_REDUCE(dot, i, (SUM, double, sum), (IN, double, x), (IN, double, y))
{
    *sum += x[i] * y[i];
}
