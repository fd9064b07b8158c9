/* Runs the kernels of interleaved.h for each instruction set, and counts the results that differ from those
 * of arithmetic that is rounded step by step. */
#include "interleaved.h"

#include <stdlib.h>

enum { PAIRS = 1003, N = 2 * PAIRS, KERNELS = 5 };

typedef pith_status launcher(pith_queue *, pith_policy, pith_view *, pith_view *, pith_view *);

static bool single;
static double x[N], y[N], z[N];

/* A double holds a product or a sum of floats well enough to be rounded twice. */
static double rounded(double value)
{
    volatile double kept = single ? (float)value : value;
    return kept;
}

static double expected(int kernel, int i)
{
    const double sign = i % 2 ? 1 : -1;
    const int even = i - i % 2;
    volatile double tenth = x[i] * 0.1, partial = tenth + rounded(y[i] / 3);
    switch (kernel) {
    case 0:
        return rounded(rounded(y[even] * x[i]) + sign * rounded(y[even + 1] * x[i ^ 1]));
    case 1:
        return rounded(rounded(x[i] * y[i]) + sign * z[i]);
    case 2:
        return rounded(rounded(z[i] * x[i]) - sign * y[i]);
    case 3:
        return z[i] > 0 ? rounded(rounded(x[i] * y[i]) + sign * z[i]) : z[i];
    default:
        return i < PAIRS ? rounded(partial + z[i]) : z[i];
    }
}

static int count_wrong(pith_queue *queue, int kernel)
{
    static launcher *const kernels[2][KERNELS] = {
        {rotate_f64, less_and_more_f64, more_and_less_f64, where_positive_f64, tenths_f64},
        {rotate_f32, less_and_more_f32, more_and_less_f32, where_positive_f32, tenths_f32}};
    static double doubles[3][N];
    static float floats[3][N];
    const double *const inputs[] = {x, y, z};
    pith_view *views[3];
    for (int k = 0; k < 3; ++k) {
        for (int i = 0; i < N; ++i)
            floats[k][i] = (float)(doubles[k][i] = inputs[k][i]);
        if (pith_view_wrap(pith_host(), "operand", single ? PITH_F32 : PITH_F64, PITH_SHAPE(N), NULL,
                           single ? (void *)floats[k] : doubles[k], &views[k]))
            exit(EXIT_FAILURE);
    }
    if (kernels[single][kernel](queue, pith_range(0, PAIRS), views[0], views[1], views[2]))
        exit(EXIT_FAILURE);
    int wrong = 0;
    for (int i = 0; i < N; ++i)
        wrong += (single ? floats[2][i] : doubles[2][i]) != expected(kernel, i);
    for (int k = 0; k < 3; ++k)
        pith_view_release(views[k]);
    return wrong;
}

int main(void)
{
    static const char *const sets[] = {"baseline", "avx2", "avx512"};
    int wrong = 0, runs = 0;
    for (int k = 0; k < 2 * 3; ++k) {
        pith_device *device;
        single = k % 2;
        if (pith_device_open_with("serial", &(pith_device_options){.isa = sets[k / 2]}, &device))
            continue;
        for (int i = 0; i < N; ++i)
            x[i] = rounded(drand48() - 0.5), y[i] = rounded(drand48() - 0.5), z[i] = rounded(drand48() - 0.5);
        for (int kernel = 0; kernel < KERNELS; ++kernel, ++runs)
            wrong += count_wrong(pith_device_queue(device), kernel);
        pith_device_close(device);
    }
    printf("%d wrong\n", wrong);
    return runs == 0;
}
