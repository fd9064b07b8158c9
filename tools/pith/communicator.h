/* Where a matrix and its vectors live. `pith` links site.c, in which that is one process, and `pith-mpi`
 * links mpi/site.c, in which it is all the ranks. There every rank makes each call, and gets the same result.
 */
#ifndef PITH_COMMAND_SITE_H
#define PITH_COMMAND_SITE_H

#include "matrix_input.h"

#include <pith/solver.h>

/* Whether this is the process that prints, and writes files. */
bool site_reports(void);

/* That process's value. */
bool site_decides(bool value);

/* The outcome and the cause of the first process that failed, if any did; and the same for a status and its
 * message. */
outcome site_agree(outcome own);
pith_status site_share(pith_status own);

/* Sets the input's device. Close the site, which releases the matrix, whatever the outcome. */
outcome site_open(const arguments *given, matrix_input *in);
void site_close(matrix_input *in);

/* These two set the input's matrix and its info. */
pith_status site_generate(matrix_input *in, pith_generator generator, pith_index size,
                          const pith_generator_options *options);
pith_status site_read(matrix_input *in, const char *path, const pith_matrix_market_options *options);

/* A vector is this process's part of it. A new one has an element for each column of the matrix, or each row.
 */
pith_status site_create_vector(const matrix_input *in, const char *label, bool per_column,
                               pith_view **vector);
pith_status site_read_vector(const matrix_input *in, const char *path,
                             const pith_matrix_market_options *options, pith_view **vector);
pith_status site_write_vector(const matrix_input *in, FILE *stream, pith_view *vector);

/* y = A x */
pith_status site_multiply(const matrix_input *in, pith_view *x, pith_view *y);
pith_status site_is_hermitian(const matrix_input *in, bool *hermitian);
pith_status site_create_solver(const matrix_input *in, const pith_solver_options *options,
                               pith_solver **solver);

#endif
