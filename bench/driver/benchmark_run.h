/* A contest: Pith and every peer that has a routine for a case take turns at it, on the same arrays. */
#ifndef BENCH_DRIVER_CONTEST_H
#define BENCH_DRIVER_CONTEST_H

#include "driver/peer_registry.h"
#include "harness/problem.h"

/* What the contests of one run share. */
typedef struct arena {
    pith_device *device;
    roster roster;
    double seconds;  /* to spend on each contender of a contest */
    json_t *results; /* grows by one for each */
} arena;

typedef struct contest {
    const problem *problem; /* gives the case's name and parameters */
    cost cost;              /* of one repetition */
    task task;              /* what the peers get */
    void *context;          /* for the functions below */

    /* One repetition by Pith, on the device's own queue. It need not wait. */
    pith_status (*run)(void *context);

    /* Restores what a repetition reads and then changes, poisons the other outputs if asked to, and waits. */
    pith_status (*reset)(void *context, bool with_poison);

    /* Judges the outputs of one repetition after a reset, whoever made them. */
    outcome (*check)(void *context);

    /* A repetition changes the work of the next, as a sort does, so each is timed alone after a reset. */
    bool spoils_input;
} contest;

/* The problem's variant and numeric parameters, to which a case adds its arrays and any other numbers. */
task task_of(const problem *p);
void task_add_number(task *t, const char *name, double number);

/* Adds a view's host or CUDA address. Other memory, which no peer could use, gives NULL. */
void task_add_view(task *t, const char *name, const pith_view *view);

/* Adds a result for each contender. One that fails or answers wrongly gets a FAIL, which is no failure of
 * this call. */
outcome hold_contest(arena *a, const contest *c);

/* The same for a problem whose workload says everything: makes its arrays, and judges by its `check`. */
outcome hold_workload(arena *a, problem *p);

/* Its twin for a workload that spoils its input. */
outcome hold_spoiling_workload(arena *a, problem *p);

#endif
