#include "mock_cuda.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define DECLARE(result, name, parameters) result name parameters;
PITH_CUDA_FUNCTIONS(DECLARE)

enum { INVALID_VALUE = 1, INVALID_CONTEXT = 201, CAPTURE_UNSUPPORTED = 900 };
enum { MAX_THREADS = 1024, SHARED_BYTES = 64 << 10, MAX_OUTER_BLOCKS = 65535 };

#define MEMORY_BYTES ((size_t)1 << 30)

mock_cuda_state mock_cuda = {.version = 13000, .architectures = {90}};

static struct pith_cuda_context {
    int ordinal;
} contexts[MOCK_GPUS] = {{0}, {1}};

static _Thread_local CUcontext current;

struct pith_cuda_stream {
    CUcontext context;
    void *to; /* a copy that has yet to happen */
    const void *from;
    size_t bytes;
};

static CUresult check_context(void)
{
    return current ? mock_cuda.fault : INVALID_CONTEXT;
}

/* A stream's work must be given to it in its own context. */
static CUresult check_stream(CUstream stream)
{
    return stream->context == current ? mock_cuda.fault : INVALID_CONTEXT;
}

static CUresult make(size_t bytes, void *place)
{
    if (check_context())
        return check_context();
    void *made = calloc(1, bytes);
    memcpy(place, &made, sizeof made);
    mock_cuda.live += made != NULL;
    return made ? CUDA_SUCCESS : CUDA_ERROR_OUT_OF_MEMORY;
}

static CUresult destroy(void *made)
{
    free(made);
    mock_cuda.live -= 1;
    return check_context();
}

static void catch_up(CUstream stream)
{
    if (stream->bytes)
        memcpy(stream->to, stream->from, stream->bytes);
    stream->bytes = 0;
}

/* ---- Devices and contexts ---- */

CUresult cuInit(unsigned flags)
{
    return flags ? INVALID_VALUE : CUDA_SUCCESS;
}

CUresult cuDriverGetVersion(int *version)
{
    *version = mock_cuda.version;
    return CUDA_SUCCESS;
}

CUresult cuGetErrorString(CUresult result, const char **text)
{
    *text = result == CUDA_ERROR_ILLEGAL_ADDRESS ? "an illegal memory access"
            : result == CUDA_ERROR_OUT_OF_MEMORY ? "out of memory"
                                                 : NULL;
    return *text ? CUDA_SUCCESS : INVALID_VALUE;
}

CUresult cuDeviceGetCount(int *count)
{
    *count = (mock_cuda.architectures[0] > 0) + (mock_cuda.architectures[1] > 0);
    return CUDA_SUCCESS;
}

