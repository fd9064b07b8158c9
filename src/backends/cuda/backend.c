/* The cuda back end, on the driver API and each device's primary context, which the user's own CUDA code
 * shares. */
#include "backends/cuda/api.h"
#include "backends/cuda/nvrtc.h"
#include "backends/cuda/stopwatch.h"
#include "backends/gpu/driver.h"
#include "core/library.h"

#include <stdio.h>
#include <stdlib.h>

/* A block of 1024 threads exchanges values through this much shared memory; see PITH_SLOTS_. */
enum { SLOT_BYTES = 8192 };

static pith_cuda_api cu;

static struct {
    pith_outcome outcome;
    int devices, nvrtc_version;
} platform;

typedef struct {
    pith_gpu gpu;
    CUdevice device;
    CUcontext context;
    int ordinal, architecture, scratch_bytes;
    pith_cuda_clock clock;
} cuda_device;

static pith_status check(CUresult result, const char *doing)
{
    if (result == CUDA_SUCCESS)
        return PITH_OK;
    const char *cause = NULL;
    cu.cuGetErrorString(result, &cause);
    return pith_fail(result == CUDA_ERROR_OUT_OF_MEMORY ? PITH_ERROR_MEMORY : PITH_ERROR_DEVICE,
                     "CUDA failed %s: %s (error %u)", doing, cause ? cause : "unknown cause", result);
}

/* Makes the device's context current, and returns the caller's if that must be put back. A thread that had
 * none keeps this one, as it would after any call of CUDA's runtime. */
static CUcontext enter(const cuda_device *cuda)
{
    CUcontext current = NULL;
    cu.cuCtxGetCurrent(&current);
    if (current == cuda->context)
        return NULL;
    cu.cuCtxSetCurrent(cuda->context);
    return current;
}

static pith_status leave(CUcontext previous, CUresult result, const char *doing)
{
    if (previous)
        cu.cuCtxSetCurrent(previous);
    return check(result, doing);
}

/* ---- Kernels ---- */

static pith_status compile(void *context, const pith_source *source, pith_binary *binary)
{
    return pith_nvrtc_compile(source, ((const cuda_device *)context)->architecture, binary);
}

static pith_status load(void *context, pith_binary binary, const char *const names[PITH_ENTRIES],
                        pith_program *program)
{
    const cuda_device *cuda = context;
    CUcontext previous = enter(cuda);
    CUmodule module = NULL;
    CUresult result = cu.cuModuleLoadData(&module, binary.bytes);
    for (int k = 0; k < PITH_ENTRIES && names[k] && !result; ++k) {
        CUfunction function = NULL;
        result = cu.cuModuleGetFunction(&function, module, names[k]);
        program->entries[k] = function;
    }
    if (!result && program->variant.members > 0)
        result = cu.cuFuncSetAttribute(program->entries[PITH_MAIN_ENTRY],
                                       CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, cuda->scratch_bytes);
    if (result && module)
        cu.cuModuleUnload(module);
    program->module = module;
    return leave(previous, result, "to load a kernel");
}

static void unload(void *context, pith_program *program)
{
    CUcontext previous = enter(context);
    leave(previous, cu.cuModuleUnload(program->module), "to unload a kernel");
}

static pith_status run(pith_queue *queue, const pith_call *call)
{
    void *arguments[2 + PITH_MAX_PARAMETERS_];
    arguments[0] = (void *)call->packed;
    for (int k = 0; k < call->buffer_count; ++k)
        arguments[1 + k] = (void *)&call->buffers[k];
    static const pith_launch_attribute early = {CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION, {1}};
    const cuda_device *cuda = queue->device->state;
    const pith_launch_config config = {
        .blocks = {(unsigned)call->blocks[2], (unsigned)call->blocks[1], (unsigned)call->blocks[0]},
        .threads = {(unsigned)call->threads, 1, 1},
        .scratch_bytes = call->scratch_bytes > 0 ? (unsigned)call->scratch_bytes : 0,
        .stream = queue->stream,
        .attributes = &early,
        .attribute_count = cuda->architecture >= 90, /* see PITH_AWAIT_TURN_ */
    };
    CUcontext previous = enter(queue->device->state);
    const pith_stopwatch *watch = pith_cuda_start_stopwatch(&cu, queue->stream, true);
    const CUresult result = cu.cuLaunchKernelEx(&config, call->entry, arguments, NULL);
    pith_cuda_stop_stopwatch(&cu, queue->stream, watch);
    return leave(previous, result, "to launch a kernel");
}

