/* The replacements that a command has under way. SIGINT, SIGTERM and SIGHUP end it as usual, but they first
 * discard these, which matters where they have names, and never come between the files of a set. */
#ifndef PITH_SUPPORT_PENDING_FILES_H
#define PITH_SUPPORT_PENDING_FILES_H

#include "runtime/core/replacement.h"

#include <signal.h>

/* Those of the three that the parent has not had ignored, as nohup does. */
sigset_t interrupting_signals(void);

/* NULL, with errno set, on failure. */
pith_replacement *pending_open(const char *path);

/* Between these two such a signal waits, and so does any other thread that calls here. */
void hold_interruptions(void);
void allow_interruptions(void);

/* Discards the file unless it was committed, and frees it. Call it, and commit, between those two. */
void pending_close(pith_replacement *file);

#endif
