/* The few declarations of the CUDA driver and of NVRTC that Pith uses, so that it builds without the toolkit.
 * A test includes the real headers first, and holds these lists against them. */
#ifndef PITH_BACKENDS_CUDA_API_H
#define PITH_BACKENDS_CUDA_API_H

#include <stddef.h>

/* clang-format off */
#define PITH_CUDA_CONSTANTS(X)                                      \
    X(CUDA_SUCCESS, 0)                                              \
    X(CUDA_ERROR_OUT_OF_MEMORY, 2)                                  \
    X(CUDA_ERROR_NOT_INITIALIZED, 3)                                \
    X(CUDA_ERROR_STUB_LIBRARY, 34)                                  \
    X(CUDA_ERROR_NOT_READY, 600)                                    \
    X(CUDA_ERROR_ILLEGAL_ADDRESS, 700)                              \
    X(CUDA_ERROR_LAUNCH_TIMEOUT, 702)                               \
    X(CUDA_ERROR_ASSERT, 710)                                       \
    X(CUDA_ERROR_HARDWARE_STACK_ERROR, 714)                         \
    X(CUDA_ERROR_LAUNCH_FAILED, 719)                                \
    X(CUDA_ERROR_MPS_CLIENT_TERMINATED, 810)                        \
    X(CUDA_ERROR_EXTERNAL_DEVICE, 911)                              \
    X(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK, 1)                 \
    X(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, 16)                 \
    X(CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE, 38)                        \
    X(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, 75)             \
    X(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, 76)             \
    X(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, 97)    \
    X(CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 8)           \
    X(CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION, 6)     \
    X(CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL, 9)                       \
    X(CU_POINTER_ATTRIBUTE_MEMORY_TYPE, 2)                          \
    X(CU_MEMORYTYPE_DEVICE, 2)                                      \
    X(CU_STREAM_NON_BLOCKING, 1)                                    \
    X(CU_STREAM_CAPTURE_STATUS_NONE, 0)                             \
    X(CU_EVENT_DISABLE_TIMING, 2)                                   \
    X(CU_MEMHOSTALLOC_PORTABLE, 1)                                  \
    X(CU_MEMHOSTALLOC_DEVICEMAP, 2)                                 \
    X(NVRTC_SUCCESS, 0)                                             \
    X(NVRTC_ERROR_OUT_OF_MEMORY, 1)                                 \
    X(NVRTC_ERROR_COMPILATION, 6)

#define PITH_CUDA_FUNCTIONS(X)                                                                              \
    X(CUresult, cuInit, (unsigned))                                                                         \
    X(CUresult, cuDriverGetVersion, (int *))                                                                \
    X(CUresult, cuGetErrorString, (CUresult, const char **))                                                \
    X(CUresult, cuDeviceGetCount, (int *))                                                                  \
    X(CUresult, cuDeviceGet, (CUdevice *, int))                                                             \
    X(CUresult, cuDeviceGetName, (char *, int, CUdevice))                                                   \
    X(CUresult, cuDeviceGetAttribute, (int *, CUdevice_attribute, CUdevice))                                \
    X(CUresult, cuDeviceTotalMem_v2, (size_t *, CUdevice))                                                  \
    X(CUresult, cuDevicePrimaryCtxRetain, (CUcontext *, CUdevice))                                          \
    X(CUresult, cuDevicePrimaryCtxRelease_v2, (CUdevice))                                                   \
    X(CUresult, cuCtxGetCurrent, (CUcontext *))                                                             \
    X(CUresult, cuCtxSetCurrent, (CUcontext))                                                               \
    X(CUresult, cuMemGetInfo_v2, (size_t *, size_t *))                                                      \
    X(CUresult, cuMemAlloc_v2, (CUdeviceptr *, size_t))                                                     \
    X(CUresult, cuMemFree_v2, (CUdeviceptr))                                                                \
    X(CUresult, cuMemHostAlloc, (void **, size_t, unsigned))                                                \
    X(CUresult, cuMemFreeHost, (void *))                                                                    \
    X(CUresult, cuPointerGetAttributes, (unsigned, CUpointer_attribute *, void **, CUdeviceptr))            \
    X(CUresult, cuMemsetD8Async, (CUdeviceptr, unsigned char, size_t, CUstream))                            \
    X(CUresult, cuMemcpyAsync, (CUdeviceptr, CUdeviceptr, size_t, CUstream))                                \
    X(CUresult, cuStreamCreate, (CUstream *, unsigned))                                                     \
    X(CUresult, cuStreamDestroy_v2, (CUstream))                                                             \
    X(CUresult, cuStreamGetCtx, (CUstream, CUcontext *))                                                    \
    X(CUresult, cuStreamIsCapturing, (CUstream, CUstreamCaptureStatus *))                                   \
    X(CUresult, cuStreamSynchronize, (CUstream))                                                            \
    X(CUresult, cuStreamWaitEvent, (CUstream, CUevent, unsigned))                                           \
    X(CUresult, cuEventCreate, (CUevent *, unsigned))                                                       \
    X(CUresult, cuEventRecord, (CUevent, CUstream))                                                         \
    X(CUresult, cuEventQuery, (CUevent))                                                                    \
    X(CUresult, cuEventSynchronize, (CUevent))                                                              \
    X(CUresult, cuEventElapsedTime, (float *, CUevent, CUevent))                                            \
    X(CUresult, cuEventDestroy_v2, (CUevent))                                                               \
    X(CUresult, cuModuleLoadData, (CUmodule *, const void *))                                               \
    X(CUresult, cuModuleUnload, (CUmodule))                                                                 \
    X(CUresult, cuModuleGetFunction, (CUfunction *, CUmodule, const char *))                                \
    X(CUresult, cuFuncSetAttribute, (CUfunction, CUfunction_attribute, int))                                \
    X(CUresult, cuGraphCreate, (CUgraph *, unsigned))                                                       \
    X(CUresult, cuGraphDestroy, (CUgraph))                                                                  \
    X(CUresult, cuGraphAddKernelNode_v2, (CUgraphNode *, CUgraph, const CUgraphNode *, size_t,              \
                                          const CUDA_KERNEL_NODE_PARAMS *))                                 \
    X(CUresult, cuGraphInstantiateWithFlags, (CUgraphExec *, CUgraph, unsigned long long))                  \
    X(CUresult, cuGraphExecKernelNodeSetParams_v2, (CUgraphExec, CUgraphNode,                               \
                                                    const CUDA_KERNEL_NODE_PARAMS *))                       \
    X(CUresult, cuGraphExecDestroy, (CUgraphExec))                                                          \
    X(CUresult, cuGraphLaunch, (CUgraphExec, CUstream))                                                     \
    X(CUresult, cuLaunchKernelEx, (const CUlaunchConfig *, CUfunction, void **, void **))

