/* How the library says what it is doing; profile/ supplies these functions. While nothing listens, a hook is
 * one test of pith_profiling.
 *
 * Call a hook with no lock of a device or a queue held, unless it is within a launch. */
#ifndef PITH_CORE_HOOKS_H
#define PITH_CORE_HOOKS_H

#include "runtime/core/backend.h"

#include <pith/detail/abi.h>

struct pith_storage;
typedef struct pith_event pith_event;

/* True until the environment has been read, so that the first hook reads it. */
extern atomic_bool pith_profiling __attribute__((visibility("hidden")));

static inline bool pith_is_profiling(void)
{
    return __builtin_expect(atomic_load_explicit(&pith_profiling, memory_order_relaxed), false);
}

/* Reads the environment, once. Fails, each time, if what that asks for cannot be done. */
pith_status pith_profile_start(void);

/* ---- On hot paths: call these through PITH_PROFILE, as in PITH_PROFILE(fence, queue, name). ---- */

#define PITH_PROFILE(hook, ...) (pith_is_profiling() ? pith_profile_##hook(__VA_ARGS__) : NULL)

/* Each opens an event of the calling thread for pith_profile_end, or returns NULL if it is of no interest. */
pith_event *pith_profile_kernel(pith_queue *queue, const struct pith_launch *launch);
pith_event *pith_profile_copy(pith_queue *queue, const pith_view *to, const pith_view *from);
pith_event *pith_profile_zero(pith_queue *queue, const char *label, const pith_memory *memory);
pith_event *pith_profile_compile(const pith_device *device, const pith_kernel_ *kernel);
pith_event *pith_profile_fence(pith_queue *queue, const char *name);

/* A back end that works asynchronously calls this just before it queues a kernel, or a command that writes
 * memory. Unless the result is NULL, it makes that stopwatch cover the command too. */
pith_stopwatch *pith_profile_command(bool is_kernel);

void pith_event_close(pith_event *event);

static inline void pith_profile_end(pith_event *event)
{
    if (event)
        pith_event_close(event);
}

/* ---- Beside an allocation: call these directly. ---- */

void pith_profile_allocated(const struct pith_storage *storage);
void pith_profile_releasing(const struct pith_storage *storage);

/* The queue is about to be closed, and its work has finished. */
void pith_profile_forget_queue(pith_queue *queue);

#endif
