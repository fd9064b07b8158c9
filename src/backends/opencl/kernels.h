/* Compiling and running kernels through OpenCL. */
#ifndef PITH_BACKENDS_OPENCL_KERNELS_H
#define PITH_BACKENDS_OPENCL_KERNELS_H

#include "backends/gpu/driver.h"
#include "backends/opencl/platform.h"

typedef struct pith_opencl {
    pith_gpu gpu;
    cl_device_id device;
    cl_context context;
    bool exact_division;
    pith_index largest_buffer;
    cl_command_queue housekeeping; /* maps and places new memory */
    pthread_mutex_t arguments;     /* a kernel object holds its arguments until it is enqueued */
} pith_opencl;

extern const pith_gpu_driver pith_opencl_driver;

const char *pith_opencl_prologue(bool has_warps);

#endif
