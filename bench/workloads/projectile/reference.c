#include "workloads/catalog.h"

void projectile_check(const problem *p, findings *found)
{
    const pith_index n = whole(p, "n");
    const float *launch = input(p, "launch");
    const array *flight = output(p, "flight");
    const double g = 9.81;
#pragma omp parallel for
    for (pith_index row = 0; row < 5 * n; row += 5) {
        double theta = launch[row] * M_PI / 180;
        double v = launch[row + 1];
        double time = fabs(2 * v * sin(theta)) / g;
        double highest = v * v / (2 * g);
        expect_near(found, flight, row, launch[row], 0);
        expect_near(found, flight, row + 1, v, 0);
        expect_near(found, flight, row + 2, fabs(v * time * cos(theta)), 4e-6 * v * v / g);
        expect_near(found, flight, row + 3, time, 4e-6 * 2 * v / g);
        expect_near(found, flight, row + 4, highest * sin(theta) * sin(theta), 4e-6 * highest);
    }
}
