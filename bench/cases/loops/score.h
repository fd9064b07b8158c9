/* The loops' table: a line for each as it ends, and then what they come to. */
#ifndef BENCH_CASES_LOOPS_SCORE_H
#define BENCH_CASES_LOOPS_SCORE_H

#include "cases/loops/loop.h"
#include "harness/limits/measure.h"

/* Of one column. */
typedef struct tally {
    int count;
    double sum_of_logs, worst;
    const char *worst_loop;
} tally;

enum { SCORE_COLUMNS = 8 };

/* Starts as zeros. */
typedef struct score {
    int loops;
    limits limits; /* zero until a loop streams from beyond the cache */
    tally columns[SCORE_COLUMNS];
} score;

/* Prints and counts a loop whose results are the run's from `first` on. */
void score_loop(score *s, const benchmark_run *run, const problem *p, size_t first);

/* Prints nothing if no loop ran. */
void print_score(const score *s);

#endif
