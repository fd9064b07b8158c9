/* Products and sums of matrices whose arguments have been checked. The caller releases a result whatever the
 * status. */
#ifndef PITH_SPARSE_ALGEBRA_ALGEBRA_H
#define PITH_SPARSE_ALGEBRA_ALGEBRA_H

#include "sparse/matrix.h"

#include <pith/policy.h>

/* The arguments that a kernel takes for a matrix's structure, and for that with its values. */
#define PITH_PATTERN(matrix) (matrix)->info.offsets, (matrix)->info.columns
#define PITH_CSR(matrix) PITH_PATTERN(matrix), (matrix)->info.values

static inline pith_policy pith_rows_of(const pith_matrix *matrix)
{
    return pith_range(0, matrix->info.rows);
}

/* Turns the lengths of the rows, which `offsets` holds before its last element, into a matrix whose entries
 * are not initialised. It waits. */
pith_status pith_matrix_from_lengths(pith_queue *queue, pith_view *offsets, pith_index cols, pith_type type,
                                     pith_matrix **matrix);

/* Makes *product unless it is there from an earlier call, and sets its values. */
pith_status pith_multiply_matrices(pith_queue *queue, const pith_matrix *a, const pith_matrix *b,
                                   pith_matrix **product);

/* The same for a copy of A, with sorted rows that each hold their diagonal entry once. */
pith_status pith_with_diagonal(pith_queue *queue, const pith_matrix *a, pith_matrix **full);

/* Refuses all but a view of rank 2 with `count` vectors as its columns, or any number if that is negative. */
pith_status pith_check_columns(const char *call, const char *name, const pith_view *view, pith_type type,
                               pith_index rows, pith_index count);

#endif
