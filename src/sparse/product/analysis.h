/* What products learn about a matrix's structure, and keep for the next one. None of it depends on the
 * values, which the user may change. */
#ifndef PITH_SPARSE_PRODUCT_ANALYSIS_H
#define PITH_SPARSE_PRODUCT_ANALYSIS_H

#include "runtime/core/lock.h"

#include <pith/sparse.h>

enum { PITH_WORKSPACE_QUEUES = 16 };

/* A temporary array for each of the latest queues, because work on different queues may overlap. */
typedef struct pith_kept_arrays {
    const pith_queue *queue[PITH_WORKSPACE_QUEUES];
    pith_view *array[PITH_WORKSPACE_QUEUES];
    int oldest;
} pith_kept_arrays;

/* Where a few columns hold most of the entries, a product first packs x with those at the front. They then
 * share cache lines, and many more of them stay in the cache. Both views are NULL if that would not pay. */
typedef struct pith_packing {
    pith_view *order;   /* the column of each packed element; columns with no entry have none */
    pith_view *columns; /* the matrix's, as places in the packed x */
} pith_packing;

typedef struct pith_analysis {
    pith_mutex lock; /* held to fill in the rest, and until the work that uses a workspace is queued */
    pith_view *tasks, *pieces, *splits; /* see task.h; NULL before the first product */
    pith_packing packing;
    pith_kept_arrays sums; /* an element for each piece, if some row has several */
    pith_kept_arrays packed_x;
    pith_matrix *transpose; /* its values are the positions of this matrix's; NULL until it is needed */
    pith_kept_arrays transposed_values;
} pith_analysis;

/* NULL if there is no memory. */
pith_analysis *pith_analysis_create(void);
void pith_analysis_destroy(pith_analysis *analysis);

/* For when the structure changes. */
void pith_analysis_forget(pith_analysis *analysis);

/* The caller of these holds the lock, and does not own what they give. */
pith_status pith_analysis_find_tasks(pith_queue *queue, const pith_matrix *matrix);
pith_status pith_kept_array(pith_kept_arrays *workspace, pith_queue *queue, pith_type type, pith_index count,
                            pith_view **array);

/* The caller releases the views whatever the status. */
pith_status pith_packing_find(pith_queue *queue, const pith_matrix *matrix, pith_packing *packing);

#endif
