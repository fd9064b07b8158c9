/* The inside of a matrix, and what the routines on matrices share. */
#ifndef PITH_SPARSE_MATRIX_H
#define PITH_SPARSE_MATRIX_H

#include "algorithms/operands.h"
#include "sparse/product/analysis.h"

#include <pith/sparse.h>

struct pith_matrix {
    pith_matrix_info info;
    atomic_long references;
    pith_analysis *analysis; /* the part that a product changes, even in a const matrix */
};

/* Whether to use the kernels that give each thread a long serial job, not those that need teams. The check
 * device and OpenCL on a CPU get the second kind, so that they test what a GPU runs. */
static inline bool pith_prefers_serial_jobs(const pith_queue *queue)
{
    return queue->device->info.max_team_size == 1;
}

/* A vector that is not initialised. */
pith_status pith_array_create(pith_queue *queue, const char *label, pith_type type, pith_index count,
                              pith_view **array);

/* Element `index` of a vector. It waits. */
pith_status pith_array_read(pith_view *array, pith_index index, void *element);

/* Retains the views, and checks nothing. The values may be of any type of 4, 8 or 16 bytes. */
pith_status pith_matrix_assemble(pith_index cols, pith_view *offsets, pith_view *columns, pith_view *values,
                                 pith_matrix **matrix);

/* A matrix whose arrays are not initialised. */
PITH_INTERNAL pith_status pith_matrix_allocate(pith_queue *queue, pith_index rows, pith_index cols,
                                               pith_index entries, pith_type type, pith_matrix **matrix);

/* Ends a routine that makes a matrix: waits, so that any queue may use it, or releases it after a failure. */
pith_status pith_matrix_finish(pith_queue *queue, pith_status status, pith_matrix **matrix);

/* ---- Checks of arguments. `caller` and `what` go into the message ---- */

pith_status pith_check_shape(const char *caller, const pith_queue *queue, pith_index rows, pith_index cols);
pith_status pith_check_value_type(const char *caller, pith_type type);
pith_status pith_check_matrix(const char *caller, const pith_queue *queue, const pith_matrix *matrix);
pith_status pith_check_square(const char *caller, const pith_queue *queue, const pith_matrix *matrix);
pith_status pith_check_has_values(const char *caller, const pith_queue *queue, const pith_matrix *matrix);

/* Clears *result first, so that it is NULL after any failure. */
pith_status pith_check_result(const char *caller, pith_matrix **result);

/* A contiguous vector that the queue can use. A negative `count` allows any length. */
pith_status pith_check_vector(const char *caller, const pith_queue *queue, const char *what,
                              const pith_view *array, pith_type type, pith_index count);

/* That, of PITH_I32, with every element in [0, limit). It waits. */
pith_status pith_check_indices(const char *caller, pith_queue *queue, const char *what, pith_view *indices,
                               pith_index count, pith_index limit);

/* NULL, or `count` values of a type that a matrix may have. */
pith_status pith_check_values(const char *caller, const pith_queue *queue, const pith_view *values,
                              pith_index count);

/* Everything that pith_matrix_wrap promises to check. It waits. */
pith_status pith_check_csr(const char *caller, pith_queue *queue, pith_index rows, pith_index cols,
                           pith_view *offsets, pith_view *columns, pith_view *values);

#endif
