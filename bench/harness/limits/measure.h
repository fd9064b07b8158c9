/* The most that a device was seen to do, for reports to hold results against. */
#ifndef HARNESS_LIMITS_MEASURE_H
#define HARNESS_LIMITS_MEASURE_H

#include "support/outcome.h"

#include <pith/device.h>

typedef struct limits {
    /* The best of a copy, a triad and a dot product, on arrays far beyond the cache. */
    double bytes_per_second;
    double f32_per_second, f64_per_second; /* of multiply-adds, each counted as two operations */
} limits;

/* Takes a fraction of a second, or a few passes over the arrays if those take longer. */
outcome measure_limits(pith_device *device, limits *found);

#endif
