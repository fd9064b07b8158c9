/* Timing a case and judging its answer, for Pith alone (`pith run`) or in turn with its peers (`pith-bench`).
 * Either way each contender warms up first, and its answer is that of a repetition on poisoned outputs. */
#ifndef HARNESS_BENCHMARK_H
#define HARNESS_BENCHMARK_H

#include "harness/workload.h"
#include "peers/peer.h"
#include "support/text.h"

typedef enum verdict { VERDICT_FAIL, VERDICT_UNCHECKED, VERDICT_PASS } verdict;

/* In seconds; all zero after a FAIL. */
typedef struct timing {
    int repetitions;
    double median, min, max; /* of one repetition, up to the end of its fence */
    double compile;          /* building kernels, or loading them from the cache */
    double transfer;         /* the inputs to the device and the outputs back, once */
    double warm_up;          /* the first repetition, which includes `compile` */
    double generate, verify; /* its share of making the inputs and of the reference; the caller's to set */
    phase phases[MAX_PHASES];
} timing;

typedef struct result {
    verdict verdict;
    phrase reason;    /* for a FAIL */
    bool has_outputs; /* the problem holds the outputs of one repetition; false if the device failed */
    timing seconds;
} result;

/* Pith, if it is zeroed, or a peer. */
typedef struct contender {
    const peer *peer;
    const routine *routine;
    task task;
    result result;
    double single;   /* seconds for the repetition that was checked, and its wait */
    double *samples; /* seconds per repetition */
    int count;
} contender;

void contender_drop(contender *who);

/* One case, with its data on a device. */
typedef struct benchmark {
    pith_device *device;
    void *context; /* for the functions below */

    /* Pith's set-up, which is optional, and one repetition on the device's own queue, which need not wait. */
    pith_status (*prepare)(void *context);
    pith_status (*run)(void *context);

    /* Restores what a repetition reads and then changes, poisons the other outputs if asked to, and waits. */
    pith_status (*reset)(void *context, bool with_poison);

    /* Judges the outputs of one repetition after a reset, whoever made them. */
    outcome (*check)(void *context);

    /* A repetition changes the work of the next, as a sort does, so it is never timed in a batch. */
    bool spoils_input;

    const contender *latest; /* to have run; NULL at first */
} benchmark;

/* A PASS, or a FAIL for the latest cause. */
void judge(result *r, outcome status);

/* Times repetitions one by one, each after a reset; with 0, as many as fit the time budget. The outputs of
 * the last are left for the caller to check. */
outcome time_alone(benchmark *b, contender *who, int repetitions);

/* Gives a contender its verdict, ahead of the turns. Its outputs stay until the next one runs. */
void qualify(benchmark *b, contender *who);

/* Times those that passed for `seconds` each, in rotation. Returns how many repetitions make a sample. */
int time_in_turns(benchmark *b, contender *all, int count, double seconds);

#endif
