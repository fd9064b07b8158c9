/* A file that takes its target's place only once it is complete.
 *
 * It grows without a name, so that nothing is left of it however the process ends. Where the file system
 * cannot do that, as NFS cannot, it is TARGET.PID-NUMBER.partial; and so it is for a moment before it
 * replaces a file, which only a rename can do. A function that returns false has set errno. */
#ifndef PITH_CORE_REPLACEMENT_H
#define PITH_CORE_REPLACEMENT_H

#include "runtime/core/status.h"

#include <limits.h>
#include <stdbool.h>
#include <sys/types.h>

typedef struct pith_replacement {
    int descriptor; /* to write to; -1 once it has ended */
    int folder;     /* that the names are relative to */
    bool in_place, has_name;
    char target[PATH_MAX], partial[PATH_MAX + 32];
} pith_replacement;

/* Whether the path is a pipe, a device, or what standard output or error goes to. Those are written in place.
 */
PITH_INTERNAL bool pith_is_stream(const char *path);

/* Follows links, keeps the target's mode, and refuses a target that may not be written. With `keep_partial`
 * the file has its name from the start, for what is of use even if the process is killed. */
PITH_INTERNAL bool pith_replacement_open(pith_replacement *file, const char *path, bool keep_partial);

/* For a caller that has a folder of its own, and its own name for the partial file. */
bool pith_replacement_open_at(pith_replacement *file, int folder, const char *name, const char *partial,
                              mode_t mode);

/* Each ends the replacement, and the target is as it was unless the first succeeds. The second may follow any
 * call here, keeps errno, and is safe in a signal handler. */
PITH_INTERNAL bool pith_replacement_commit(pith_replacement *file);
PITH_INTERNAL void pith_replacement_discard(pith_replacement *file);

#endif
