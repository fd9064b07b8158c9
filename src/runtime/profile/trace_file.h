/* Where a trace goes: a replacement whose partial file outlasts a killed program, gzipped if its name ends in
 * .gz. There is no stdio buffer, which a forked child would flush a second time. */
#ifndef PITH_PROFILE_TRACE_FILE_H
#define PITH_PROFILE_TRACE_FILE_H

#include "runtime/core/replacement.h"

#include <stddef.h>

typedef struct pith_trace_file {
    pith_replacement replacement;
    struct gzFile_s *gzip; /* NULL for plain text */
    int error;
    size_t length, buffered; /* before compression */
    char target[PATH_MAX];
    char buffer[1 << 16];
} pith_trace_file;

/* In `pattern`, %p is the process's id, %r its MPI rank, %h the host's name and %% a percent sign. */
PITH_INTERNAL pith_status pith_trace_path(const char *pattern, char path[PATH_MAX]);

pith_status pith_trace_file_open(pith_trace_file *file, const char *pattern);

/* A piece fits the buffer, and is never split between writes. After a failure the partial file is removed at
 * once, since the program may need the space, and later pieces are dropped. */
void pith_trace_file_write(pith_trace_file *file, const char *piece, size_t bytes);

/* Reports any failure since it was opened; the target is then as it was. */
pith_status pith_trace_file_close(pith_trace_file *file);

#endif
