/* Hears every access that a kernel makes to a view or to scratch, and fails the launch at the first that lies
 * outside or that races with another. Each granule of memory that may be shared has a shadow, which remembers
 * who has read and written it. So nothing depends on the order in which the iterations happen to run. */
#ifndef PITH_BACKENDS_CHECK_RECORDER_H
#define PITH_BACKENDS_CHECK_RECORDER_H

#include "runtime/core/launch.h"

enum { PITH_MAX_FIBERS = 64 };

typedef struct pith_recorder pith_recorder;

/* NULL if there is no memory. It is released with free. */
pith_recorder *pith_recorder_create(void);

/* Around a launch on the calling thread. The second is called even if the first has failed. */
pith_status pith_recorder_begin(pith_recorder *recorder, const pith_launch *launch);
void pith_recorder_end(pith_recorder *recorder);

/* Runs the kernel's loop, and leaves it at a mistake. */
void pith_run_recorded(const pith_work_ *work);

/* Before each team. */
void pith_record_team(const pith_work_ *work);
/* Which of the team's threads runs now. */
void pith_record_thread(int thread);
/* These threads have all reached a barrier: a whole team, or the lanes of a member. */
void pith_record_barrier(int first, int count);

#endif
