/* The one question that host code asks of a device when it chooses between algorithms. */
#ifndef PITH_ALGORITHMS_PARALLELISM_H
#define PITH_ALGORITHMS_PARALLELISM_H

#include "runtime/core/backend.h"

/* The finest level at which work runs side by side. The check device and OpenCL on a CPU answer as GPUs do,
 * so that they test what a GPU runs; `is_gpu` only sizes that work for real hardware. */
typedef enum pith_parallelism {
    PITH_HOST_THREADS, /* a few threads, each best at a long serial job; a launch ends before it returns */
    PITH_TEAMS,        /* teams of many members, each with one lane */
    PITH_VECTOR_TEAMS  /* teams whose members have up to 32 lanes */
} pith_parallelism;

static inline pith_parallelism pith_parallelism_of(const pith_queue *queue)
{
    const pith_device_info *device = &queue->device->info;
    return device->max_vector_length > 1 ? PITH_VECTOR_TEAMS
           : device->max_team_size > 1   ? PITH_TEAMS
                                         : PITH_HOST_THREADS;
}

#endif
