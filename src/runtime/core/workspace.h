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
    int depth; /* which of the spares it came from */
    pith_view view[PITH_WORKSPACE_VIEWS];
} pith_workspace;

/* Makes workspace->view[k] for each need; those that are left out are zero. */
pith_status pith_workspace_begin(pith_queue *queue, const pith_need needs[PITH_WORKSPACE_VIEWS], pith_workspace *workspace);
#define PITH_NEEDS(...) ((const pith_need[PITH_WORKSPACE_VIEWS]){__VA_ARGS__})

/* The work that uses the views may still be queued. Harmless for a workspace that is zeroed, or that failed. */
void pith_workspace_drop(pith_workspace *workspace);

/* Frees what the queue keeps. The caller has waited for its work. */
void pith_queue_drop_spare(pith_queue *queue);

/* `count` elements of `type`, from element `begin` of a contiguous view. It costs no allocation and holds no
 * reference, so it lives no longer than `view` and is never retained or released. Nothing is checked. */
PITH_INTERNAL pith_view pith_view_window(const pith_view *view, pith_index begin, pith_type type,
                                         pith_index count);

#endif
