/* What an OpenCL device has, and whether that is enough. */
#ifndef PITH_BACKENDS_OPENCL_FEATURES_H
#define PITH_BACKENDS_OPENCL_FEATURES_H

#include "runtime/backends/opencl/platform.h"

#include <pith/scalars.h>
#include <stdbool.h>

typedef struct pith_opencl_features {
    bool doubles, wide_atomics; /* optional in OpenCL, and needed only by the kernels that use them */
    bool exact_division;        /* of floats */
    bool warps;                 /* NVIDIA's, from Volta on */
    bool forgets_flushed; /* clFinish waits only for what no clFlush has sent, as in Mesa 22's rusticl */
    pith_index largest_buffer, argument_bytes;
    char name[256], platform[256], version[256], driver[256]; /* cut if they are longer */
} pith_opencl_features;

/* Any numeric property; 0 if the device lacks it. */
pith_index pith_opencl_number(cl_device_id device, cl_device_info which);

cl_platform_id pith_opencl_platform_of(cl_device_id device);

/* Refuses a device that can run none of Pith's kernels, with a message that begins with `name`. */
pith_status pith_opencl_inspect(cl_device_id device, const char *name, pith_opencl_features *features);

#endif
