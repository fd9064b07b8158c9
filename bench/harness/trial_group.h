/* Trials of one problem on several devices, which share its inputs and one pass of its reference. */
#ifndef HARNESS_BATCH_H
#define HARNESS_BATCH_H

#include "harness/trial.h"
#include "harness/verify.h"

/* Starts out zeroed. */
typedef struct batch {
    int count;
    problem problems[MAX_VERIFIED]; /* the first is a copy of the caller's; the others have outputs of their
                                       own */
    result results[MAX_VERIFIED];
} batch;

/* Runs a filled problem, for now unchecked. False if the batch is full, or if there is no memory for one more
 * set of outputs; an empty batch always has room. */
bool batch_run(batch *b, const problem *p, pith_device *device, int repetitions);

/* Makes each unchecked result a PASS or a FAIL. */
void batch_verify(batch *b);

void batch_clear(batch *b);

#endif
