/* Consecutive launches that run tile by tile in one job of the threads. */
#ifndef PITH_BACKENDS_HOST_CHAIN_CHAIN_H
#define PITH_BACKENDS_HOST_CHAIN_CHAIN_H

#include "runtime/backends/host/run.h"
#include "runtime/core/sequence.h"

typedef struct pith_chain pith_chain;

/* Whether a launch may be part of one. */
bool pith_can_chain(const pith_launch *launch, int threads);

/* The caller destroys *chain whatever the status. */
pith_status pith_chain_create(pith_device *device, const pith_runner *runner, pith_step *const *steps,
                              int count, pith_chain **chain);
void pith_chain_destroy(pith_chain *chain);

/* Whether new values have moved what a step touches. Afterwards no step's values are new. */
bool pith_chain_is_stale(pith_chain *chain);

pith_status pith_chain_run(pith_chain *chain);

#endif
