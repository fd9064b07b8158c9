/* The inside of a sequence, and how calls come to be recorded. */
#ifndef PITH_CORE_SEQUENCE_H
#define PITH_CORE_SEQUENCE_H

#include "runtime/core/launch.h"

#include <pith/sequence.h>

/* A launch with its own copy of each argument; or, without a kernel, a transfer to the first of those from
 * the second. */
typedef struct pith_step {
    pith_launch launch;
    void *arguments[PITH_MAX_PARAMETERS_];
    bool has_new_values; /* which the back end has yet to see */
} pith_step;

/* Consecutive launches, which a back end may run together; or one transfer. */
typedef struct pith_segment {
    pith_step *const *steps;
    int count;
    void *plan; /* the back end's */
    int joined; /* steps that the plan runs together */
} pith_segment;

struct pith_sequence {
    pith_sequence_info info;
    pith_device *device;
    pith_step **steps;
    pith_segment *segments;
    int segment_count;

    /* While it is recorded. */
    pith_queue *queue;
    pith_status failure;
    char message[PITH_MESSAGE_BYTES];
};

/* What the calling thread is recording, or NULL. */
extern _Thread_local pith_sequence *pith_recording __attribute__((visibility("hidden")));

static inline bool pith_is_recording(const pith_queue *queue)
{
    return queue && atomic_load_explicit(&queue->recorders, memory_order_relaxed) > 0 && pith_recording &&
           pith_recording->queue == queue;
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
pith_status pith_record_launch(const pith_launch *launch);
pith_status pith_record_transfer(const pith_view *to, const pith_view *from);

/* Runs one step by itself. */
pith_status pith_run_step(pith_queue *queue, const pith_step *step);

#endif
