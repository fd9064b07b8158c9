#include "plain_loops.h"

#include <math.h>

void plain_haversine(long n, const double *restrict pairs, double *restrict distance)
{
    const double radian = M_PI / 180;
#pragma omp parallel for
    for (long i = 0; i < n; ++i) {
        const double *pair = pairs + 4 * i;
        const double north = sin((pair[2] - pair[0]) * (radian / 2));
        const double east = sin((pair[3] - pair[1]) * (radian / 2));
        const double h = north * north + cos(pair[0] * radian) * cos(pair[2] * radian) * (east * east);
        distance[i] = 2 * 6371 * asin(sqrt(h < 1 ? h : 1));
    }
}

void plain_softmax(long rows, long cols, const float *restrict x, float *restrict y)
{
#pragma omp parallel for
    for (long i = 0; i < rows; ++i) {
        float highest = -INFINITY, sum = 0;
        for (long j = i * cols; j < (i + 1) * cols; ++j)
            highest = x[j] > highest ? x[j] : highest;
        for (long j = i * cols; j < (i + 1) * cols; ++j) {
            y[j] = expf(x[j] - highest);
            sum += y[j];
        }
        const float scale = 1 / sum;
        for (long j = i * cols; j < (i + 1) * cols; ++j)
            y[j] *= scale;
    }
}
