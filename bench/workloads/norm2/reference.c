#include "workloads/catalog.h"

void norm2_check(const problem *p, findings *found)
{
    const pith_index n = whole(p, "n");
    const float *x = input(p, "x");
    double squares = 0;
#pragma omp parallel for reduction(+ : squares)
    for (pith_index i = 0; i < n; i++)
        squares += (double)x[i] * x[i];
    double norm = sqrt(squares);
    expect_near(found, output(p, "norm"), 0, norm, 1e-6 * norm);
}
