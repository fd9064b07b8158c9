/* The bytes of a file that is read once from start to end, and inflated if it is gzipped. */
#ifndef PITH_SPARSE_IO_SOURCE_H
#define PITH_SPARSE_IO_SOURCE_H

#include "runtime/core/status.h"
#include "sparse/io/blocks.h"

#include <stdbool.h>
#include <stddef.h>

/* The failure that is no fault of the file's. */
#define PITH_SOURCE_NO_MEMORY "out of host memory"

typedef struct pith_source pith_source;
struct pith_source {
    /* Gives fewer bytes than asked, which are less than 2 GiB, only at the end or with a failure. */
    size_t (*read)(pith_source *source, char *buffer, size_t bytes);
    void (*close)(pith_source *source);
    void *handle;                     /* NULL unless it is open */
    pith_index most_bytes;            /* that it could yield; PITH_INDEX_MAX if unknown, as for a pipe */
    bool verbatim;                    /* it yields what anyone finds who opens its path */
    char failure[PITH_FAILURE_BYTES]; /* why it did not open, or ended early; else "" */
};

/* Takes over the descriptor, or fails with errno's cause if that is negative. */
PITH_INTERNAL bool pith_source_open(pith_source *source, int descriptor);

static inline void pith_source_close(pith_source *source)
{
    if (source->handle)
        source->close(source);
    source->handle = NULL;
}

/* Opens the file of a matrix or a vector. It leaves the source closed if it fails. */
typedef bool pith_source_opener(pith_source *source, const char *path, bool is_vector);

/* Replaces how every later Matrix Market read opens its path. The commands unpack archives so, with a library
 * that other programs then need not load. Call it while no read is under way. */
PITH_INTERNAL void pith_set_source_opener(pith_source_opener *opener);

/* Calls the opener. */
bool pith_source_open_path(pith_source *source, const char *path, bool is_vector);

#endif
