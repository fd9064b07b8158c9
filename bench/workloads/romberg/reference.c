#include "workloads/catalog.h"

enum { MOST_LEVELS = 20 };

static double f(double x)
{
    return exp(x) * sin(x);
}

/* Walks the finest grid, and sorts each point into the coarsest level that has it. Fills in Romberg's table.
 */
static void integrate(double left, double width, int levels, double table[MOST_LEVELS][MOST_LEVELS])
{
    const unsigned panels = 1U << (levels - 1);
    long double buckets[MOST_LEVELS] = {(f(left) + f(left + width)) / 2};
    for (unsigned k = 1; k < panels; k++)
        buckets[levels - 1 - __builtin_ctz(k)] += f(left + k * width / panels);

    long double sum = 0;
    for (int l = 0; l < levels; l++) {
        sum += buckets[l];
        table[l][0] = ldexp(width, -l) * (double)sum;
        for (int c = 1; c <= l; c++)
            table[l][c] = table[l][c - 1] + (table[l][c - 1] - table[l - 1][c - 1]) / (ldexp(1, 2 * c) - 1);
    }
}

void romberg_check(const problem *p, findings *found)
{
    const double a = real(p, "a");
    const double b = real(p, "b");
    const pith_index pieces = whole(p, "pieces");
    const int levels = (int)whole(p, "levels");
    const double width = (b - a) / (double)pieces;
    const array *trapezoid = output(p, "trapezoid");
    const array *partial = output(p, "partial");
    double integral = 0;
    double tolerances = 0;
#pragma omp parallel for reduction(+ : integral, tolerances)
    for (pith_index s = 0; s < pieces; s++) {
        const double left = a + (double)s * width;
        const double tolerance = (1e-12 * width + 1e-15 * fmax(fabs(a), fabs(b))) * exp(left + width);
        double table[MOST_LEVELS][MOST_LEVELS];
        integrate(left, width, levels, table);
        for (int l = 0; l < levels; l++)
            expect_near(found, trapezoid, s * levels + l, table[l][0], tolerance);
        expect_near(found, partial, s, table[levels - 1][levels - 1], tolerance);
        integral += table[levels - 1][levels - 1];
        tolerances += tolerance;
    }
    expect_near(found, output(p, "integral"), 0, integral, tolerances);
}