static const pith_gpu_driver driver = {compile, load, unload, run};

/* ---- Devices ---- */

static pith_status start_platform(void)
{
    static const char *const names[] = {PITH_CUDA_FUNCTIONS(PITH_FUNCTION_NAME) NULL};
    int version = 0;
    if (pith_load_library("libcuda.so.1", names, &cu))
        return pith_fail(PITH_ERROR_UNAVAILABLE, "no NVIDIA driver (%s)", pith_error_message());
    if (check(cu.cuInit(0), "to start") ||
        check(cu.cuDeviceGetCount(&platform.devices), "to count devices") ||
        check(cu.cuDriverGetVersion(&version), "to give its version"))
        return PITH_ERROR_UNAVAILABLE;
    if (platform.devices == 0)
        return pith_fail(PITH_ERROR_UNAVAILABLE, "the NVIDIA driver sees no GPU");
    if (pith_nvrtc_start(version, &platform.nvrtc_version))
        return pith_fail(PITH_ERROR_UNAVAILABLE, "a GPU is present, but %s", pith_error_message());
    return PITH_OK;
}

static void start_once(void)
{
    pith_keep_outcome(&platform.outcome, start_platform());
}

static pith_status count_devices(int *count)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start_once);
    *count = platform.outcome.status ? 0 : platform.devices;
    return pith_repeat_outcome(&platform.outcome);
}

static int attribute(const cuda_device *cuda, CUdevice_attribute which)
{
    int value = 0;
    cu.cuDeviceGetAttribute(&value, which, cuda->device);
    return value;
}

