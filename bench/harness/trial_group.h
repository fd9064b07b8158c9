/* Trials of one problem on several devices, which share its inputs and one pass of its reference. */
#ifndef HARNESS_TRIAL_GROUP_H
#define HARNESS_TRIAL_GROUP_H

#include "harness/trial.h"
#include "harness/verify.h"

/* Starts out zeroed. */
typedef struct trial_group {
    int count;
    problem problems[MAX_VERIFIED]; /* copies of the caller's; all but the first have their own outputs */
    result results[MAX_VERIFIED];
} trial_group;

/* Runs a filled problem, for now unchecked. False if the group is full, or if there is no memory for one more
 * set of outputs; an empty group always has room. */
bool trial_group_run(trial_group *g, const problem *p, pith_device *device, int repetitions);

/* Makes each unchecked result a PASS or a FAIL. */
void trial_group_verify(trial_group *g);

void trial_group_clear(trial_group *g);

#endif
