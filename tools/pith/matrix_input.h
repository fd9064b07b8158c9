/* What `pith matrix`, `pith solve` and `pith-mpi solve` share: one device, and the matrix that an operand
 * names. */
#ifndef PITH_COMMAND_MATRIX_INPUT_H
#define PITH_COMMAND_MATRIX_INPUT_H

#include "communicator.h"

#define MATRIX_OPERAND_HELP \
    "FILE is Matrix Market, even compressed or in an archive, or poisson2d:N, poisson3d:N or rmat:SCALE"

extern const option result_option; /* -o */

/* Claims the matrix's file, the right-hand side's if that is not NULL, and the outputs. It comes first. */
outcome claim_matrix_files(const arguments *given, const char *name, const char *rhs, const char *guess);

/* Opens the device. Drop the input whatever the outcome. */
outcome open_matrix_input(const arguments *given, matrix_input *in);

/* `type` 0 is PITH_F64, or PITH_CF64 for a complex file. */
outcome load_matrix(matrix_input *in, const char *name, pith_type type);

/* A new vector of the matrix's type: A times a vector of ones. */
pith_status multiply_ones(const matrix_input *in, pith_view **product);

/* A number, or null if it is not finite. */
json_t *finite_json(double value);

/* The members that every report begins with, followed by `more`, which it releases. */
json_t *matrix_report(const matrix_input *in, json_t *more);

/* Prints the members as a table unless --json replaces it, and writes that; releases them. */
outcome deliver_report(const arguments *given, json_t *members);

#endif