static void describe(pith_device *device, cuda_device *cuda)
{
    size_t memory = 0;
    cu.cuDeviceTotalMem_v2(&memory, cuda->device);
    cu.cuDeviceGetName(device->model, sizeof device->model, cuda->device);
    cuda->architecture = 10 * attribute(cuda, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) +
                         attribute(cuda, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
    cuda->scratch_bytes = attribute(cuda, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN) - SLOT_BYTES;
    snprintf(device->target, sizeof device->target, "sm_%d", cuda->architecture);
    snprintf(cuda->gpu.identity, sizeof cuda->gpu.identity, "cuda, %s, %s, NVRTC %d", device->model,
             device->target, platform.nvrtc_version);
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
    cuda_device *cuda = malloc(sizeof *cuda);
    if (!cuda)
        return pith_out_of_memory();
    *cuda = (cuda_device){.gpu = {&driver, cuda, PITH_NVRTC_PROLOGUE, .is_cuda = true, .has_warps = true},
                          .ordinal = index};
    CUresult result = cu.cuDeviceGet(&cuda->device, index);
    if (!result)
        result = cu.cuDevicePrimaryCtxRetain(&cuda->context, cuda->device);
    if (result) {
        free(cuda);
        return check(result, "to open the device");
    }
    describe(device, cuda);
    pith_gpu_open(device, &cuda->gpu);
    return PITH_OK;
}

static void close_device(pith_device *device)
{
    cuda_device *cuda = device->state;
    pith_gpu_close(&cuda->gpu);
    CUcontext previous = enter(cuda);
    pith_cuda_close_clock(&cu, &cuda->clock);
    leave(previous, CUDA_SUCCESS, NULL);
    cu.cuDevicePrimaryCtxRelease_v2(cuda->device);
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
    CUcontext previous = enter(device->state);
    leave(previous, cu.cuMemGetInfo_v2(&available, &total), "to measure its memory");
    return (pith_index)available;
}

static pith_status allocate(pith_memory *memory)
{
    CUdeviceptr address = 0;
    CUcontext previous = enter(memory->device->state);
    const CUresult result = memory->on_host
                                ? cu.cuMemHostAlloc(&memory->base, (size_t)memory->bytes,
                                                    CU_MEMHOSTALLOC_PORTABLE | CU_MEMHOSTALLOC_DEVICEMAP)
                                : cu.cuMemAlloc_v2(&address, (size_t)memory->bytes);
    if (!memory->on_host)
        memory->base = (void *)(uintptr_t)address;
    return leave(previous, result, "to allocate");
}

static void release(pith_memory *memory)
{
    CUcontext previous = enter(memory->device->state);
    leave(previous,
          memory->on_host ? cu.cuMemFreeHost(memory->base) : cu.cuMemFree_v2((uintptr_t)memory->base),
          "to free memory");
}

static pith_status accept(const pith_memory *memory)
{
    const cuda_device *cuda = memory->device->state;
    CUcontext previous = enter(cuda);
    bool on_device = true;
    for (int end = 0; end < 2; ++end) {
        const CUdeviceptr byte = device_pointer((pith_address){memory, end ? memory->bytes - 1 : 0});
        unsigned kind = 0;
        int ordinal = -1;
        cu.cuPointerGetAttribute(&kind, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, byte);
        cu.cuPointerGetAttribute(&ordinal, CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL, byte);
        on_device &= kind == CU_MEMORYTYPE_DEVICE && ordinal == cuda->ordinal;
    }
    leave(previous, CUDA_SUCCESS, NULL);
    return on_device ? PITH_OK
                     : pith_refuse("the %ld bytes at %p are not memory of %s", memory->bytes, memory->base,
                                   memory->device->name);
}

static pith_status zero(pith_queue *queue, const pith_memory *memory)
{
    CUcontext previous = enter(queue->device->state);
    const pith_stopwatch *watch = pith_cuda_start_stopwatch(&cu, queue->stream, false);
    const CUresult result =
        cu.cuMemsetD8Async((uintptr_t)memory->base, 0, (size_t)memory->bytes, queue->stream);
    pith_cuda_stop_stopwatch(&cu, queue->stream, watch);
    return leave(previous, result, "to zero memory");
}

static pith_status transfer(pith_queue *queue, pith_address to, pith_address from, pith_index bytes)
{
    CUcontext previous = enter(queue->device->state);
    const pith_stopwatch *watch = pith_cuda_start_stopwatch(&cu, queue->stream, false);
    const CUresult result =
        cu.cuMemcpyAsync(device_pointer(to), device_pointer(from), (size_t)bytes, queue->stream);
    pith_cuda_stop_stopwatch(&cu, queue->stream, watch);
    return leave(previous, result, "to copy");
}

/* ---- Queues ---- */

static void close_stream(pith_queue *queue)
{
    CUcontext previous = enter(queue->device->state);
    leave(previous, queue->borrowed ? CUDA_SUCCESS : cu.cuStreamDestroy_v2(queue->stream),
          "to close a stream");
}

static pith_status open_queue(pith_queue *queue)
{
    const cuda_device *cuda = queue->device->state;
    CUcontext previous = enter(cuda), owner = cuda->context;
    CUstream stream = queue->stream;
    pith_status status = leave(previous,
                               queue->borrowed ? cu.cuStreamGetCtx(stream, &owner)
                                               : cu.cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING),
                               "to open a stream");
    if (status)
        return status;
    if (owner != cuda->context)
        return pith_refuse("the stream does not belong to the primary context of %s", queue->device->name);
    queue->stream = stream;
    status = pith_gpu_open_queue(queue);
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
    CUcontext previous = enter(queue->device->state);
    return leave(previous, cu.cuStreamSynchronize(queue->stream), "while running a kernel or a copy");
}

static pith_status after(pith_queue *queue, pith_queue *other)
{
    CUcontext previous = enter(queue->device->state);
    CUevent event = NULL;
    CUresult result = cu.cuEventCreate(&event, CU_EVENT_DISABLE_TIMING);
    if (!result)
        result = cu.cuEventRecord(event, other->stream);
    if (!result)
        result = cu.cuStreamWaitEvent(queue->stream, event, 0);
    if (event)
        cu.cuEventDestroy_v2(event);
    return leave(previous, result, "to order two streams");
}

static bool read_stopwatch(pith_queue *queue, pith_stopwatch *watch, bool wait)
{
    cuda_device *cuda = queue->device->state;
    CUcontext previous = enter(cuda);
    const bool finished = pith_cuda_read_stopwatch(&cu, &cuda->clock, watch, wait);
    leave(previous, CUDA_SUCCESS, NULL);
    return finished;
}

const pith_backend pith_cuda_backend = {
    .name = "cuda",
    .count = count_devices,
    .open = open_device,
    .close = close_device,
    .available_bytes = available_bytes,
    .allocate = allocate,
    .release = release,
    .zero = zero,
    .transfer = transfer,
    .stages_transfers = true,
    .launch = pith_gpu_launch,
    .open_queue = open_queue,
    .close_queue = close_queue,
    .wait = wait_for,
    .report = pith_gpu_report,
    .after = after,
    .read_stopwatch = read_stopwatch,
    .accept = accept,
};
