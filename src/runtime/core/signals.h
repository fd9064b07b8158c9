/* A write to a closed pipe, or past the limit on a file's size, raises a signal that ends the process. The
 * library's own writes go between these two calls, and fail with EPIPE or EFBIG instead. */
#ifndef PITH_CORE_SIGNALS_H
#define PITH_CORE_SIGNALS_H

#include "runtime/core/status.h"

#include <signal.h>
#include <stdbool.h>
#include <stdio.h>

/* Affects only the calling thread. Returns what the second takes. A signal that the caller has blocked
 * itself is left pending for it. Neither changes errno. */
sigset_t pith_hold_write_signals(void);
void pith_drop_write_signals(const sigset_t *held);

/* Writes and flushes between the two. False, with errno set, if any of the text was lost. */
bool pith_write_text(FILE *stream, const char *text, size_t bytes);

#endif
