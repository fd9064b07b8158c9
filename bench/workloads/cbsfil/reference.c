#include "workloads/catalog.h"

#include <stdlib.h>

/* Filters `lines` neighbouring lines in place; sample k of line j is s[k * stride + j]. */
static void filter(double *s, pith_index n, pith_index stride, pith_index lines)
{
    const double z = sqrt(3) - 2;
    for (pith_index j = 0; j < lines; j++) {
        double sum = s[j];
        for (pith_index k = 0; k < 12 && k < n; k++)
            sum += pow(z, (double)(k + 1)) * s[k * stride + j];
        s[j] = 6 * sum;
    }
    for (pith_index k = 1; k < n; k++)
        for (pith_index j = 0; j < lines; j++)
            s[k * stride + j] = 6 * s[k * stride + j] + z * s[(k - 1) * stride + j];
    for (pith_index j = 0; j < lines; j++)
        s[(n - 1) * stride + j] *= z / (z - 1);
    for (pith_index k = n - 2; k >= 0; k--)
        for (pith_index j = 0; j < lines; j++)
            s[k * stride + j] = z * (s[(k + 1) * stride + j] - s[k * stride + j]);
}

void cbsfil_check(const problem *p, findings *found)
{
    enum { TOGETHER = 128 };
    const pith_index width = whole(p, "width");
    const pith_index height = whole(p, "height");
    const float *original = input(p, "image");
    const array *image = output(p, "image");
    double *exact = reference_memory(found, width * height, sizeof *exact);
    if (!exact)
        return;
    double largest = 0;
#pragma omp parallel for reduction(max : largest)
    for (pith_index row = 0; row < height; row++) {
        for (pith_index i = row * width; i < (row + 1) * width; i++) {
            exact[i] = original[i];
            largest = fabs(exact[i]) > largest ? fabs(exact[i]) : largest;
        }
        filter(exact + row * width, width, 1, 1);
    }
#pragma omp parallel for
    for (pith_index column = 0; column < width; column += TOGETHER)
        filter(exact + column, height, width, width - column < TOGETHER ? width - column : TOGETHER);
#pragma omp parallel for
    for (pith_index i = 0; i < width * height; i++)
        expect_near(found, image, i, exact[i], 2e-5 * largest + 1e-37);
    free(exact);
}
