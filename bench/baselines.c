/* Usage: baselines [DEVICE] */
#include "baselines.h"

#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

enum { ROUNDS = 21, MAX_CONTENDERS = 4 };

void require(pith_status status)
{
    if (status) {
        fprintf(stderr, "baselines: %s\n", pith_error_message());
        exit(EXIT_FAILURE);
    }
}

void race(void *context, int count, contender *const *contenders, double *medians)
{
    double sorted[MAX_CONTENDERS][ROUNDS];
    for (int round = -1; round < ROUNDS; ++round) {
        for (int k = 0; k < count; ++k) {
            const double start = omp_get_wtime();
            contenders[k](context);
            const double seconds = omp_get_wtime() - start;
            int at = round;
            for (; at > 0 && sorted[k][at - 1] > seconds; --at)
                sorted[k][at] = sorted[k][at - 1];
            if (round >= 0)
                sorted[k][at] = seconds;
        }
    }
    for (int k = 0; k < count; ++k)
        medians[k] = sorted[k][ROUNDS / 2];
}

int main(int argc, char **argv)
{
    pith_device *device;
    require(pith_device_open(argc > 1 ? argv[1] : NULL, &device));
    const pith_device_info *info = pith_device_describe(device);
    printf("%s: %s (%s), %d compute units; medians of %d\n", info->name, info->model, info->target,
           info->compute_units, ROUNDS);
    if (info->host_memory) /* first, because it reads the process's peak memory */
        measure_cpu(device);
    measure_bandwidth(device, 1 << 25, false);
    measure_bandwidth(device, 1 << 28, true);
    if (!info->host_memory)
        measure_gpu(device);
    pith_device_close(device);
    return EXIT_SUCCESS;
}
