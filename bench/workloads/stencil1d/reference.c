#include "workloads/catalog.h"

void stencil1d_check(const problem *p, findings *found)
{
    const pith_index n = whole(p, "n");
    const pith_index radius = whole(p, "radius");
    const int32_t *x = input(p, "x");
    const array *y = output(p, "y");
#pragma omp parallel for
    for (pith_index i = 0; i < n; i++) {
        int64_t sum = 0;
        for (pith_index j = i < radius ? 0 : i - radius; j <= i + radius; j++)
            sum += x[j];
        expect_equal(found, y, i, sum);
    }
}
