#include "runtime/profile/threads.h"

#include "runtime/core/machine.h"
#include "runtime/profile/session.h"
#include "runtime/profile/tracks.h"

#include <pith/profile.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    MAX_REGIONS = 64,
    MAX_CALLS = 2 /* work, and its compile */
};

typedef struct thread_state {
    struct thread_state *next;
    int id, depth;
    int64_t too_deep; /* open regions that are not on the stack */
    bool exclusive;   /* the lock is held while a call is open */
    pith_event stack[MAX_REGIONS + MAX_CALLS];
} thread_state;

static _Thread_local thread_state *current;
static thread_state *threads;
static pthread_key_t leaving; /* only for its destructor */
static bool has_key;

static pith_event *innermost(thread_state *thread)
{
    return thread && thread->depth > 0 ? &thread->stack[thread->depth - 1] : NULL;
}

static void note(const char *text)
{
    PITH_TELL_LISTENERS(note, text);
}

/* ---- Beginning and ending, under the lock ---- */

static void begin(pith_event *event)
{
    static int64_t serial;
    event->serial = ++serial;
    PITH_TELL_LISTENERS(begin, event);
    event->start = event->watch.start = pith_nanoseconds();
}

/* Work that failed before it reached its device never began. */
static void end(pith_event *event, int64_t stop)
{
    if (!event->serial)
        return;
    event->stop = stop;
    PITH_TELL_LISTENERS(end, event);
    if (event->track && pith_listeners[0])
        pith_track_take(event);
}

/* Leaves the stack as it is, since its thread may be in the middle of a call. */
static void end_regions(thread_state *thread)
{
    for (int k = thread->depth - 1; k >= 0; --k) {
        if (thread->stack[k].kind == PITH_EVENT_REGION) {
            note("a region was never ended");
            end(&thread->stack[k], pith_nanoseconds());
        }
    }
}

/* ---- Threads ---- */

static void forget_thread(void *state)
{
    if (!pith_session_enter())
        return;
    end_regions(state);
    thread_state **link = &threads;
    while (*link != state)
        link = &(*link)->next;
    *link = (*link)->next;
    free(state);
    current = NULL;
    pith_session_unlock();
}

static thread_state *this_thread(void)
{
    if (current)
        return current;
    has_key = has_key || pthread_key_create(&leaving, forget_thread) == 0;
    thread_state *made = has_key ? calloc(1, sizeof *made) : NULL;
    if (!made || pthread_setspecific(leaving, made) != 0) {
        free(made);
        pith_events_lost = true;
        return NULL;
    }
    made->next = threads;
    made->id = gettid();
    made->exclusive = pith_session_is_exclusive();
    return threads = current = made;
}

void pith_threads_finish(void)
{
    for (thread_state *thread = threads; thread; thread = thread->next)
        end_regions(thread);
    if (has_key)
        pthread_key_delete(leaving);
}

/* ---- Calls of the library ---- */

static pith_event *push(thread_state *thread, const pith_event *wanted)
{
    const pith_event *outer = innermost(thread);
    pith_event *event = &thread->stack[thread->depth++];
    *event = *wanted;
    event->thread = thread->id;
    event->region = outer && outer->kind != PITH_EVENT_REGION ? outer->region : outer;
    return event;
}

/* The kernel that does a strided copy is part of that copy. */
static bool has_room(thread_state *thread, pith_event_kind kind)
{
    const pith_event *outer = innermost(thread);
    return !outer || outer->kind == PITH_EVENT_REGION ||
           (pith_is_work(outer->kind) && kind == PITH_EVENT_COMPILE);
}

pith_event *pith_event_open(const pith_event *wanted, pith_queue *queue)
{
    if (!pith_session_enter())
        return NULL;
    thread_state *thread = this_thread();
    pith_track *track = queue ? pith_track_of(queue) : NULL;
    pith_event *event =
        thread && (track || !queue) && has_room(thread, wanted->kind) ? push(thread, wanted) : NULL;
    if (event) {
        event->track = track;
        event->queued = queue && queue->device->backend->wait;
        /* Queued work begins with its first command, so that no listener counts the compile as part of it. */
        if (!(event->queued && pith_is_work(event->kind)))
            begin(event);
    }
    if (!event || !thread->exclusive)
        pith_session_unlock();
    return event;
}

void pith_event_close(pith_event *event)
{
    const int64_t stop = pith_nanoseconds();
    if (!current->exclusive)
        pith_session_lock();
    end(event, stop);
    --current->depth;
    pith_session_unlock();
}

/* What a launch copies or zeroes for its own purposes is not part of the kernel's time. */
pith_stopwatch *pith_profile_command(bool is_kernel)
{
    if (!pith_session_enter())
        return NULL;
    pith_event *event = innermost(current);
    const bool covered =
        event && pith_is_work(event->kind) && (is_kernel || event->kind != PITH_EVENT_KERNEL);
    if (covered && !event->serial)
        begin(event);
    const bool timed = covered && pith_session_is_timed();
    pith_session_unlock();
    return timed ? &event->watch : NULL;
}

/* ---- Regions ---- */

void pith_region_begin(const char *name)
{
    if (!pith_is_profiling() || !pith_session_enter())
        return;
    thread_state *thread = this_thread();
    if (thread && thread->depth < MAX_REGIONS)
        begin(push(thread, &(pith_event){.kind = PITH_EVENT_REGION, .name = pith_name_of(name ? name : "")}));
    else if (thread && thread->too_deep++ == 0)
        note("regions more than 64 deep were left out");
    pith_session_unlock();
}

void pith_region_end(void)
{
    if (!pith_is_profiling() || !pith_session_enter())
        return;
    if (!innermost(current))
        note("pith_region_end had no region to end");
    else if (current->too_deep > 0)
        --current->too_deep;
    else
        end(&current->stack[--current->depth], pith_nanoseconds());
    pith_session_unlock();
}
