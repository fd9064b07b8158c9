/* The CUDA driver, and the GPUs that it finds. */
#ifndef PITH_BACKENDS_CUDA_PLATFORM_H
#define PITH_BACKENDS_CUDA_PLATFORM_H

#include "runtime/backends/cuda/api.h"
#include "runtime/core/library.h"

typedef struct pith_cuda_api {
    PITH_CUDA_FUNCTIONS(PITH_FUNCTION_FIELD)
} pith_cuda_api;

/* Filled in once pith_cuda_count has succeeded. */
extern pith_cuda_api pith_cu;

/* cuGraphAddDependencies_v2, which came with CUDA 12.3; or NULL. */
extern CUresult (*pith_cuda_add_edges)(CUgraph, const CUgraphNode *, const CUgraphNode *,
                                       const pith_graph_edge *, size_t);

pith_status pith_cuda_count(int *count);

/* 0 if the driver cannot say. */
int pith_cuda_attribute(CUdevice gpu, CUdevice_attribute which);

/* 90 for sm_90. */
int pith_cuda_architecture(CUdevice gpu);

/* Refuses a GPU that Pith's kernels, or this driver and NVRTC, do not suit. */
pith_status pith_cuda_check_architecture(int architecture);

/* Sets the message for a call that failed. */
pith_status pith_cuda_failure(CUresult result, const char *doing);

static inline pith_status pith_cuda_check(CUresult result, const char *doing)
{
    return result == CUDA_SUCCESS ? PITH_OK : pith_cuda_failure(result, doing);
}

#endif
