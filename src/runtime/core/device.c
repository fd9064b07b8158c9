/* Finding, opening and closing devices. */
#include "runtime/core/backend.h"
#include "runtime/core/fenv.h"
#include "runtime/core/stack.h"
#include "runtime/core/status.h"
#include "runtime/core/workspace.h"
#include "runtime/profile/hooks.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const pith_backend *const backends[] = {&pith_serial_backend, &pith_openmp_backend, &pith_cuda_backend,
                                               &pith_opencl_backend, &pith_check_backend};
enum { BACKEND_COUNT = sizeof backends / sizeof(const pith_backend *), MAX_THREADS = 4096 };

const char *pith_backend_name(int index)
{
    return index >= 0 && index < BACKEND_COUNT ? backends[index]->name : NULL;
}

static const pith_backend *find_backend(const char *name, size_t length)
{
    for (int k = 0; k < BACKEND_COUNT; ++k)
        if (strlen(backends[k]->name) == length && strncmp(backends[k]->name, name, length) == 0)
            return backends[k];
    return NULL;
}

static pith_index stack_for(const pith_backend *backend)
{
    return backend->open_queue ? PITH_DRIVER_STACK : PITH_LAUNCH_STACK;
}

typedef struct {
    const pith_backend *backend;
    int *count;
} counting;

static pith_status run_count(void *context)
{
    const counting *c = context;
    return c->backend->count(c->count);
}

/* Counting may start a driver, whose threads inherit the floating-point environment. */
static pith_status count_devices(const pith_backend *backend, int *count)
{
    PITH_DEFAULT_FENV;
    return pith_with_stack(stack_for(backend), run_count, &(counting){backend, count});
}

/* Ends the current message with the back ends that would work. */
static pith_status list_available(pith_status status)
{
    char cause[PITH_MESSAGE_BYTES], names[64] = "";
    snprintf(cause, sizeof cause, "%s", pith_error_message());
    for (int k = 0, count; k < BACKEND_COUNT; ++k) {
        const size_t used = strlen(names);
        if (!count_devices(backends[k], &count))
            snprintf(names + used, sizeof names - used, "%s%s", used ? ", " : "", backends[k]->name);
    }
    return pith_fail(status, "%s; available: %s", cause, names);
}

pith_status pith_device_count(const char *backend, int *count)
{
    if (!backend || !count)
        return pith_refuse_null(backend ? "count" : "the back end's name");
    *count = 0;
    const pith_backend *found = find_backend(backend, strlen(backend));
    return found ? count_devices(found, count)
                 : list_available(pith_refuse("there is no back end '%s'", backend));
}

typedef struct {
    pith_device *device; /* zeroed */
    const pith_backend *backend;
    int index;
    const pith_device_options *options;
} opening;

static pith_status start_device(void *context)
{
    PITH_DEFAULT_FENV;
    const opening *o = context;
    pith_device *device = o->device;
    const pith_backend *backend = o->backend;
    device->backend = backend;
    device->references = 1;
    device->queue.tag = PITH_QUEUE_TAG;
    device->queue.device = device;
    device->info = (pith_device_info){
        .backend = backend->name, .name = device->name, .model = device->model, .target = device->target};
    snprintf(device->name, sizeof device->name, backend->open_queue ? "%s:%d" : "%s", backend->name,
             o->index);

    pith_status status = backend->open(device, o->index, o->options);
    if (!status && backend->open_queue) {
        status = backend->open_queue(&device->queue);
        if (status)
            backend->close(device);
    }
    return status;
}

