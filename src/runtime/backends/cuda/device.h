/* A CUDA device. It works in its GPU's primary context, which the user's own CUDA code shares. */
#ifndef PITH_BACKENDS_CUDA_DEVICE_H
#define PITH_BACKENDS_CUDA_DEVICE_H

#include "runtime/backends/cuda/stopwatch.h"
#include "runtime/backends/gpu/driver.h"

typedef struct pith_cuda {
    pith_gpu gpu;
    CUdevice device;
    CUcontext context;
    int ordinal, architecture, scratch_bytes;
    pith_cuda_clock clock;
} pith_cuda;

extern const pith_backend pith_cuda_backend;
extern const pith_gpu_driver pith_cuda_driver;

/* The shape of a call, and the addresses of its arguments. */
enum { PITH_CUDA_ARGUMENTS = 2 + PITH_MAX_PARAMETERS_ };
pith_launch_config pith_cuda_configure(const pith_call *call, void *arguments[PITH_CUDA_ARGUMENTS]);

/* graph.c: entries for the back end. */
pith_status pith_cuda_replay(pith_queue *queue, struct pith_segment *segment);
void pith_cuda_forget_graph(pith_device *device, void *plan);

/* Makes the device's context current, and returns the caller's if that must be put back. A thread that had
 * none keeps this one, as it would after any call of CUDA's runtime; other libraries count on that. */
static inline CUcontext pith_cuda_enter(const pith_cuda *cuda)
{
    CUcontext current = NULL;
    pith_cu.cuCtxGetCurrent(&current);
    if (current == cuda->context)
        return NULL;
    pith_cu.cuCtxSetCurrent(cuda->context);
    return current;
}

/* For a release, whose failure must not replace the message of the one that led to it. */
static inline void pith_cuda_restore(CUcontext previous)
{
    if (previous)
        pith_cu.cuCtxSetCurrent(previous);
}

static inline pith_status pith_cuda_leave(CUcontext previous, CUresult result, const char *doing)
{
    pith_cuda_restore(previous);
    return pith_cuda_check(result, doing);
}

#endif
