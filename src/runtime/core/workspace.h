/* Temporary arrays for the library's own routines. A queue keeps their memory between calls, so a repeated
 * call neither allocates nor waits, even if it nests its workspaces. */
#ifndef PITH_CORE_WORKSPACE_H
#define PITH_CORE_WORKSPACE_H

#include "runtime/core/scoped.h"
#include "runtime/core/view.h"

enum { PITH_WORKSPACE_VIEWS = 4 };

typedef struct pith_need {
    pith_type type;
    pith_index count;
} pith_need;

/* The views are not initialised, are never retained or released, and serve only work on `queue`. */
typedef struct pith_workspace {
    pith_queue *queue;
    pith_storage *storage;
    _Atomic(pith_storage *) *spare; /* where the queue keeps it; NULL if it is too large to keep */
    pith_view *recorded; /* while the queue records: new zeros, which the sequence goes on to hold */
    pith_view view[PITH_WORKSPACE_VIEWS];
} pith_workspace;

/* Declares a scoped workspace that has view[k] for each need, such as {PITH_I32, n}, or returns the failure.
 */
#define PITH_WORKSPACE(name, queue, ...) \
    PITH_SCOPED(pith_workspace) name;    \
    PITH_TRY(pith_workspace_begin(queue, PITH_NEEDS(__VA_ARGS__), &(name)))

#define PITH_NEEDS(...) ((const pith_need[PITH_WORKSPACE_VIEWS]){__VA_ARGS__})

pith_status pith_workspace_begin(pith_queue *queue, const pith_need needs[PITH_WORKSPACE_VIEWS],
                                 pith_workspace *workspace);

/* For a call that promises never to allocate when it is repeated: the queue keeps the memory at any size. If
 * that is more than it otherwise would, *oversized is set, and the caller owes a pith_workspace_trim. */
pith_status pith_workspace_begin_kept(pith_queue *queue, const pith_need needs[PITH_WORKSPACE_VIEWS],
                                      atomic_bool *oversized, pith_workspace *workspace);

/* One view of `words` zeros of 64 bits, which the queue keeps at any size. The caller leaves zeros there, or
 * else sets `spare` to NULL. */
pith_status pith_workspace_begin_zeroed(pith_queue *queue, pith_index words, pith_workspace *workspace);

/* The work that uses the views may still be queued. Harmless for a workspace that is zeroed, or that failed.
 */
void pith_workspace_drop(pith_workspace *workspace);

/* Frees the oversized memory that the device's queues keep. It may wait. */
void pith_workspace_trim(pith_device *device);

/* Frees what the queue keeps. The caller has waited for its work. */
void pith_queue_drop_spare(pith_queue *queue);

/* `count` elements of `type`, from element `begin` of a contiguous view. It costs no allocation and holds no
 * reference, so it lives no longer than `view` and is never retained or released. Nothing is checked. */
pith_view pith_view_window(const pith_view *view, pith_index begin, pith_type type, pith_index count);

#endif
