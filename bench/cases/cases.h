/* The cases of the benchmark, in groups. */
#ifndef BENCH_CASES_CASES_H
#define BENCH_CASES_CASES_H

#include "driver/benchmark_run.h"

typedef struct bench_case {
    /* Its name, parameters and cost. A case with its own `run` needs only those, and an empty `arrays`. */
    const workload *workload;
    outcome (*run)(benchmark_run *run, problem *p); /* takes a settled problem */

    /* Its runs at the large size, unless the user gives settings: "n=1e4 n=1e6,variant=f64" is two. NULL
     * is one, of the preset. */
    const char *runs;
} bench_case;

/* Each ends with {0}. */
extern const bench_case suite_cases[], runtime_cases[], vector_cases[], algorithm_cases[];
extern const bench_case simulation_cases[], product_cases[], matrix_cases[], loop_cases[];

/* Finds the cases that an operand such as "vector", "dot" or "dot:n=1e4" names, or with NULL all, and gives
 * each of their runs to `visit` as a settled problem. */
typedef outcome run_visitor(void *context, const bench_case *c, problem *p);
outcome visit_runs(const char *operand, preset size, run_visitor *visit, void *context);

/* Prints the groups and their cases. */
void print_cases(void);

#endif
