#include "workloads/catalog.h"

void michalewicz_check(const problem *p, findings *found)
{
    const pith_index n = whole(p, "n");
    const int dim = (int)whole(p, "dim");
    const float *x = input(p, "x");
    double least = INFINITY;
#pragma omp parallel for reduction(min : least)
    for (pith_index i = 0; i < n; i++) {
        double f = 0;
        for (int j = 1; j <= dim; j++) {
            double coordinate = x[i * dim + j - 1];
            f -= sin(coordinate) * pow(sin(j * coordinate * coordinate / M_PI), 20);
        }
        least = fmin(least, f);
    }
    expect_near(found, output(p, "minimum"), 0, least, 2e-6 * dim * (dim + 4));
}
