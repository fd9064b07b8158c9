/* What a call on a queue needs to know of sequences: whether it is being recorded, and how to be. */
#ifndef PITH_CORE_RECORDING_H
#define PITH_CORE_RECORDING_H

#include "runtime/core/status.h"
#include "runtime/core/view.h"

struct pith_launch;

/* The queue on which the calling thread is recording, or NULL. */
pith_queue *pith_recorded_queue(void);

static inline bool pith_is_recording(const pith_queue *queue)
{
    return queue && atomic_load_explicit(&queue->recorders, memory_order_relaxed) > 0 &&
           pith_recorded_queue() == queue;
}

/* Fails the calling thread's recording with the present message, and returns `status`. */
pith_status pith_spoil_recording(pith_status status);

/* Refuses the call of that name if the queue is recording. */
static inline pith_status pith_refuse_recording(const pith_queue *queue, const char *call)
{
    return pith_is_recording(queue)
               ? pith_spoil_recording(pith_refuse("%s cannot be recorded in a sequence", call))
               : PITH_OK;
}

/* Each adds a step to the calling thread's recording. */
pith_status pith_record_launch(const struct pith_launch *launch);
pith_status pith_record_transfer(const pith_view *to, const pith_view *from);

#endif
