/* What happens in a program, as those who listen see it. */
#ifndef PITH_PROFILE_EVENT_H
#define PITH_PROFILE_EVENT_H

#include "runtime/core/hooks.h"
#include "runtime/core/launch.h"
#include "runtime/profile/name.h"

/* The first three are work, which a device does. */
typedef enum pith_event_kind {
    PITH_EVENT_KERNEL,
    PITH_EVENT_COPY,
    PITH_EVENT_ZERO,    /* of a new view */
    PITH_EVENT_COMPILE, /* or a load from the kernel cache */
    PITH_EVENT_FENCE,
    PITH_EVENT_REGION
} pith_event_kind;

static inline bool pith_is_work(pith_event_kind kind)
{
    return kind <= PITH_EVENT_ZERO;
}

static inline const char *pith_event_kind_name(pith_event_kind kind)
{
    static const char *const names[] = {"kernel", "copy", "zero", "compile", "fence", "region"};
    return names[kind];
}

/* A queue that has been given work. */
typedef struct pith_track {
    pith_queue *queue;
    int number;    /* from 1, over all devices; never reused */
    int64_t spans; /* pieces of work reported so far */

    /* For tracks.c. */
    struct pith_track *next;
    pith_event *oldest, *newest;
    int pending;
    int64_t idle_from;
} pith_track;

struct pith_event {
    pith_event_kind kind;
    pith_name name;
    char device[PITH_DEVICE_NAME_BYTES]; /* empty for a region */
    pith_index size;                     /* a kernel's indices or teams; the bytes of other work */
    bool queued;                         /* its device works asynchronously */
    int thread;
    int64_t serial;      /* from 1 */
    int64_t start, stop; /* of the call on the host, by pith_nanoseconds; a launch starts after its compile */

    /* These are valid only from `begin` to `end`. */
    pith_track *track; /* of work or a fence */
    const pith_kernel_ *kernel;
    const pith_view *to, *from;
    const pith_event *region; /* the innermost around it */

    /* What listeners keep from one call to the next. */
    struct pith_row *row, *region_row;
    uint64_t tool_handle;

    pith_stopwatch watch;
    pith_event *next; /* in a track */
};

/* Calls to listeners never overlap. All but `variable` and `start` may be NULL. */
typedef struct pith_listener {
    const char *variable; /* in the environment; unless it is empty, the listener is started with its value */
    bool exclusive;       /* no other thread's events may come within any but a region */

    /* May clear *wanted, to hear nothing more. A failure is for good, so it must not depend on free memory.
     */
    pith_status (*start)(const char *setting, bool *wanted);
    pith_status (*finish)(void);

    /* In pairs that nest within each thread. */
    void (*begin)(pith_event *event);
    void (*end)(const pith_event *event);

    /* When the device did a piece of work. It follows `end`: much later, and on any thread, if it was queued.
     */
    void (*ran)(const pith_event *event, const pith_track *track, int64_t start, int64_t stop);

    /* `change` is the bytes of an allocation, negated when it is released. */
    void (*memory)(const pith_memory *memory, const char *label, pith_index change);

    /* A mistake in the use of regions. */
    void (*note)(const char *text);
} pith_listener;

extern const pith_listener pith_summary_listener, pith_trace_listener, pith_kokkos_listener,
    pith_nvtx_listener;

/* "host", or the name of the device whose own memory it is. */
static inline const char *pith_space_name(const pith_memory *memory)
{
    return memory->on_host ? "host" : memory->device->name;
}

#endif
