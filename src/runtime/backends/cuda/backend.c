/* The cuda back end: devices, memory and queues. */
#include "runtime/backends/cuda/device.h"
#include "runtime/backends/cuda/nvrtc.h"
#include "runtime/core/scoped.h"

#include <stdio.h>
#include <stdlib.h>

/* A block of 1024 threads exchanges values through this much shared memory; see PITH_SLOTS_. */
enum { SLOT_BYTES = 8192 };

/* ---- Devices ---- */

static int attribute(const pith_cuda *cuda, CUdevice_attribute which)
{
    return pith_cuda_attribute(cuda->device, which);
}

static void describe(pith_device *device, pith_cuda *cuda)
{
    size_t memory = 0;
    pith_cu.cuDeviceTotalMem_v2(&memory, cuda->device);
    pith_cu.cuDeviceGetName(device->model, sizeof device->model, cuda->device);
    cuda->scratch_bytes = attribute(cuda, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN) - SLOT_BYTES;
    snprintf(device->target, sizeof device->target, "sm_%d", cuda->architecture);
    snprintf(cuda->gpu.identity, sizeof cuda->gpu.identity, "cuda, %s, %s, NVRTC %d", device->model,
             device->target, pith_nvrtc_version());
    device->info.is_gpu = true;
    device->info.compute_units = attribute(cuda, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
    device->info.max_team_size = attribute(cuda, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
    device->info.scratch_bytes = cuda->scratch_bytes;
    device->info.memory_bytes = (pith_index)memory;
    device->info.cache_bytes = attribute(cuda, CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE);
}

static pith_status open_device(pith_device *device, int index, const pith_device_options *options)
{
    (void)options;
    CUdevice gpu;
    PITH_TRY(pith_cuda_check(pith_cu.cuDeviceGet(&gpu, index), "to find the device"));
    const int architecture = pith_cuda_architecture(gpu);
    PITH_TRY(pith_in_context(pith_cuda_check_architecture(architecture), "%s", device->name));
    PITH_HEAP pith_cuda *cuda = NULL;
    PITH_TRY(PITH_ALLOCATE(cuda, 1));
    *cuda =
        (pith_cuda){.gpu = {&pith_cuda_driver, cuda, PITH_NVRTC_PROLOGUE, .is_cuda = true, .has_warps = true},
                    .device = gpu,
                    .ordinal = index,
                    .architecture = architecture};
    PITH_TRY(pith_cuda_check(pith_cu.cuDevicePrimaryCtxRetain(&cuda->context, gpu), "to open the device"));
    describe(device, cuda);
    pith_gpu_open(device, &PITH_KEEP(cuda)->gpu);
    return PITH_OK;
}

static void close_device(pith_device *device)
{
    pith_cuda *cuda = device->state;
    pith_gpu_close(&cuda->gpu);
    CUcontext previous = pith_cuda_enter(cuda);
    pith_cuda_close_clock(&cuda->clock);
    pith_cuda_restore(previous);
    pith_cu.cuDevicePrimaryCtxRelease_v2(cuda->device);
    free(cuda);
}

/* ---- Memory ---- */

static CUdeviceptr device_pointer(pith_address address)
{
    return (uintptr_t)pith_pointer(address);
}

static pith_index available_bytes(pith_device *device)
{
    size_t available = 0, total;
    CUcontext previous = pith_cuda_enter(device->state);
    const CUresult result = pith_cu.cuMemGetInfo_v2(&available, &total);
    const pith_status status = pith_cuda_leave(previous, result, "to measure its memory");
    return status ? -(pith_index)status : (pith_index)available;
}

static pith_status allocate(pith_memory *memory)
{
    CUdeviceptr address = 0;
    CUcontext previous = pith_cuda_enter(memory->device->state);
    const CUresult result = memory->on_host
                                ? pith_cu.cuMemHostAlloc(&memory->base, (size_t)memory->bytes,
                                                         CU_MEMHOSTALLOC_PORTABLE | CU_MEMHOSTALLOC_DEVICEMAP)
                                : pith_cu.cuMemAlloc_v2(&address, (size_t)memory->bytes);
    if (!memory->on_host)
        memory->base = (void *)(uintptr_t)address;
    return pith_cuda_leave(previous, result, "to allocate");
}

static void release(pith_memory *memory)
{
    CUcontext previous = pith_cuda_enter(memory->device->state);
    if (memory->on_host)
        pith_cu.cuMemFreeHost(memory->base);
    else
        pith_cu.cuMemFree_v2((uintptr_t)memory->base);
    pith_cuda_restore(previous);
}

/* The kind of memory that the driver does not know, such as malloc's, is 0. */
static pith_status locate(const pith_cuda *cuda, CUdeviceptr byte, unsigned *kind, int *ordinal)
{
    CUpointer_attribute which[] = {CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL};
    CUcontext previous = pith_cuda_enter(cuda);
    return pith_cuda_leave(previous,
                           pith_cu.cuPointerGetAttributes(2, which, (void *[]){kind, ordinal}, byte),
                           "to look up an address");
}

static pith_status accept(const pith_memory *memory)
{
    const pith_cuda *cuda = memory->device->state;
    for (int end = 0; end < 2; ++end) {
        const CUdeviceptr byte = device_pointer((pith_address){memory, end ? memory->bytes - 1 : 0});
        unsigned kind = 0;
        int ordinal = -1;
        PITH_TRY(locate(cuda, byte, &kind, &ordinal));
        if (kind != CU_MEMORYTYPE_DEVICE || ordinal != cuda->ordinal)
            return pith_refuse("the %ld bytes at %p are not memory of %s", memory->bytes, memory->base,
                               memory->device->name);
    }
    return PITH_OK;
}

static pith_status zero(pith_queue *queue, const pith_memory *memory)
{
    CUcontext previous = pith_cuda_enter(queue->device->state);
    const pith_stopwatch *watch = pith_cuda_start_stopwatch(queue->stream, false);
    const CUresult result =
        pith_cu.cuMemsetD8Async((uintptr_t)memory->base, 0, (size_t)memory->bytes, queue->stream);
    pith_cuda_stop_stopwatch(queue->stream, watch);
    return pith_cuda_leave(previous, result, "to zero memory");
}

static pith_status transfer(pith_queue *queue, pith_address to, pith_address from, pith_index bytes)
{
    CUcontext previous = pith_cuda_enter(queue->device->state);
    const pith_stopwatch *watch = pith_cuda_start_stopwatch(queue->stream, false);
    const CUresult result =
        pith_cu.cuMemcpyAsync(device_pointer(to), device_pointer(from), (size_t)bytes, queue->stream);
    pith_cuda_stop_stopwatch(queue->stream, watch);
    return pith_cuda_leave(previous, result, "to copy");
}

/* ---- Queues ---- */

static pith_status refuse_capture(pith_queue *queue, const char *what)
{
    CUstreamCaptureStatus capture = CU_STREAM_CAPTURE_STATUS_NONE;
    CUcontext previous = pith_cuda_enter(queue->device->state);
    const CUresult result = pith_cu.cuStreamIsCapturing(queue->stream, &capture);
    pith_cuda_restore(previous);
    return result || capture == CU_STREAM_CAPTURE_STATUS_NONE
               ? PITH_OK
               : pith_refuse("%s needs work space, so a CUDA graph cannot capture it", what);
}

static pith_status check_borrowed(pith_queue *queue)
{
    /* It names another stream in each thread, so a wait in one would miss the work of the others. */
    if (queue->stream == CU_STREAM_PER_THREAD)
        return pith_refuse("a queue cannot run on cudaStreamPerThread; create a stream for it");
    const pith_cuda *cuda = queue->device->state;
    CUcontext previous = pith_cuda_enter(cuda), owner = NULL;
    PITH_TRY(
        pith_cuda_leave(previous, pith_cu.cuStreamGetCtx(queue->stream, &owner), "to inspect the stream"));
    if (owner != cuda->context)
        return pith_refuse("the stream does not belong to the primary context of %s", queue->device->name);
    return pith_refuse_capture(queue, "making a queue");
}

static pith_status create_stream(pith_queue *queue)
{
    CUstream stream = NULL;
    CUcontext previous = pith_cuda_enter(queue->device->state);
    const CUresult result = pith_cu.cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING);
    queue->stream = stream;
    return pith_cuda_leave(previous, result, "to open a stream");
}

static void close_stream(pith_queue *queue)
{
    if (queue->borrowed)
        return;
    CUcontext previous = pith_cuda_enter(queue->device->state);
    pith_cu.cuStreamDestroy_v2(queue->stream);
    pith_cuda_restore(previous);
}

static pith_status open_queue(pith_queue *queue)
{
    PITH_TRY(queue->borrowed ? check_borrowed(queue) : create_stream(queue));
    const pith_status status = pith_gpu_open_queue(queue);
    if (status)
        close_stream(queue);
    return status;
}

static void close_queue(pith_queue *queue)
{
    pith_gpu_close_queue(queue);
    close_stream(queue);
}

static pith_status wait_for(pith_queue *queue)
{
    CUcontext previous = pith_cuda_enter(queue->device->state);
    return pith_cuda_leave(previous, pith_cu.cuStreamSynchronize(queue->stream), "to wait for a stream");
}

static pith_status after(pith_queue *queue, pith_queue *other)
{
    CUcontext previous = pith_cuda_enter(queue->device->state);
    CUevent event = NULL;
    CUresult result = pith_cu.cuEventCreate(&event, CU_EVENT_DISABLE_TIMING);
    if (!result)
        result = pith_cu.cuEventRecord(event, other->stream);
    if (!result)
        result = pith_cu.cuStreamWaitEvent(queue->stream, event, 0);
    if (event)
        pith_cu.cuEventDestroy_v2(event);
    return pith_cuda_leave(previous, result, "to order two streams");
}

static bool read_stopwatch(pith_queue *queue, pith_stopwatch *watch, bool wait)
{
    pith_cuda *cuda = queue->device->state;
    CUcontext previous = pith_cuda_enter(cuda);
    const bool finished = pith_cuda_read_stopwatch(&cuda->clock, watch, wait);
    pith_cuda_restore(previous);
    return finished;
}

const pith_backend pith_cuda_backend = {
    .name = "cuda",
    .count = pith_cuda_count,
    .open = open_device,
    .close = close_device,
    .available_bytes = available_bytes,
    .allocate = allocate,
    .release = release,
    .zero = zero,
    .transfer = transfer,
    .launch = pith_gpu_launch,
    .replay = pith_cuda_replay,
    .forget_plan = pith_cuda_forget_graph,
    .open_queue = open_queue,
    .close_queue = close_queue,
    .wait = wait_for,
    .report = pith_gpu_report,
    .after = after,
    .read_stopwatch = read_stopwatch,
    .accept = accept,
    .refuse_capture = refuse_capture,
};
