/* Refusing what cannot fit, before any of it is allocated. */
#ifndef HARNESS_MEMORY_H
#define HARNESS_MEMORY_H

#include "harness/problem.h"

/* Refuses unless `bytes` more could be allocated on `device` now. */
outcome require_bytes(pith_device *device, double bytes);

/* Refuses a settled problem unless the arrays it still lacks fit on the host, and their copies on `device`.
 */
outcome require_room(const problem *p, pith_device *device);

/* The size of the arrays that kernels work on. */
double device_footprint(const problem *p);

#endif
