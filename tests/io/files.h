/* Files to read. They live in memory, and each replaces the one before. */
#ifndef TESTS_IO_FILES_H
#define TESTS_IO_FILES_H

#include "support.h"

#define BANNER "%%MatrixMarket matrix "
#define REAL_BANNER BANNER "coordinate real general\n"

/* An empty file to write to, and then its path. */
FILE *new_file(void);
const char *file_path(void);

const char *file_of(const char *text);
const char *gzipped_file_of(const char *text);

/* Keeps that many bytes of the file; a negative count removes bytes from its end. */
const char *cut_file(long bytes);

/* What the file holds, until the tests end. */
char *file_text(void);

/* The matrix must be released. */
pith_matrix *read_matrix(const char *path, const pith_matrix_market_options *options);

/* Requires equal shapes, types and bits, and releases `actual`. */
void assert_same_matrix(pith_matrix *actual, const pith_matrix *expected);

#endif
