/* The queues that have been given work, and the work on them that has yet to be timed. The session is locked.
 */
#ifndef PITH_PROFILE_TRACKS_H
#define PITH_PROFILE_TRACKS_H

#include "runtime/profile/event.h"

/* NULL if memory is short. */
pith_track *pith_track_of(pith_queue *queue);

/* Takes work or a fence that has just ended, and reports whatever its queue has finished. */
void pith_track_take(const pith_event *event);

/* Waits for every queue, and leaves any failure for the next fence to report. */
void pith_tracks_wait(void);

/* Waits for the work that remains, reports it, and forgets the queues. */
void pith_tracks_finish(void);

#endif
