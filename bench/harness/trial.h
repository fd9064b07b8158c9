/* Running, timing and verifying a problem on one device. */
#ifndef HARNESS_TRIAL_H
#define HARNESS_TRIAL_H

#include "harness/problem.h"

enum { MAX_REPETITIONS = 10000000 };

typedef struct trial_options {
    int repetitions; /* 0: as many as fit the time budget */
    bool unchecked;
} trial_options;

typedef enum verdict { VERDICT_FAIL, VERDICT_UNCHECKED, VERDICT_PASS } verdict;

/* In seconds; all zero after a FAIL. */
typedef struct timing {
    int repetitions;
    double median, min, max; /* of one repetition, up to the end of its fence */
    double compile;          /* building kernels, or loading them from the cache */
    double transfer;         /* the inputs to the device and the outputs back, once */
    double warm_up;          /* the first repetition, which includes `compile` */
    double generate,
        verify; /* this trial's share of making the inputs and of the reference; the caller's to set */
    phase phases[MAX_PHASES];
} timing;

typedef struct result {
    verdict verdict;
    phrase reason;    /* for a FAIL */
    bool has_outputs; /* the problem holds the outputs of one repetition; false if the device failed */
    timing seconds;
} result;

/* Takes a filled problem. A device that fails gives a FAIL, like a wrong answer. */
result run_trial(problem *p, pith_device *device, trial_options options);

/* ---- Its steps, for a caller with a clock of its own ---- */

/* Puts the arrays on the device. Close the trial whatever the status; `seconds` must outlive it. */
pith_status trial_open(trial *t, const problem *p, pith_device *device, timing *seconds);
void trial_close(trial *t);

/* Gives the in-out arrays their first values again, poisons the other outputs if asked to, and waits. */
pith_status trial_reset(trial *t, bool with_poison);

/* Brings the outputs back into the problem. */
pith_status trial_fetch(const trial *t, timing *seconds);

/* Sorts one or more samples, and records their count, median and extremes. */
void summarize_samples(double *samples, int count, timing *seconds);

#endif
