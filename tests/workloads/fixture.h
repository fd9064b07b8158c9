/* Problems with chosen parameters and inputs, for the tests of the harness and the workloads. */
#ifndef TESTS_WORKLOADS_FIXTURE_H
#define TESTS_WORKLOADS_FIXTURE_H

#include "harness/trial.h"
#include "support.h"

#define assert_done(call) assert_outcome(call, DONE, "")

/* `cause` is part of the expected message. */
void assert_outcome(outcome actual, outcome expected, const char *cause);
void assert_contains(const char *text, const char *part);

/* A list of numbers and its length, as two arguments. */
#define NUMBERS(...) \
    (const double[]){__VA_ARGS__}, (pith_index)(sizeof((double[]){__VA_ARGS__}) / sizeof(double))

/* A workload at size small, with settings such as "n=5 radius=2". */
problem small_problem(const char *name, const char *settings);

/* Gives an input in row-major order. With `columns` 0 it has one axis, otherwise two. */
void give(problem *p, const char *name, pith_index columns, const double *values, pith_index count);

/* The same for any shape. */
void give_shaped(problem *p, const char *name, pith_shape shape, const double *values, pith_index count);

/* Gives an input of zeros, and returns its elements for the test to fill. */
void *give_zeros(problem *p, const char *name, pith_shape shape);

/* Settles the problem and generates the inputs that were not given. */
outcome complete(problem *p);

/* Completes the problem and runs it once on the test's device; the second also requires a PASS. */
result attempt(problem *p);
void solve(problem *p);

/* Compares an output, whole, within `relative` times each expected value. */
void assert_output(const problem *p, const char *name, double relative, const double *expected,
                   pith_index count);

/* The problem with one more input, given as above. */
problem given(problem p, const char *name, pith_index columns, const double *values, pith_index count);

/* Solves a small problem with these settings, and releases it. */
void solve_with(const char *name, const char *settings);

/* The problem must be refused before it can run. This releases it. */
void assert_unusable(problem p, const char *cause);

double output_at(const problem *p, const char *name, pith_index i);

/* Calls `visit` with a small problem for every variant of every workload, and releases it. */
void for_each_variant(void (*visit)(problem *p));

#endif
