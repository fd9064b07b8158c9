/* Sparse algebra that gives the same bits whether A lies on one process or on many. On one, each call is the
 * plain operation, and copies nothing.
 *
 * A process that fails between these calls just returns, as far as pith_meet. The others hear of it at their
 * next call, and do the same. */
#ifndef PITH_SOLVER_SYSTEM_DISTRIBUTION_H
#define PITH_SOLVER_SYSTEM_DISTRIBUTION_H

#include "solver/system/inner_product.h"

typedef struct pith_processes {
    const pith_solver_inner_product *inner; /* NULL if this one is alone */
    bool have_failed;                       /* and all know it */
} pith_processes;

/* Returns the same status to all. */
pith_status pith_meet(pith_processes *all, pith_status status);

/* For a call that all must enter together, and that returns the same status to all. */
#define PITH_TRY_TOGETHER(all, call)            \
    do {                                        \
        PITH_TRY(pith_meet(all, PITH_OK));      \
        PITH_TRY(pith_note_failure(all, call)); \
    } while (0)

static inline pith_status pith_note_failure(pith_processes *all, pith_status status)
{
    all->have_failed = status != PITH_OK;
    return status;
}

/* While a preconditioner is applied: returns a failure, or keeps it if others would be left waiting. */
static inline pith_status pith_defer(const pith_processes *all, pith_status status)
{
    return all->inner ? all->inner->defer(all->inner->context, status) : status;
}

/* ---- Maps ---- */

pith_status pith_map_rows(pith_processes *all, pith_index count, pith_row_map *map);
/* Nearly equal shares of whole nodes of `block` rows, and of whole chunks, so that a sum has the bits of one
 * process. */
pith_status pith_map_evenly(pith_processes *all, pith_index total, int block, pith_row_map *map);
/* Each node goes with its first row. The map has `size` rows for each. */
pith_status pith_map_nodes(const pith_row_map *rows, int block, int size, pith_row_map *map);
void pith_row_map_drop(pith_row_map *map);

/* `before` may be NULL. */
pith_status pith_add_up(const pith_row_map *map, pith_index own, pith_index *before, pith_index *total);

/* ---- Matrices. Each fills in a zeroed *made, which the caller drops whatever the status ---- */

pith_status pith_part_move(pith_queue *queue, const pith_matrix_part *a, const pith_row_map *rows,
                           pith_matrix_part *made);
pith_status pith_part_transpose(pith_queue *queue, const pith_matrix_part *a, pith_matrix_part *made);
pith_status pith_part_product(pith_queue *queue, const pith_matrix_part *a, const pith_matrix_part *b,
                              pith_matrix_part *made);
void pith_matrix_part_drop(pith_matrix_part *part);

/* y = A x + beta y, for a part that has been connected. */
pith_status pith_part_connect(pith_queue *queue, pith_matrix_part *a);
pith_status pith_part_multiply(pith_queue *queue, const pith_matrix_part *a, pith_view *x, double beta,
                               pith_view *y);

/* ---- Imports ---- */

pith_status pith_plan_import(pith_queue *queue, const pith_row_map *from, pith_type type, pith_view *indices,
                             pith_import *made);
/* Returns what the places index. The vector's elements have the size of the plan's. A failure waits for the
 * next agreement. */
pith_view *pith_fetch(pith_queue *queue, const pith_import *import, pith_view *vector);
void pith_import_drop(pith_import *import);

#endif