#define PITH_NVRTC_FUNCTIONS(X)                                                                             \
    X(nvrtcResult, nvrtcVersion, (int *, int *))                                                            \
    X(const char *, nvrtcGetErrorString, (nvrtcResult))                                                     \
    X(nvrtcResult, nvrtcGetNumSupportedArchs, (int *))                                                      \
    X(nvrtcResult, nvrtcGetSupportedArchs, (int *))                                                         \
    X(nvrtcResult, nvrtcCreateProgram, (nvrtcProgram *, const char *, const char *, int,                    \
                                        const char *const *, const char *const *))                          \
    X(nvrtcResult, nvrtcDestroyProgram, (nvrtcProgram *))                                                   \
    X(nvrtcResult, nvrtcCompileProgram, (nvrtcProgram, int, const char *const *))                           \
    X(nvrtcResult, nvrtcGetProgramLogSize, (nvrtcProgram, size_t *))                                        \
    X(nvrtcResult, nvrtcGetProgramLog, (nvrtcProgram, char *))                                              \
    X(nvrtcResult, nvrtcGetCUBINSize, (nvrtcProgram, size_t *))                                             \
    X(nvrtcResult, nvrtcGetCUBIN, (nvrtcProgram, char *))                                                   \
    X(nvrtcResult, nvrtcGetPTXSize, (nvrtcProgram, size_t *))                                               \
    X(nvrtcResult, nvrtcGetPTX, (nvrtcProgram, char *))
/* clang-format on */

#ifndef CUDA_VERSION
#define PITH_CUDA_ENUMERATOR(name, value) name = (value),
enum { PITH_CUDA_CONSTANTS(PITH_CUDA_ENUMERATOR) };

typedef unsigned CUresult, nvrtcResult, CUdevice_attribute, CUfunction_attribute, CUpointer_attribute,
    CUstreamCaptureStatus;
typedef int CUdevice;
typedef unsigned long long CUdeviceptr;
typedef struct pith_cuda_context *CUcontext;
typedef struct pith_cuda_stream *CUstream;
typedef struct pith_cuda_event *CUevent;
typedef struct pith_cuda_module *CUmodule;
typedef struct pith_cuda_function *CUfunction;
typedef struct pith_nvrtc_program *nvrtcProgram;
typedef struct pith_launch_config CUlaunchConfig;
typedef struct pith_cuda_graph *CUgraph;
typedef struct pith_cuda_graph_node *CUgraphNode;
typedef struct pith_cuda_graph_exec *CUgraphExec;
typedef struct pith_kernel_node CUDA_KERNEL_NODE_PARAMS;
#define CU_STREAM_PER_THREAD ((CUstream)2)
#endif

/* The layouts of CUlaunchAttribute and CUlaunchConfig. */
typedef struct pith_launch_attribute {
    unsigned id;
    _Alignas(8) int value[16];
} pith_launch_attribute;

typedef struct pith_launch_config {
    unsigned blocks[3], threads[3], scratch_bytes;
    CUstream stream;
    const pith_launch_attribute *attributes;
    unsigned attribute_count;
} pith_launch_config;

/* Those of CUDA_KERNEL_NODE_PARAMS and CUgraphEdgeData. */
typedef struct pith_kernel_node {
    void *function;
    unsigned blocks[3], threads[3], scratch_bytes;
    void **arguments, *unused[3];
} pith_kernel_node;

typedef struct pith_graph_edge {
    unsigned char from_port, to_port, type, unused[5];
} pith_graph_edge;

#endif
