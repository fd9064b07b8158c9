/* A run of pith-bench: Pith and every peer that has a routine for a case take turns at it, on the same
 * arrays. */
#ifndef BENCH_DRIVER_BENCHMARK_RUN_H
#define BENCH_DRIVER_BENCHMARK_RUN_H

#include "driver/peer_registry.h"
#include "harness/benchmark.h"
#include "harness/problem.h"

typedef struct benchmark_run {
    pith_device *device;
    peer_registry registry;
    double seconds;  /* to spend on each contender of a case */
    json_t *results; /* grows by one for each */
} benchmark_run;

void benchmark_run_drop(benchmark_run *run);

/* Adds a result for each contender. One that fails or answers wrongly gets a FAIL, which is no failure of
 * this call. `p` gives the case's name and parameters, and `work` is that of one repetition. */
outcome run_case(benchmark_run *run, const problem *p, cost work, benchmark b, const task *for_peers);

/* The same for a problem whose workload says everything: these make its arrays, and judge by its `check`.
 * The second is for one that spoils its input. */
outcome run_workload(benchmark_run *run, problem *p);
outcome run_spoiling_workload(benchmark_run *run, problem *p);

#endif
