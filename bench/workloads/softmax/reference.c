#include "workloads/catalog.h"

void softmax_check(const problem *p, findings *found)
{
    const pith_index rows = whole(p, "rows");
    const pith_index cols = whole(p, "cols");
    const float *x = input(p, "x");
    const array *y = output(p, "y");
    const double relative = 2e-5 + (double)cols * 0x1p-24;
#pragma omp parallel for
    for (pith_index first = 0; first < rows * cols; first += cols) {
        double highest = x[first];
        for (pith_index i = first; i < first + cols; i++)
            highest = x[i] > highest ? x[i] : highest;
        double sum = 0;
        for (pith_index i = first; i < first + cols; i++)
            sum += exp(x[i] - highest);
        for (pith_index i = first; i < first + cols; i++) {
            double probability = exp(x[i] - highest) / sum;
            expect_near(found, y, i, probability, relative * probability + 1e-37);
        }
    }
}
