/* A workload's problem on one device, as a benchmark. */
#ifndef HARNESS_TRIAL_H
#define HARNESS_TRIAL_H

#include "harness/benchmark.h"
#include "harness/problem.h"

enum { MAX_REPETITIONS = 10000000 };

typedef struct trial_options {
    int repetitions; /* 0: as many as fit the time budget */
    bool unchecked;
} trial_options;

/* Takes a filled problem. A device that fails gives a FAIL, like a wrong answer. */
result run_trial(problem *p, pith_device *device, trial_options options);

/* For a caller that times it in another way: puts the arrays on the device, and describes the trial in *b.
 * Drop the trial whatever the status. `seconds`, which gets the transfer and the phases, must outlive it. */
pith_status trial_open(trial *t, const problem *p, pith_device *device, timing *seconds, benchmark *b);
void trial_drop(trial *t);

#endif
