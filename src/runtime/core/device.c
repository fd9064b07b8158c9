/* Finding, opening and closing devices. */
#include "runtime/core/backend.h"
#include "runtime/core/fenv.h"
#include "runtime/core/hooks.h"
#include "runtime/core/scoped.h"
#include "runtime/core/stack.h"
#include "runtime/core/status.h"
#include "runtime/core/workspace.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_THREADS = 4096 };

const char *pith_backend_name(int index)
{
    for (int k = 0; pith_backends[k]; ++k)
        if (k == index)
            return pith_backends[k]->name;
    return NULL;
}

static const pith_backend *find_backend(const char *name, size_t length)
{
    const pith_backend *const *each = pith_backends;
    while (*each && !(strlen((*each)->name) == length && strncmp((*each)->name, name, length) == 0))
        ++each;
    return *each;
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
    for (int k = 0, count; pith_backends[k]; ++k) {
        const size_t used = strlen(names);
        if (!count_devices(pith_backends[k], &count))
            snprintf(names + used, sizeof names - used, "%s%s", used ? ", " : "", pith_backends[k]->name);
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

    PITH_TRY(backend->open(device, o->index, o->options));
    const pith_status status = backend->open_queue ? backend->open_queue(&device->queue) : PITH_OK;
    if (status)
        backend->close(device);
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
    PITH_TRY(pith_in_context(count_devices(backend, &count), "%s is absent", backend->name));
    if (index >= count)
        return pith_fail(PITH_ERROR_UNAVAILABLE, "there is no %s: the last is %s:%d", name, backend->name,
                         count - 1);

    PITH_HEAP pith_device *made = NULL;
    PITH_TRY(PITH_ALLOCATE(made, 1));
    PITH_TRY(
        pith_with_stack(stack_for(backend), start_device, &(opening){made, backend, (int)index, options}));
    *device = PITH_KEEP(made);
    return PITH_OK;
}

/* A driver lists GPUs first, and on a CPU is slower than the host's own back end. A device that lacks memory
 * is still present. */
static pith_status open_fastest(const pith_device_options *options, pith_device **device)
{
    for (const pith_backend *const *each = pith_default_backends;; ++each) {
        const pith_status status = open_named((*each)->name, options, device);
        if (!each[1] ||
            (status ? status == PITH_ERROR_MEMORY : (*device)->info.is_gpu && !(*device)->is_limited))
            return status;
        pith_device_close(PITH_KEEP(*device));
    }
}

pith_status pith_device_open_with(const char *name, const pith_device_options *options, pith_device **device)
{
    if (!device)
        return pith_refuse_null("the place for the device");
    *device = NULL;
    const pith_device_options given = options ? *options : (pith_device_options){0};
    if (given.threads < 0 || given.threads > MAX_THREADS)
        return pith_refuse("the number of threads must be from 1 to %d, not %d", MAX_THREADS, given.threads);
    PITH_TRY(pith_profile_start());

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
    const pith_backend *const *last = pith_default_backends;
    while (last[1])
        ++last;
    /* With its instruction set named, opening cannot fail. */
    if (start_device(&(opening){&host, *last, 0, &(pith_device_options){0}}))
        start_device(&(opening){&host, *last, 0, &(pith_device_options){.isa = "baseline"}});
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
