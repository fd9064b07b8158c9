/* Compressing an output as its name says: .gz, .xz, .bz2 or .zst. */
#ifndef PITH_SUPPORT_COMPRESSION_H
#define PITH_SUPPORT_COMPRESSION_H

#include <stdio.h>

/* A stream that compresses into `file`, and that is to be closed before it; `file` itself for any other name.
 * NULL, with errno set, on failure. */
FILE *compressing_stream(FILE *file, const char *name);

#endif
