/* Runs a team's threads as coroutines. Each runs alone until it has to wait, the worst schedule for a kernel
 * that lacks a barrier, and the same one every time. */
#ifndef PITH_BACKENDS_CHECK_CREW_H
#define PITH_BACKENDS_CHECK_CREW_H

#include <pith/detail/abi.h>

enum { PITH_CREW_THREADS = 64 };

typedef struct pith_crew pith_crew;

/* NULL if there is no memory. */
pith_crew *pith_crew_create(void);
void pith_crew_destroy(pith_crew *crew);

/* Gives each thread at least that much stack. */
pith_status pith_crew_reserve(pith_crew *crew, pith_index stack_bytes);

/* Runs one team. False if its threads did not all reach the same barriers and collectives. */
bool pith_crew_run(pith_crew *crew, pith_loop_function_ *loop, const pith_work_ *work);

#endif
