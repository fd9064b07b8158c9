#include "workloads/catalog.h"

static double radians(double degrees)
{
    return degrees * M_PI / 180;
}

static double haversine(double angle)
{
    return pow(sin(angle / 2), 2);
}

void haversine_check(const problem *p, findings *found)
{
    const pith_index n = whole(p, "n");
    const double *pairs = input(p, "pairs");
    const array *distance = output(p, "distance");
#pragma omp parallel for
    for (pith_index i = 0; i < n; i++) {
        const double *a = &pairs[4 * i];
        const double *b = &pairs[4 * i + 2];
        double h = haversine(radians(b[0]) - radians(a[0])) +
                   cos(radians(a[0])) * cos(radians(b[0])) * haversine(radians(b[1]) - radians(a[1]));
        double kilometres = 2 * 6371 * asin(sqrt(fmin(h, 1)));
        expect_near(found, distance, i, kilometres, kilometres <= 20000 ? 1e-6 : 1e-3);
    }
}
