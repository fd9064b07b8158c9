/* What the workloads that are tuned by hand share. */
#ifndef WORKLOADS_TUNING_H
#define WORKLOADS_TUNING_H

#include <pith/kernel.h>

/* For pith_resident: half the threads that fit, which leaves each the registers to keep its loads in flight.
 */
enum { HALF_FULL = 1024 };

#endif
