/* Sequences: calls that are recorded once and replayed many times, such as a time step. A replay gives the
 * bits of the separate calls, but does not check their arguments again. CUDA runs it as a graph. A CPU runs
 * consecutive kernels together, tile by tile, so that their fields stay in the cache. */
#ifndef PITH_SEQUENCE_H
#define PITH_SEQUENCE_H

#include <pith/view.h>

typedef struct pith_sequence pith_sequence;

/* From now on, this thread's calls on the queue are checked and recorded, and do not run. A thread records on
 * one queue at a time. A call that cannot be recorded, such as one that waits, is refused. */
PITH_API pith_status pith_sequence_begin(pith_queue *queue);

/* Ends the recording, even if it fails, as it does if a call could not be recorded. The sequence keeps the
 * memory of its views alive, and serves one thread at a time. */
PITH_API pith_status pith_sequence_end(pith_queue *queue, pith_sequence **sequence);

/* Runs the calls in order on any queue of the device that recorded them. */
PITH_API pith_status pith_sequence_replay(pith_queue *queue, pith_sequence *sequence);

/* For later replays, sets every VALUE parameter of your kernels that has this name, as in "dt", or those of
 * one kernel, as in "advance.dt". There must be one, and all must have the type. A refusal changes none. */
PITH_API pith_status pith_sequence_set(pith_sequence *sequence, const char *name, pith_type type,
                                       const void *value);

/* NULL is ignored. */
PITH_API void pith_sequence_destroy(pith_sequence *sequence);

typedef struct pith_sequence_info {
    pith_index steps; /* launches and copies */
    pith_index
        joined_steps; /* of those, how many the latest replay ran in a graph, or in tiles with others */
} pith_sequence_info;

/* Owned by the sequence; NULL for a NULL sequence. Later releases may add fields. */
PITH_API const pith_sequence_info *pith_sequence_describe(const pith_sequence *sequence);

#endif
