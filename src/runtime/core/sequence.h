/* The inside of a sequence. */
#ifndef PITH_CORE_SEQUENCE_H
#define PITH_CORE_SEQUENCE_H

#include "runtime/core/launch.h"
#include "runtime/core/recording.h"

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

/* Runs one step by itself. */
pith_status pith_run_step(pith_queue *queue, const pith_step *step);

#endif
