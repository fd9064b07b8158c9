/* The events that each thread has open: its regions, and within the innermost a call of the library. */
#ifndef PITH_PROFILE_THREADS_H
#define PITH_PROFILE_THREADS_H

#include "runtime/profile/event.h"

/* Opens a copy of `wanted`, whose kind, name, size and subject are set, for pith_event_close. NULL if nobody
 * listens. `queue` is NULL for what no queue does. */
pith_event *pith_event_open(const pith_event *wanted, pith_queue *queue);

/* Ends every thread's regions. The session is locked. */
void pith_threads_finish(void);

#endif