CUresult cuDeviceGet(CUdevice *gpu, int ordinal)
{
    *gpu = ordinal;
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetName(char *name, int room, CUdevice gpu)
{
    snprintf(name, (size_t)room, "mock %d", gpu);
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute which, CUdevice gpu)
{
    const int values[] = {
        [CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK] = MAX_THREADS,
        [CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT] = 4,
        [CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR] = mock_cuda.architectures[gpu] / 10,
        [CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR] = mock_cuda.architectures[gpu] % 10,
        [CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN] = SHARED_BYTES,
    };
    *value = values[which];
    return CUDA_SUCCESS;
}

CUresult cuDeviceTotalMem_v2(size_t *bytes, CUdevice gpu)
{
    *bytes = MEMORY_BYTES;
    return gpu < MOCK_GPUS ? CUDA_SUCCESS : INVALID_VALUE;
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice gpu)
{
    *context = &contexts[gpu];
    mock_cuda.live += !mock_cuda.fault;
    return mock_cuda.fault;
}

CUresult cuDevicePrimaryCtxRelease_v2(CUdevice gpu)
{
    mock_cuda.live -= 1;
    return gpu < MOCK_GPUS ? CUDA_SUCCESS : INVALID_VALUE;
}

CUresult cuCtxGetCurrent(CUcontext *context)
{
    *context = current;
    return CUDA_SUCCESS;
}

CUresult cuCtxSetCurrent(CUcontext context)
{
    current = context;
    return CUDA_SUCCESS;
}

/* ---- Memory ---- */

CUresult cuMemGetInfo_v2(size_t *available, size_t *total)
{
    if (!check_context())
        *available = *total = MEMORY_BYTES;
    return check_context();
}

CUresult cuMemAlloc_v2(CUdeviceptr *address, size_t bytes)
{
    return bytes ? make(bytes, address) : INVALID_VALUE;
}

CUresult cuMemFree_v2(CUdeviceptr address)
{
    return destroy((void *)address);
}

CUresult cuMemHostAlloc(void **address, size_t bytes, unsigned flags)
{
    (void)flags;
    return make(bytes, address);
}

CUresult cuMemFreeHost(void *address)
{
    return destroy(address);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the signature is CUDA's */
CUresult cuPointerGetAttributes(unsigned count, CUpointer_attribute *which, void **values,
                                CUdeviceptr address)
{
    (void)address;
    for (unsigned k = 0; k < count; ++k)
        *(int *)values[k] = mock_cuda.claims_memory && which[k] == CU_POINTER_ATTRIBUTE_MEMORY_TYPE
                                ? CU_MEMORYTYPE_DEVICE
                                : 0;
    return check_context();
}

CUresult cuMemsetD8Async(CUdeviceptr address, unsigned char value, size_t bytes, CUstream stream)
{
    catch_up(stream);
    memset((void *)address, value, bytes);
    return check_stream(stream);
}

CUresult cuMemcpyAsync(CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream stream)
{
    if (check_stream(stream))
        return check_stream(stream);
    catch_up(stream);
    *stream = (struct pith_cuda_stream){current, (void *)to, (void *)from, bytes};
    return CUDA_SUCCESS;
}

/* ---- Streams and events ---- */

CUresult cuStreamCreate(CUstream *stream, unsigned flags)
{
    (void)flags;
    const CUresult result = make(sizeof **stream, stream);
    if (!result)
        (*stream)->context = current;
    return result;
}

CUresult cuStreamDestroy_v2(CUstream stream)
{
    return destroy(stream);
}

CUresult cuStreamGetCtx(CUstream stream, CUcontext *context)
{
    *context = stream && stream != CU_STREAM_PER_THREAD ? stream->context : current;
    return check_context();
}

CUresult cuStreamIsCapturing(CUstream stream, CUstreamCaptureStatus *capture)
{
    *capture = stream && stream == mock_cuda.capturing;
    return check_context();
}

CUresult cuStreamSynchronize(CUstream stream)
{
    if (stream == mock_cuda.capturing)
        return CAPTURE_UNSUPPORTED;
    catch_up(stream);
    mock_cuda.waits += 1;
    return check_stream(stream);
}

CUresult cuStreamWaitEvent(CUstream stream, CUevent event, unsigned flags)
{
    return event && !flags ? check_stream(stream) : INVALID_VALUE;
}

CUresult cuEventCreate(CUevent *event, unsigned flags)
{
    (void)flags;
    return make(1, event);
}

CUresult cuEventRecord(CUevent event, CUstream stream)
{
    catch_up(stream);
    return event ? check_stream(stream) : INVALID_VALUE;
}

CUresult cuEventQuery(CUevent event)
{
    return event ? check_context() : INVALID_VALUE;
}

CUresult cuEventSynchronize(CUevent event)
{
    return cuEventQuery(event);
}

CUresult cuEventElapsedTime(float *milliseconds, CUevent first, CUevent last)
{
    *milliseconds = 0;
    return first ? cuEventQuery(last) : INVALID_VALUE;
}

CUresult cuEventDestroy_v2(CUevent event)
{
    return destroy(event);
}

/* ---- Kernels ---- */

CUresult cuModuleLoadData(CUmodule *module, const void *image)
{
    snprintf(mock_cuda.image, sizeof mock_cuda.image, "%s", (const char *)image);
    return make(1, module);
}

CUresult cuModuleUnload(CUmodule module)
{
    return destroy(module);
}

CUresult cuModuleGetFunction(CUfunction *function, CUmodule module, const char *name)
{
    *function = (CUfunction)module;
    return name ? check_context() : INVALID_VALUE;
}

CUresult cuFuncSetAttribute(CUfunction function, CUfunction_attribute which, int value)
{
    return function && which == CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES && value <= SHARED_BYTES
               ? check_context()
               : INVALID_VALUE;
}

CUresult cuLaunchKernelEx(const CUlaunchConfig *config, CUfunction function, void **arguments, void **extra)
{
    const unsigned *blocks = config->blocks,
                   threads = config->threads[0] * config->threads[1] * config->threads[2];
    if (!function || !arguments || extra || !blocks[0] || !blocks[1] || !blocks[2] || blocks[0] > INT32_MAX ||
        blocks[1] > MAX_OUTER_BLOCKS || blocks[2] > MAX_OUTER_BLOCKS || threads > MAX_THREADS ||
        config->scratch_bytes > SHARED_BYTES)
        return INVALID_VALUE;
    catch_up(config->stream);
    mock_cuda.early = config->attribute_count > 0;
    mock_cuda.launches += 1;
    return check_stream(config->stream);
}

/* ---- Graphs ---- */

static int edges_to_latest_node;

static void count_edges(size_t count)
{
    for (; count > 0; --count, ++mock_cuda.edges)
        mock_cuda.joins += edges_to_latest_node++ > 0;
}

CUresult cuGraphCreate(CUgraph *graph, unsigned flags)
{
    return flags ? INVALID_VALUE : make(1, graph);
}

CUresult cuGraphDestroy(CUgraph graph)
{
    return destroy(graph);
}

CUresult cuGraphAddKernelNode_v2(CUgraphNode *node, CUgraph graph, const CUgraphNode *after, size_t count,
                                 const CUDA_KERNEL_NODE_PARAMS *kernel)
{
    *node = (CUgraphNode)graph;
    edges_to_latest_node = 0;
    count_edges(count);
    return kernel->function && kernel->arguments && (count == 0 || *after) ? check_context() : INVALID_VALUE;
}

CUresult cuGraphAddDependencies_v2(CUgraph graph, const CUgraphNode *from, const CUgraphNode *to,
                                   const pith_graph_edge *edges, size_t count);
CUresult cuGraphAddDependencies_v2(CUgraph graph, const CUgraphNode *from, const CUgraphNode *to,
                                   const pith_graph_edge *edges, size_t count)
{
    mock_cuda.early = edges->type == 1;
    count_edges(count);
    return graph && count == 1 && *from && *to ? check_context() : INVALID_VALUE;
}

CUresult cuGraphInstantiateWithFlags(CUgraphExec *ready, CUgraph graph, unsigned long long flags)
{
    return graph && !flags ? make(1, ready) : INVALID_VALUE;
}

CUresult cuGraphExecKernelNodeSetParams_v2(CUgraphExec ready, CUgraphNode node,
                                           const CUDA_KERNEL_NODE_PARAMS *kernel)
{
    mock_cuda.node_changes += 1;
    return ready && node && kernel->function ? check_context() : INVALID_VALUE;
}

CUresult cuGraphExecDestroy(CUgraphExec ready)
{
    return destroy(ready);
}

CUresult cuGraphLaunch(CUgraphExec ready, CUstream stream)
{
    if (stream == mock_cuda.capturing)
        return CAPTURE_UNSUPPORTED;
    catch_up(stream);
    mock_cuda.graph_launches += 1;
    return ready ? check_stream(stream) : INVALID_VALUE;
}
