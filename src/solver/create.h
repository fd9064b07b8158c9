/* A solver for one process's part of a system that is distributed over several. */
#ifndef PITH_SOLVER_DISTRIBUTED_H
#define PITH_SOLVER_DISTRIBUTED_H

#include "runtime/core/distributed_range.h"

#include <pith/solver.h>

/* A reference that a solver drops when it is destroyed. */
typedef struct pith_reference {
    void *object;
    void (*release)(void *object);
} pith_reference;

/* As pith_solver_create_operator, and without a word to the other processes. The solver's sums and failures
 * are then those of all. It takes over `kept` if it succeeds. */
PITH_INTERNAL pith_status pith_solver_create_distributed(pith_queue *queue, const pith_operator *a,
                                                    const pith_solver_options *options, pith_distributed_range *distributed,
                                                    pith_reference kept, pith_solver **solver);

#endif
