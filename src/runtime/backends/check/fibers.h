/* Runs a team's threads as fibers. Each runs alone until it has to wait, the worst schedule for a kernel
 * that lacks a barrier, and the same one every time. */
#ifndef PITH_BACKENDS_CHECK_FIBERS_H
#define PITH_BACKENDS_CHECK_FIBERS_H

#include <pith/detail/abi.h>

typedef struct pith_fibers pith_fibers;

/* NULL if there is no memory. */
pith_fibers *pith_fibers_create(void);
void pith_fibers_destroy(pith_fibers *fibers);

/* Gives each thread at least that much stack. */
pith_status pith_fibers_reserve(pith_fibers *fibers, pith_index stack_bytes);

/* Runs one team. False if its threads did not all reach the same barriers and collectives. */
bool pith_fibers_run(pith_fibers *fibers, pith_loop_function_ *loop, const pith_work_ *work);

#endif
