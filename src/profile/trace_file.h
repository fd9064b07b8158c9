/* Where a trace goes. It grows beside its target, which it replaces only once it is complete; a pipe, a
 * device or the program's own output is written in place. There is no stdio buffer, which a forked child
 * would flush a second time. */
#ifndef PITH_PROFILE_TRACE_FILE_H
#define PITH_PROFILE_TRACE_FILE_H

#include <limits.h>
#include <pith/status.h>
#include <stddef.h>

typedef struct pith_trace_file {
    int descriptor, error;
    size_t length, buffered;
    char target[PATH_MAX];
    char partial[PATH_MAX + 32]; /* empty when writing in place */
    char buffer[1 << 16];
} pith_trace_file;

/* In `pattern`, %p is the process's id, %r its MPI rank, %h the host's name and %% a percent sign. */
pith_status pith_trace_file_open(pith_trace_file *file, const char *pattern);

/* A piece fits the buffer, and is never split between writes. After a failure the partial file is removed at
 * once, since the program may need the space, and later pieces are dropped. */
void pith_trace_file_write(pith_trace_file *file, const char *piece, size_t bytes);

/* Reports any failure since it was opened; the target is then as it was. */
pith_status pith_trace_file_close(pith_trace_file *file);

#endif
