/* An OpenCL device. */
#ifndef PITH_BACKENDS_OPENCL_DEVICE_H
#define PITH_BACKENDS_OPENCL_DEVICE_H

#include "runtime/backends/gpu/driver.h"
#include "runtime/backends/opencl/features.h"

typedef struct pith_opencl {
    pith_gpu gpu;
    cl_device_id device;
    cl_context context;
    pith_opencl_features has;
    _Atomic cl_int lost;           /* what a wait first failed with */
    cl_command_queue housekeeping; /* maps and places new memory */
    pith_mutex commands;           /* held to enqueue one; a kernel object holds its arguments until then */
} pith_opencl;

extern const pith_gpu_driver pith_opencl_driver;

const char *pith_opencl_prologue(const pith_opencl_features *has);

/* Comes before each use of the driver. After a command has failed, OpenCL promises nothing of its context, so
 * the device is given up. In a forked child the driver's threads are gone, and a wait would never end. */
static inline pith_status pith_opencl_usable(const pith_opencl *cl)
{
    PITH_TRY(pith_opencl_started());
    return !cl->lost ? PITH_OK
                     : pith_fail(PITH_ERROR_DEVICE,
                                 "a kernel or a copy failed in OpenCL: %s (error %d); the device "
                                 "must be opened again",
                                 pith_opencl_cause(cl->lost), cl->lost);
}

#endif
