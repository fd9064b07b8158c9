/* Chooses the threads for a launching thread's parallel work: how many the machine will bear, and whose.
 *
 * They are its own pool, unless the program's other threads are busy too. Those are most likely OpenMP's,
 * which spin between its regions and would crowd the pool out, so the work then goes to them for as long as
 * they are prompt. */
#ifndef PITH_CORE_THREADS_H
#define PITH_CORE_THREADS_H

#include "runtime/core/pool.h"

#include <stdatomic.h>

/* How far the threads have got with one member's share of a job. */
typedef struct pith_progress {
    _Alignas(128) _Atomic uint64_t taken;
    atomic_int done;
} pith_progress;

typedef struct pith_threads {
    int count;         /* for this job */
    pith_pool *pool;   /* NULL to use OpenMP's team */
    uint64_t job;      /* numbers the jobs from 1 */
    bool short_handed; /* the last job went without some member; kept for the caller */
    pith_progress *shares;
} pith_threads;

/* At most `wanted` threads and at least two, or NULL for the caller to work alone. */
pith_threads *pith_threads_for_job(int wanted);

/* Runs the function on OpenMP's threads, and returns how many those were: `threads->count`, or fewer. */
int pith_run_on_openmp(pith_threads *threads, pith_member_function *function, void *context);

#endif
