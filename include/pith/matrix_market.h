/* Matrix Market files: coordinate and array; real, integer, complex and pattern; every symmetry; plain or
 * gzipped. The locale has no effect. */
#ifndef PITH_MATRIX_MARKET_H
#define PITH_MATRIX_MARKET_H

#include <pith/sparse.h>
#include <stdio.h>

/* What a file says of itself. The words are in lower case, and last as long as the program. */
typedef struct pith_matrix_market_header {
    const char *format;   /* "coordinate" or "array" */
    const char *field;    /* "real", "integer", "complex" or "pattern" */
    const char *symmetry; /* "general", "symmetric", "skew-symmetric" or "hermitian" */
    pith_index rows, cols;
    pith_index entries; /* lines of data: before mirroring and summing */
} pith_matrix_market_header;

/* Zero in a field is its default. */
typedef struct pith_matrix_market_options {
    pith_type type;                    /* by default PITH_CF64 for a complex file, else PITH_F64 */
    int threads;                       /* by default the queue's own on a CPU, else pith_host()'s */
    pith_index max_bytes;              /* of host memory for the entries; by default what is available */
    pith_matrix_market_header *header; /* if not NULL, filled in on success */
} pith_matrix_market_options;

/* Reads a file or a pipe into a new matrix on the queue's device, with sorted rows, and waits. Symmetries are
 * expanded, repeats are summed in the file's order, zeros stay, and a pattern's entries are 1. Each value is
 * rounded once, correctly; a complex file needs a complex type. `options` may be NULL.
 *
 * A fault in the file is PITH_ERROR_FILE, with a message that gives the path, the first bad line and the
 * cause. */
PITH_API pith_status pith_matrix_market_read(pith_queue *queue, const char *path,
                                             const pith_matrix_market_options *options, pith_matrix **matrix);

/* The same for a file of one column or one row, into a new vector. What the file leaves out is zero. */
PITH_API pith_status pith_matrix_market_read_vector(pith_queue *queue, const char *path,
                                                    const pith_matrix_market_options *options,
                                                    pith_view **vector);

/* Waits, writes a general coordinate file, or a pattern for a graph, and flushes the stream, which stays
 * open. Every value reads back exactly into its own type, except for the bits inside a NaN. */
PITH_API pith_status pith_matrix_market_write(pith_queue *queue, FILE *stream, const pith_matrix *matrix);

/* The same for a vector, as an array file of one column. */
PITH_API pith_status pith_matrix_market_write_vector(pith_queue *queue, FILE *stream, pith_view *vector);

#endif
