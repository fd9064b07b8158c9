/* The processes that hold a matrix and its vectors. `pith` links communicator.c, in which there is one, and
 * `pith-mpi` links mpi/communicator.c. There every rank makes each call, and gets the same result. */
#ifndef PITH_COMMAND_COMMUNICATOR_H
#define PITH_COMMAND_COMMUNICATOR_H

#include "backends.h"

#include <pith/matrix_market.h>
#include <pith/solver.h>

typedef struct matrix_input {
    device_set set; /* this and the matrix are empty in pith-mpi */
    pith_matrix *matrix;
    int ranks; /* 0 outside pith-mpi */
    pith_device *device;
    pith_queue *queue;
    const char *name;
    const pith_matrix_info *info;
    pith_matrix_market_header header; /* zero for a generated matrix */
} matrix_input;

/* Whether this is the process that prints, and writes files. */
bool comm_is_root(void);

/* That process's value. */
bool comm_broadcast(bool value);

/* The outcome and the cause of the first process that failed, if any did; and the same for a status and its
 * message. */
outcome comm_agree(outcome own);
pith_status comm_agree_status(pith_status own);

/* Sets the input's device. Drop the input, which releases the matrix, whatever the outcome. */
outcome comm_open(const arguments *given, matrix_input *in);
void matrix_input_drop(matrix_input *in);

/* These two set the input's matrix and its info. */
pith_status comm_generate_matrix(matrix_input *in, pith_generator generator, pith_index size,
                                 const pith_generator_options *options);
pith_status comm_read_matrix(matrix_input *in, const char *path, const pith_matrix_market_options *options);

/* A vector is this process's part of it. A new one has an element for each column of the matrix, or each row.
 */
pith_status comm_create_vector(const matrix_input *in, const char *label, bool per_column,
                               pith_view **vector);
pith_status comm_read_vector(const matrix_input *in, const char *path,
                             const pith_matrix_market_options *options, pith_view **vector);
pith_status comm_write_vector(const matrix_input *in, FILE *stream, pith_view *vector);

/* y = A x */
pith_status comm_multiply(const matrix_input *in, pith_view *x, pith_view *y);
pith_status comm_create_solver(const matrix_input *in, const pith_solver_options *options,
                               pith_solver **solver);

#endif
