/* What surrounds every command on an OpenCL queue.
 *
 * OpenCL leaves it undefined for two queues to work on one buffer at once, even on different parts of it. So
 * a command follows the last one that used each of its buffers, whichever queue that was on. */
#ifndef PITH_BACKENDS_OPENCL_COMMANDS_H
#define PITH_BACKENDS_OPENCL_COMMANDS_H

#include "runtime/backends/opencl/device.h"

/* The handle of memory on the device. */
typedef struct pith_opencl_user {
    cl_command_queue queue; /* retained; NULL until one has used it */
} pith_opencl_user;

/* Takes the device's lock, even if it fails. Host memory among `used` is passed over. */
cl_int pith_opencl_begin_command(pith_queue *queue, const pith_memory *const *used, int count);

/* Starts the queue's work, which a driver may otherwise leave until the next wait, and drops the lock. */
cl_int pith_opencl_end_command(pith_queue *queue, cl_int result);

/* Work given to `later` from now on starts after the work now on `earlier`. */
cl_int pith_opencl_follow(cl_command_queue later, cl_command_queue earlier);

#endif
