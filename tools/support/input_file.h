/* A file that a command reads. "-" is standard input. */
#ifndef PITH_SUPPORT_INPUT_FILE_H
#define PITH_SUPPORT_INPUT_FILE_H

#include "sparse/io/source.h"

/* Whether reading the path uses up standard input: it is "-", or another name for the same pipe or terminal.
 */
bool is_standard_input(const char *path);

/* A new descriptor for the file's own bytes; -1, with errno set, on failure. */
int input_open(const char *path);

/* These leave the source closed, with its failure set, if they fail.
 *
 * The first undoes gzip, xz, bzip2 and zstd, whatever the file's name. The second also takes the matrix or
 * the vector from a tar or zip archive, and is a pith_source_opener. */
bool open_decompressed(pith_source *source, const char *path);
bool open_matrix_market(pith_source *source, const char *path, bool is_vector);

#endif
