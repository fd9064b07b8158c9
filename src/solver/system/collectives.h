/* What a preconditioner needs of the processes that share A, besides products with it. Whoever connects them
 * supplies these; distribution.h has the form in which preconditioners call them. */
#ifndef PITH_SOLVER_SYSTEM_COLLECTIVES_H
#define PITH_SOLVER_SYSTEM_COLLECTIVES_H

#include <pith/policy.h>
#include <pith/sparse.h>

/* How rows are divided: this process has a run of them. */
typedef struct pith_row_map {
    struct pith_processes *among;
    void *partition;
    pith_index first, count, total;
    pith_policy range; /* its rows, from 0. A reduction over it covers those of all */
} pith_row_map;

/* This process's rows of a matrix, with the columns of the whole. */
typedef struct pith_matrix_part {
    pith_matrix *own;
    const pith_row_map *rows, *cols;
    void *product; /* once it is connected */
} pith_matrix_part;

/* A plan to fetch the elements of a vector that some indices name. Element indices[k] becomes
 * arrived[places[k]]. */
typedef struct pith_import {
    const pith_row_map *from;
    void *plan;
    pith_view *places, *arrived;
} pith_import;

/* All processes make each call but the releases. The last two keep a failure for the next agreement; the
 * others return the same status to all. The caller releases what they make whatever that is. */
typedef struct pith_collectives {
    /* Fills in a map from its `count`. `context` is the inner product's. */
    pith_status (*open_map)(void *context, pith_row_map *map);
    void (*close_map)(pith_row_map *map);
    /* Of the processes' numbers: the sum of those before this one, and of all. */
    void (*add_up)(const pith_row_map *map, pith_index own, pith_index *before, pith_index *total);

    /* Each sets made->own, for the maps that `made` has, with the order of entries and the bits of one
     * process. */
    pith_status (*move_rows)(pith_queue *queue, const pith_matrix_part *a, pith_matrix_part *made);
    pith_status (*transpose)(pith_queue *queue, const pith_matrix_part *a, pith_matrix_part *made);
    pith_status (*multiply)(pith_queue *queue, const pith_matrix_part *a, const pith_matrix_part *b,
                            pith_matrix_part *made);

    pith_status (*plan_import)(pith_queue *queue, pith_type type, pith_view *indices, pith_import *import);
    void (*drop_import)(void *plan);
    pith_status (*connect)(pith_queue *queue, pith_matrix_part *a);
    void (*disconnect)(void *product);

    void (*import)(pith_queue *queue, const pith_import *import, pith_view *vector);
    void (*apply)(pith_queue *queue, void *product, pith_view *x, pith_scalar beta, pith_view *y);
} pith_collectives;

#endif
