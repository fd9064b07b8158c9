/* Pith against what the same machine does without it. docs/performance.md has the figures. */
#ifndef PITH_BENCH_BASELINES_H
#define PITH_BENCH_BASELINES_H

#include <pith/pith.h>

/* Exits with Pith's message if a call failed. */
void require(pith_status status);

/* One repetition, finished when it returns. */
typedef void contender(void *context);

/* After a warm-up, times the contenders in turn, again and again, and gives each one's median in seconds. */
void race(void *context, int count, contender *const *contenders, double *medians);

void measure_cpu(pith_device *device);
void measure_gpu(pith_device *device);
void measure_bandwidth(pith_device *device, pith_index n, bool with_product);

#endif