static pith_status open_named(const char *name, const pith_device_options *options, pith_device **device)
{
    const size_t length = strcspn(name, ":");
    const pith_backend *backend = find_backend(name, length);
    if (!backend)
        return pith_refuse("there is no back end '%.*s'", (int)length, name);
    long index = 0;
    if (name[length]) {
        char *end;
        index = strtol(name + length + 1, &end, 10);
        if (!isdigit((unsigned char)name[length + 1]) || *end)
            return pith_refuse("in '%s', a device's number, from 0, must follow the colon", name);
    }

    int count;
    pith_status status = count_devices(backend, &count);
    if (status)
        return pith_fail(status, "%s is absent: %s", backend->name, pith_error_message());
    if (index >= count)
        return pith_fail(PITH_ERROR_UNAVAILABLE, "there is no %s: the last is %s:%d", name, backend->name,
                         count - 1);

    pith_device *made = calloc(1, sizeof *made);
    status = made ? pith_with_stack(stack_for(backend), start_device,
                                    &(opening){made, backend, (int)index, options})
                  : pith_out_of_memory();
    if (status)
        free(made);
    else
        *device = made;
    return status;
}

/* OpenCL lists GPUs first. On a CPU it is slower than OpenMP. A device that lacks memory is still present. */
static pith_status open_fastest(const pith_device_options *options, pith_device **device)
{
    pith_status status = open_named("cuda", options, device);
    if (!status || status == PITH_ERROR_MEMORY)
        return status;
    status = open_named("opencl", options, device);
    if (status ? status == PITH_ERROR_MEMORY : (*device)->info.is_gpu && !(*device)->is_limited)
        return status;
    pith_device_close(*device);
    *device = NULL;
    return open_named("openmp", options, device);
}

pith_status pith_device_open_with(const char *name, const pith_device_options *options, pith_device **device)
{
    if (!device)
        return pith_refuse_null("the place for the device");
    *device = NULL;
    const pith_device_options given = options ? *options : (pith_device_options){0};
    if (given.threads < 0 || given.threads > MAX_THREADS)
        return pith_refuse("the number of threads must be from 1 to %d, not %d", MAX_THREADS, given.threads);
    const pith_status profiling = pith_profile_start();
    if (profiling)
        return profiling;

    const char *chosen = name ? name : getenv("PITH_DEVICE");
    if (!name && !(chosen && *chosen))
        return open_fastest(&given, device);
    const pith_status status = open_named(chosen, &given, device);
    if (status && !name)
        pith_set_message("PITH_DEVICE: %s", pith_error_message());
    /* Listing starts every driver, which is the last thing to do when memory is short. */
    return status && status != PITH_ERROR_MEMORY ? list_available(status) : status;
}

pith_status pith_device_open(const char *name, pith_device **device)
{
    return pith_device_open_with(name, NULL, device);
}

static pith_device host;

static void start_host(void)
{
    /* With its instruction set named, opening cannot fail. */
    if (start_device(&(opening){&host, &pith_openmp_backend, 0, &(pith_device_options){0}}))
        start_device(&(opening){&host, &pith_openmp_backend, 0, &(pith_device_options){.isa = "baseline"}});
}

pith_device *pith_host(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start_host);
    return &host;
}

void pith_device_retain(pith_device *device)
{
    ++device->references;
}

void pith_device_release(pith_device *device)
{
    if (--device->references > 0 || device == &host)
        return;
    PITH_DEFAULT_FENV;
    pith_device_wait(device);
    pith_profile_forget_queue(&device->queue);
    pith_queue_drop_spare(&device->queue);
    if (device->backend->close_queue)
        device->backend->close_queue(&device->queue);
    device->backend->close(device);
    free(device);
}

void pith_device_close(pith_device *device)
{
    if (!device)
        return;
    pith_device_wait(device);
    pith_device_release(device);
}

const pith_device_info *pith_device_describe(const pith_device *device)
{
    return device ? &device->info : NULL;
}

pith_status pith_device_get_usage(pith_device *device, pith_device_usage *usage)
{
    if (!device || !usage)
        return pith_refuse_null(device ? "usage" : "the device");
    PITH_DEFAULT_FENV;
    const pith_index available = device->backend->available_bytes(device);
    if (available < 0)
        return (pith_status)-available;
    *usage = (pith_device_usage){.available_bytes = available,
                                 .used_bytes = device->used_bytes,
                                 .allocations = device->allocations,
                                 .compilations = device->compilations,
                                 .cache_loads = device->cache_loads,
                                 .compile_seconds = 1e-9 * (double)device->compile_nanoseconds};
    return PITH_OK;
}
