/* The opencl back end: devices, memory and queues. */
#include "runtime/backends/opencl/commands.h"
#include "runtime/backends/opencl/stopwatch.h"
#include "runtime/core/integers.h"
#include "runtime/core/machine.h"
#include "runtime/core/types.h"

#include <stdio.h>
#include <stdlib.h>

/* Of local memory, for exchanging values; see PITH_SLOTS_. */
enum { SLOT_BYTES = 2 * 4 * PITH_CHUNK_LANES_ };

/* ---- Devices ---- */

/* A CPU's driver runs a whole work-group on one of its threads, which have the default stack. */
static void describe_cpu(pith_device *device, pith_opencl *cl)
{
    pthread_attr_t defaults;
    size_t stack = 0;
    pthread_attr_init(&defaults);
    pthread_attr_getstacksize(&defaults, &stack);
    pthread_attr_destroy(&defaults);
    cl->gpu.block_stack_bytes = (pith_index)stack / 4 * 3;

    cpu_set_t cpus;
    pith_host_cpus(&cpus);
    device->info.cache_bytes =
        pith_larger(device->info.cache_bytes, pith_host_cache_bytes("", &cpus, device->info.compute_units));
}

static void describe(pith_device *device, pith_opencl *cl)
{
    const pith_opencl_features *has = &cl->has;
    snprintf(device->target, sizeof device->target, "%.*s", (int)sizeof device->target - 1, has->platform);
    snprintf(device->model, sizeof device->model, "%.*s", (int)sizeof device->model - 1, has->name);
    snprintf(cl->gpu.identity, sizeof cl->gpu.identity, "opencl, %s, %s, %s, %s", has->platform, has->name,
             has->driver, has->version);

    device->is_limited = !has->doubles || !has->wide_atomics;
    device->info.is_gpu = (pith_opencl_number(cl->device, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_GPU) != 0;
    device->info.compute_units = (int)pith_opencl_number(cl->device, CL_DEVICE_MAX_COMPUTE_UNITS);
    device->info.max_team_size = PITH_CHUNK_LANES_;
    device->info.scratch_bytes =
        (pith_opencl_number(cl->device, CL_DEVICE_LOCAL_MEM_SIZE) - SLOT_BYTES - PITH_ALIGNMENT) /
        PITH_ALIGNMENT * PITH_ALIGNMENT;
    device->info.memory_bytes = pith_opencl_number(cl->device, CL_DEVICE_GLOBAL_MEM_SIZE);
    device->info.cache_bytes = pith_opencl_number(cl->device, CL_DEVICE_GLOBAL_MEM_CACHE_SIZE);
    if (!device->info.is_gpu)
        describe_cpu(device, cl);
    cl->gpu.has_warps = has->warps;
    cl->gpu.prologue = pith_opencl_prologue(has);
}

/* Without the property, the choice of platform would be the loader's. */
static pith_status create_context(pith_opencl *cl)
{
    const cl_context_properties platform[] = {CL_CONTEXT_PLATFORM,
                                              (cl_context_properties)pith_opencl_platform_of(cl->device), 0};
    cl_int result;

    /* OpenCL says that this is thread-safe, but NVIDIA's driver sorts a shared table under a read lock. */
    static pith_mutex one_at_a_time;
    pith_lock(&one_at_a_time);
    cl->context = pith_cl.clCreateContext(platform, 1, &cl->device, NULL, NULL, &result);
    if (!result)
        cl->housekeeping = pith_cl.clCreateCommandQueue(cl->context, cl->device, 0, &result);
    if (result && cl->context)
        pith_cl.clReleaseContext(cl->context);
    pith_unlock(&one_at_a_time);
    return pith_opencl_check(result, "to open the device");
}

static pith_status open_device(pith_device *device, int index, const pith_device_options *options)
{
    (void)options;
    pith_opencl *cl = malloc(sizeof *cl);
    if (!cl)
        return pith_out_of_memory();
    *cl = (pith_opencl){.gpu = {.driver = &pith_opencl_driver, .context = cl},
                        .device = pith_opencl_device(index)};
    pith_status status = pith_opencl_inspect(cl->device, device->name, &cl->has);
    if (!status)
        status = create_context(cl);
    if (status) {
        free(cl);
        return status;
    }
    describe(device, cl);
    pith_gpu_open(device, &cl->gpu);
    return PITH_OK;
}

static void close_device(pith_device *device)
{
    pith_opencl *cl = device->state;
    pith_gpu_close(&cl->gpu);
    if (!pith_opencl_is_forked()) {
        pith_cl.clReleaseCommandQueue(cl->housekeeping);
        pith_cl.clReleaseContext(cl->context);
    }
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
    PITH_TRY(pith_opencl_usable(cl));
    if (memory->bytes > cl->has.largest_buffer)
        return pith_fail(PITH_ERROR_MEMORY, "%ld bytes pass the %ld that %s allows in one buffer",
                         memory->bytes, cl->has.largest_buffer, memory->device->name);
    const size_t bytes = (size_t)memory->bytes;
    pith_opencl_user *user = memory->on_host ? NULL : calloc(1, sizeof *user);
    if (!user && !memory->on_host)
        return pith_out_of_memory();
    cl_int result;
    cl_mem buffer = pith_cl.clCreateBuffer(
        cl->context, CL_MEM_READ_WRITE | (memory->on_host ? CL_MEM_ALLOC_HOST_PTR : 0), bytes, NULL, &result);
    memory->base = buffer;
    memory->handle = user ? (void *)user : buffer;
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
    if (result)
        free(user);
    return pith_opencl_check(result, "to allocate");
}

static void release(pith_memory *memory)
{
    const pith_opencl *cl = memory->device->state;
    pith_opencl_user *user = memory->on_host ? NULL : memory->handle;
    if (!pith_opencl_is_forked()) {
        if (!user) {
            pith_cl.clEnqueueUnmapMemObject(cl->housekeeping, memory->handle, memory->base, 0, NULL, NULL);
            pith_cl.clFinish(cl->housekeeping);
        } else if (user->queue) {
            pith_cl.clReleaseCommandQueue(user->queue);
        }
        pith_cl.clReleaseMemObject(user ? memory->base : memory->handle);
    }
    free(user);
}

static pith_status zero(pith_queue *queue, const pith_memory *memory)
{
    PITH_TRY(pith_opencl_usable(queue->device->state));
    /* A wide pattern is faster; pieces of 1 GiB keep every count within 32 bits. */
    static const char zeros[16];
    const size_t bytes = (size_t)memory->bytes, bulk = bytes / sizeof zeros * sizeof zeros,
                 most = (size_t)1 << 30;
    pith_stopwatch *watch = PITH_PROFILE(command, false);
    cl_int result = pith_opencl_begin_command(queue, &memory, 1);
    for (size_t done = 0; done < bulk && !result; done += most)
        result = pith_cl.clEnqueueFillBuffer(queue->stream, memory->base, zeros, sizeof zeros, done,
                                             bulk - done < most ? bulk - done : most, 0, NULL,
                                             pith_opencl_event(watch));
    if (!result && bulk < bytes)
        result = pith_cl.clEnqueueFillBuffer(queue->stream, memory->base, zeros, 1, bulk, bytes - bulk, 0,
                                             NULL, pith_opencl_event(watch));
    return pith_opencl_check(pith_opencl_end_command(queue, result), "to zero memory");
}

static pith_status transfer(pith_queue *queue, pith_address to, pith_address from, pith_index bytes)
{
    PITH_TRY(pith_opencl_usable(queue->device->state));
    const size_t size = (size_t)bytes, to_offset = (size_t)to.offset, from_offset = (size_t)from.offset;
    cl_event *event = pith_opencl_event(PITH_PROFILE(command, false));
    cl_int result = pith_opencl_begin_command(queue, (const pith_memory *[]){to.memory, from.memory}, 2);
    if (!result && to.memory->on_host)
        result = pith_cl.clEnqueueReadBuffer(queue->stream, from.memory->base, CL_FALSE, from_offset, size,
                                             pith_pointer(to), 0, NULL, event);
    else if (!result && from.memory->on_host)
        result = pith_cl.clEnqueueWriteBuffer(queue->stream, to.memory->base, CL_FALSE, to_offset, size,
                                              pith_pointer(from), 0, NULL, event);
    else if (!result)
        result = pith_cl.clEnqueueCopyBuffer(queue->stream, from.memory->base, to.memory->base, from_offset,
                                             to_offset, size, 0, NULL, event);
    return pith_opencl_check(pith_opencl_end_command(queue, result), "to copy");
}

/* ---- Queues ---- */

static pith_status open_queue(pith_queue *queue)
{
    const pith_opencl *cl = queue->device->state;
    PITH_TRY(pith_opencl_usable(cl));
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
    if (!pith_opencl_is_forked())
        pith_cl.clReleaseCommandQueue(queue->stream);
}

static cl_int finish(const pith_opencl *cl, cl_command_queue queue)
{
    const cl_int marked =
        cl->has.forgets_flushed ? pith_cl.clEnqueueMarkerWithWaitList(queue, 0, NULL, NULL) : CL_SUCCESS;
    return marked ? marked : pith_cl.clFinish(queue);
}

/* A lost device is still waited for, since its other queues may be using memory that is about to go. */
static pith_status wait_for(pith_queue *queue)
{
    pith_opencl *cl = queue->device->state;
    cl_int none = CL_SUCCESS;
    const cl_int result = pith_opencl_is_forked() ? CL_SUCCESS : finish(cl, queue->stream);
    if (result)
        atomic_compare_exchange_strong(&cl->lost, &none, result);
    return pith_opencl_usable(cl);
}

static pith_status after(pith_queue *queue, pith_queue *other)
{
    PITH_TRY(pith_opencl_usable(queue->device->state));
    return pith_opencl_check(pith_opencl_follow(queue->stream, other->stream), "to order two queues");
}

static pith_status launch(pith_queue *queue, const pith_launch *what)
{
    PITH_TRY(pith_opencl_usable(queue->device->state));
    return pith_gpu_launch(queue, what);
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
    .launch = launch,
    .open_queue = open_queue,
    .close_queue = close_queue,
    .wait = wait_for,
    .report = pith_gpu_report,
    .after = after,
    .read_stopwatch = pith_opencl_read_stopwatch,
};
