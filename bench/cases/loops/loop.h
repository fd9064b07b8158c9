/* A loop of bench/loops as a case: a workload whose reference is its own text, compiled as plain C. */
#ifndef BENCH_CASES_LOOPS_LOOP_H
#define BENCH_CASES_LOOPS_LOOP_H

#include "driver/benchmark_run.h"

typedef struct loop {
    workload workload; /* it has no `check` */
    bool streams;      /* each array passes once, in order, with a few operations to an element */
    bool rounds;       /* it sums in no fixed order or calls libm, so even Pith's bits may differ */
    bool chaotic;      /* a fused multiply-add can change a few of its integers by any amount */
} loop;

static inline const loop *loop_of(const problem *p)
{
    return (const loop *)p->workload;
}

outcome run_loop(benchmark_run *run, problem *p);

/* The least traffic: an input is read once, and an output written once. Operations are not counted. */
cost loop_cost(const problem *p);

/* The `clear` of a loop that leaves the edges of its outputs alone. */
pith_status zero_outputs(trial *t);

#endif
