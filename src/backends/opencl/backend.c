/* The opencl back end: devices, memory and queues. */
#include "backends/opencl/kernels.h"
#include "backends/opencl/stopwatch.h"
#include "core/integers.h"
#include "core/machine.h"
#include "core/types.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    SLOT_BYTES = 2 * 4 * PITH_CHUNK_LANES_,   /* of local memory, for exchanging values; see PITH_SLOTS_ */
    NVIDIA_COMPUTE_CAPABILITY_MAJOR = 0x4000, /* a query of cl_nv_device_attribute_query */
};

/* ---- Devices ---- */

/* Any numeric property, on a little-endian host; 0 if the device lacks it. */
static pith_index number(cl_device_id device, cl_device_info which)
{
    uint64_t value = 0;
    pith_cl.clGetDeviceInfo(device, which, sizeof value, &value, NULL);
    return (pith_index)value;
}

static void describe(pith_device *device, pith_opencl *cl)
{
    char driver[128] = "", version[128] = "";
    cl_platform_id platform = NULL;
    pith_cl.clGetDeviceInfo(cl->device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, NULL);
    pith_cl.clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof device->target, device->target, NULL);
    pith_cl.clGetDeviceInfo(cl->device, CL_DEVICE_NAME, sizeof device->model, device->model, NULL);
    pith_cl.clGetDeviceInfo(cl->device, CL_DRIVER_VERSION, sizeof driver, driver, NULL);
    pith_cl.clGetDeviceInfo(cl->device, CL_DEVICE_VERSION, sizeof version, version, NULL);
    snprintf(cl->gpu.identity, sizeof cl->gpu.identity, "opencl, %s, %s, %s, %s", device->target,
             device->model, driver, version);

    device->info.is_gpu = (number(cl->device, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_GPU) != 0;
    device->info.compute_units = (int)number(cl->device, CL_DEVICE_MAX_COMPUTE_UNITS);
    device->info.max_team_size = PITH_CHUNK_LANES_;
    device->info.scratch_bytes =
        (number(cl->device, CL_DEVICE_LOCAL_MEM_SIZE) - SLOT_BYTES - PITH_ALIGNMENT) / PITH_ALIGNMENT *
        PITH_ALIGNMENT;
    device->info.memory_bytes = number(cl->device, CL_DEVICE_GLOBAL_MEM_SIZE);
    device->info.cache_bytes = number(cl->device, CL_DEVICE_GLOBAL_MEM_CACHE_SIZE);
    cl->largest_buffer = number(cl->device, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
    cl->exact_division =
        (number(cl->device, CL_DEVICE_SINGLE_FP_CONFIG) & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0;
    cl->gpu.has_warps = strcmp(device->target, "NVIDIA CUDA") == 0 &&
                        number(cl->device, NVIDIA_COMPUTE_CAPABILITY_MAJOR) >= 7;
    cl->gpu.prologue = pith_opencl_prologue(cl->gpu.has_warps);
}

static pith_status open_device(pith_device *device, int index, const pith_device_options *options)
{
    (void)options;
    cl_device_id id = pith_opencl_device(index);
    if (number(id, CL_DEVICE_MAX_WORK_GROUP_SIZE) < PITH_CHUNK_LANES_ ||
        !number(id, CL_DEVICE_COMPILER_AVAILABLE) || !number(id, CL_DEVICE_ENDIAN_LITTLE))
        return pith_fail(PITH_ERROR_UNAVAILABLE,
                         "%s is not a little-endian device with a compiler and work-groups of %d",
                         device->name, PITH_CHUNK_LANES_);
    pith_opencl *cl = malloc(sizeof *cl);
    if (!cl)
        return pith_out_of_memory();
    *cl = (pith_opencl){.gpu = {.driver = &pith_opencl_driver, .context = cl}, .device = id};
    cl_int result;
    cl->context = pith_cl.clCreateContext(NULL, 1, &id, NULL, NULL, &result);
    if (!result)
        cl->housekeeping = pith_cl.clCreateCommandQueue(cl->context, id, 0, &result);
    if (result) {
        if (cl->context)
            pith_cl.clReleaseContext(cl->context);
        free(cl);
        return pith_opencl_check(result, "to open the device");
    }
    pthread_mutex_init(&cl->arguments, NULL);
    describe(device, cl);
    pith_gpu_open(device, &cl->gpu);
    return PITH_OK;
}

static void close_device(pith_device *device)
{
    pith_opencl *cl = device->state;
    pith_gpu_close(&cl->gpu);
    pith_cl.clReleaseCommandQueue(cl->housekeeping);
    pith_cl.clReleaseContext(cl->context);
    pthread_mutex_destroy(&cl->arguments);
    free(cl);
}

/* ---- Memory ---- */

/* OpenCL cannot say what other programs use. */
static pith_index available_bytes(pith_device *device)
{
    const pith_index unused = pith_larger(device->info.memory_bytes - device->used_bytes, 0);
    return device->info.is_gpu ? unused : pith_smaller(unused, pith_host_available_bytes());
}

/* Pinned memory is a buffer that stays mapped. Any other is moved to the device at once, or a driver would
 * only find out at the first launch that it does not fit. */
static pith_status allocate(pith_memory *memory)
{
    const pith_opencl *cl = memory->device->state;
    if (memory->bytes > cl->largest_buffer)
        return pith_fail(PITH_ERROR_MEMORY, "%ld bytes pass the %ld that %s allows in one buffer",
                         memory->bytes, cl->largest_buffer, memory->device->name);
    const size_t bytes = (size_t)memory->bytes;
    cl_int result;
    cl_mem buffer = pith_cl.clCreateBuffer(
        cl->context, CL_MEM_READ_WRITE | (memory->on_host ? CL_MEM_ALLOC_HOST_PTR : 0), bytes, NULL, &result);
    memory->base = memory->handle = buffer;
    if (!result && memory->on_host)
        memory->base = pith_cl.clEnqueueMapBuffer(
            cl->housekeeping, buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, bytes, 0, NULL, NULL, &result);
    else if (!result)
        result = pith_cl.clEnqueueMigrateMemObjects(cl->housekeeping, 1, &buffer,
                                                    CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED, 0, NULL, NULL);
    if (!result)
        result = pith_cl.clFinish(cl->housekeeping);
    if (result && buffer)
        pith_cl.clReleaseMemObject(buffer);
    return pith_opencl_check(result, "to allocate");
}

static void release(pith_memory *memory)
{
    const pith_opencl *cl = memory->device->state;
    if (memory->on_host) {
        pith_cl.clEnqueueUnmapMemObject(cl->housekeeping, memory->handle, memory->base, 0, NULL, NULL);
        pith_cl.clFinish(cl->housekeeping);
    }
    pith_cl.clReleaseMemObject(memory->handle);
}

static pith_status zero(pith_queue *queue, const pith_memory *memory)
{
    /* A wide pattern is faster; pieces of 1 GiB keep every count within 32 bits. */
    static const char zeros[16];
    const size_t bytes = (size_t)memory->bytes, bulk = bytes / sizeof zeros * sizeof zeros,
                 most = (size_t)1 << 30;
    pith_stopwatch *watch = PITH_PROFILE(command, false);
    cl_int result = CL_SUCCESS;
    for (size_t done = 0; done < bulk && !result; done += most)
        result = pith_cl.clEnqueueFillBuffer(queue->stream, memory->base, zeros, sizeof zeros, done,
                                             bulk - done < most ? bulk - done : most, 0, NULL,
                                             pith_opencl_event(watch));
    if (!result && bulk < bytes)
        result = pith_cl.clEnqueueFillBuffer(queue->stream, memory->base, zeros, 1, bulk, bytes - bulk, 0,
                                             NULL, pith_opencl_event(watch));
    return pith_opencl_check(result, "to zero memory");
}

static pith_status transfer(pith_queue *queue, pith_address to, pith_address from, pith_index bytes)
{
    const size_t size = (size_t)bytes, to_offset = (size_t)to.offset, from_offset = (size_t)from.offset;
    cl_event *event = pith_opencl_event(PITH_PROFILE(command, false));
    cl_int result;
    if (to.memory->on_host)
        result = pith_cl.clEnqueueReadBuffer(queue->stream, from.memory->base, CL_FALSE, from_offset, size,
                                             pith_pointer(to), 0, NULL, event);
    else if (from.memory->on_host)
        result = pith_cl.clEnqueueWriteBuffer(queue->stream, to.memory->base, CL_FALSE, to_offset, size,
                                              pith_pointer(from), 0, NULL, event);
    else
        result = pith_cl.clEnqueueCopyBuffer(queue->stream, from.memory->base, to.memory->base, from_offset,
                                             to_offset, size, 0, NULL, event);
    return pith_opencl_check(result, "to copy");
}

/* ---- Queues ---- */

static pith_status open_queue(pith_queue *queue)
{
    const pith_opencl *cl = queue->device->state;
    cl_int result;
    queue->stream = pith_cl.clCreateCommandQueue(
        cl->context, cl->device, pith_is_profiling() ? CL_QUEUE_PROFILING_ENABLE : 0, &result);
    if (result)
        return pith_opencl_check(result, "to create a queue");
    const pith_status status = pith_gpu_open_queue(queue);
    if (status)
        pith_cl.clReleaseCommandQueue(queue->stream);
    return status;
}

static void close_queue(pith_queue *queue)
{
    pith_gpu_close_queue(queue);
    pith_cl.clReleaseCommandQueue(queue->stream);
}

static pith_status wait_for(pith_queue *queue)
{
    return pith_opencl_check(pith_cl.clFinish(queue->stream), "while running a kernel or a copy");
}

static pith_status after(pith_queue *queue, pith_queue *other)
{
    cl_event event = NULL;
    cl_int result = pith_cl.clEnqueueMarkerWithWaitList(other->stream, 0, NULL, &event);
    if (!result)
        result = pith_cl.clFlush(other->stream);
    if (!result)
        result = pith_cl.clEnqueueBarrierWithWaitList(queue->stream, 1, &event, NULL);
    if (event)
        pith_cl.clReleaseEvent(event);
    return pith_opencl_check(result, "to order two queues");
}

const pith_backend pith_opencl_backend = {
    .name = "opencl",
    .count = pith_opencl_count,
    .open = open_device,
    .close = close_device,
    .available_bytes = available_bytes,
    .allocate = allocate,
    .release = release,
    .zero = zero,
    .transfer = transfer,
    .launch = pith_gpu_launch,
    .open_queue = open_queue,
    .close_queue = close_queue,
    .wait = wait_for,
    .report = pith_gpu_report,
    .after = after,
    .read_stopwatch = pith_opencl_read_stopwatch,
};
