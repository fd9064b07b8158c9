/* The boundary between the library and a back end. Arguments are checked above it, once for all of them. */
#ifndef PITH_CORE_BACKEND_H
#define PITH_CORE_BACKEND_H

#include "runtime/core/lock.h"
#include "runtime/core/status.h"

#include <pith/device.h>
#include <stdatomic.h>

struct pith_launch;
struct pith_segment;

/* One allocation, or memory that the user owns. */
typedef struct pith_memory {
    pith_device *device;
    pith_index bytes;
    bool on_host; /* pinned, or of a device whose memory is the host's */
    void *base;   /* an address, or a driver's buffer where the device's memory has none */
    void *handle; /* whatever else the back end needs to release it */
} pith_memory;

typedef struct pith_address {
    const pith_memory *memory;
    pith_index offset;
} pith_address;

/* Times a run of commands on one queue by the device's own clock; see pith_profile_command. */
typedef struct pith_stopwatch {
    void *first, *last;  /* the driver's events */
    int64_t start, stop; /* by pith_nanoseconds; until it is read, `start` is when the first was queued */
} pith_stopwatch;

typedef struct pith_backend {
    const char *name;

    /* At least 1, or PITH_ERROR_UNAVAILABLE with the reason. */
    pith_status (*count)(int *count);
    /* Sets the device's state and automatic team, and its info apart from the names. */
    pith_status (*open)(pith_device *device, int index, const pith_device_options *options);
    void (*close)(pith_device *device);

    /* Or, with the message set, minus the status of a failure. */
    pith_index (*available_bytes)(pith_device *device);
    /* Sets base and handle. `bytes` is at least 1. */
    pith_status (*allocate)(pith_memory *memory);
    void (*release)(pith_memory *memory);

    /* These three are in order on the queue, and need not wait. */
    pith_status (*zero)(pith_queue *queue, const pith_memory *memory);
    /* Each side is on the host or on the queue's device, and they do not overlap. */
    pith_status (*transfer)(pith_queue *queue, pith_address to, pith_address from, pith_index bytes);
    pith_status (*launch)(pith_queue *queue, const struct pith_launch *launch);

    /* Only a back end that can run a sequence's launches together has these. The first makes the segment's
     * plan, or brings it up to date. */
    pith_status (*replay)(pith_queue *queue, struct pith_segment *segment);
    void (*forget_plan)(pith_device *device, void *plan);

    /* Only a back end that works asynchronously has these. */
    pith_status (*open_queue)(pith_queue *queue);
    void (*close_queue)(pith_queue *queue);
    pith_status (*wait)(pith_queue *queue);
    /* Reports, once, an assertion that failed in finished work. */
    pith_status (*report)(pith_queue *queue);
    pith_status (*after)(pith_queue *queue, pith_queue *other);
    /* False if the commands are still to finish and `wait` is not set. Otherwise releases the events, and
     * sets the times unless the commands failed. Calls never overlap. */
    bool (*read_stopwatch)(pith_queue *queue, pith_stopwatch *watch, bool wait);

    /* Only a back end whose memory users can allocate themselves has this; it refuses any other pointer. */
    pith_status (*accept)(const pith_memory *memory);
    /* Only a back end whose streams users can reach has this; see pith_refuse_capture. */
    pith_status (*refuse_capture)(pith_queue *queue, const char *what);
} pith_backend;

/* The back ends register in backends/registry.c. Both lists end with NULL. */
extern const pith_backend *const pith_backends[];
/* Those that may be the default, the fastest first. The last is the host's, and is always there. */
extern const pith_backend *const pith_default_backends[];

enum { PITH_SPARES = 3 };

/* Queues and views begin with these. C lets another pointer pass for one with a warning, or for a void * with
 * none, and the calls that newcomers meet first refuse it. */
enum { PITH_QUEUE_TAG = 0x51757531, PITH_VIEW_TAG = 0x56697731 };

struct pith_queue {
    uint32_t tag;
    pith_device *device;
    void *stream;
    bool borrowed;       /* the user owns the stream */
    atomic_bool exposed; /* the user has the stream, or one that it has followed, and so could capture it */
    void *state;
    pith_queue *next;
    _Atomic(struct pith_storage *)
        spares[PITH_SPARES];              /* for the next workspace of each depth; see workspace.h */
    _Atomic(struct pith_storage *) zeros; /* and for the next zeroed one */
    atomic_int open_workspaces;
    atomic_int recorders;       /* threads that are recording on it */
    atomic_bool went_backwards; /* its last long launch */
};

enum { PITH_DEVICE_NAME_BYTES = 24 };

struct pith_device {
    const pith_backend *backend;
    pith_device_info info;
    char name[PITH_DEVICE_NAME_BYTES], model[128], target[128]; /* what `info` points to */
    int automatic_team;                                         /* members times lanes */
    bool is_limited; /* it cannot run every kernel, so it is opened only by name */
    void *state;

    atomic_long references; /* the user's handle, each allocation, and each created queue */
    pith_mutex queues_lock;
    pith_queue queue; /* its own, and the head of the list of all */

    _Atomic int64_t used_bytes, allocations, compilations, cache_loads, compile_nanoseconds;
};

void pith_device_retain(pith_device *device);
void pith_device_release(pith_device *device);

/* Opens a copy of `wanted`, whose device is set, as one more of that device's queues. */
pith_status pith_queue_add(pith_queue wanted, pith_queue **queue);

/* Waits for all of a device's queues, and leaves any failure for the next fence to report. */
void pith_device_wait(pith_device *device);

/* For whatever uses a queue's work space: refuses if work is being recorded, not run. A graph would replay it
 * after that has moved, or with a scan's old tile statuses still there. */
static inline pith_status pith_refuse_capture(pith_queue *queue, const char *what)
{
    return queue->exposed ? queue->device->backend->refuse_capture(queue, what) : PITH_OK;
}

/* Refuses, before trying, a size that cannot fit. The memory does not keep the device alive. */
pith_status pith_memory_allocate(pith_device *device, pith_index bytes, bool pinned, pith_memory *memory);
/* Does nothing for a zeroed struct. The caller has waited for the work that uses it. */
void pith_memory_release(pith_memory *memory);

/* For memory that has addresses. The offset may lie outside it. */
static inline char *pith_pointer(pith_address address)
{
    return (char *)((uintptr_t)address.memory->base + (uintptr_t)address.offset);
}

#endif
