/* Replays a segment of a sequence on a CPU, as chains and the launches between them. */
#ifndef PITH_BACKENDS_HOST_CHAIN_REPLAY_H
#define PITH_BACKENDS_HOST_CHAIN_REPLAY_H

#include "runtime/backends/host/chain/chain.h"

pith_status pith_replay_on_host(pith_queue *queue, const pith_runner *runner, pith_segment *segment);
void pith_forget_chains(pith_device *device, void *plan);

#endif
