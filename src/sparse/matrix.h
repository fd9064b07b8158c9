/* The inside of a matrix, and what the routines on matrices share. */
#ifndef PITH_SPARSE_MATRIX_H
#define PITH_SPARSE_MATRIX_H

#include "algorithms/operands.h"
#include "runtime/core/lock.h"

#include <pith/sparse.h>

struct pith_matrix {
    pith_matrix_info info;
    atomic_long references;
    /* What products have learnt of the structure. They fill it in under the lock, even in a const matrix. */
    pith_mutex lock;
    struct pith_analysis *analysis;
    void (*destroy_analysis)(pith_matrix *matrix);
};

static inline void pith_matrix_drop(pith_matrix **matrix)
{
    pith_matrix_release(*matrix);
}

/* For when the structure changes. */
void pith_matrix_forget_analysis(pith_matrix *matrix);

/* 0 if there are none. */
static inline pith_type pith_value_type(const pith_view *values)
{
    return values ? values->info.type : 0;
}

/* A vector that is not initialised, for a matrix to keep. Temporary ones come from a workspace. */
pith_status pith_array_create(pith_queue *queue, const char *label, pith_type type, pith_index count,
                              pith_view **array);

/* Element `index` of a vector. It waits. */
pith_status pith_array_read(pith_view *array, pith_index index, void *element);

/* Retains the views, and checks nothing. The values may be of any type of 4, 8 or 16 bytes. */
pith_status pith_matrix_assemble(pith_index cols, pith_view *offsets, pith_view *columns, pith_view *values,
                                 pith_matrix **matrix);

/* A matrix whose arrays are not initialised. */
pith_status pith_matrix_allocate(pith_queue *queue, pith_index rows, pith_index cols, pith_index entries,
                                 pith_type type, pith_matrix **matrix);

/* Ends a routine that makes a matrix: waits, so that any queue may use it, and moves it to *result. */
pith_status pith_matrix_publish(pith_queue *queue, pith_matrix **made, pith_matrix **result);

/* ---- Checks of arguments. `caller` and `what` go into the message ---- */

pith_status pith_check_shape(const char *caller, const pith_queue *queue, pith_index rows, pith_index cols);
pith_status pith_check_value_type(const char *caller, pith_type type);
pith_status pith_check_matrix(const char *caller, const pith_queue *queue, const pith_matrix *matrix);
pith_status pith_check_square(const char *caller, const pith_queue *queue, const pith_matrix *matrix);
pith_status pith_check_has_values(const char *caller, const pith_queue *queue, const pith_matrix *matrix);

/* Refuses an imaginary part if the matrix is real. */
static inline pith_status pith_check_factors(const char *caller, const pith_matrix *matrix, pith_scalar alpha,
                                             pith_scalar beta)
{
    if (pith_type_in(matrix->info.type, PITH_REAL_TYPES) && (alpha.im != 0 || beta.im != 0))
        return pith_refuse("%s: alpha or beta has an imaginary part, but the matrix is real", caller);
    return PITH_OK;
}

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
