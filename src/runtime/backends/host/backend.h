/* The parts of the host back ends that the check device shares. */
#ifndef PITH_BACKENDS_HOST_BACKEND_H
#define PITH_BACKENDS_HOST_BACKEND_H

#include "runtime/core/backend.h"

pith_status pith_host_count(int *count);
pith_index pith_host_available(pith_device *device);

/* Describes the processor, its memory, and the caches that the device's compute units reach. */
void pith_host_describe(pith_device *device);

#endif
