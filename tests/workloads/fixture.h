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

/* The list alone. */
#define VALUES(...) ((const double[]){__VA_ARGS__})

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

/* Solves the problem and releases it. */
void solve_and_release(problem *p);

/* Solves, compares one output and releases the problem. */
void expect_answer(problem *p, const char *name, double relative, const double *expected, pith_index count);

/* Compares the start of an output within an absolute error. */
void assert_begins(const problem *p, const char *name, double error, const double *expected,
                   pith_index count);

/* What passes with one value of a parameter must fail as the answer for another. */
void assert_check_sees(problem p, const char *name, const char *value, const char *cause);

/* Within an absolute tolerance. */
void assert_near(double actual, double expected, double tolerance);

/* The sum of an output's elements. */
double sum_of(const problem *p, const char *name);

/* With these settings, the output `dst` must be the input `src`. */
void expect_copy(const char *name, const char *settings);

/* A generated input must be refused if it is given back with its last element replaced. */
void assert_value_refused(const char *workload_name, const char *name, double value, const char *cause);

/* With element i of an output replaced by `wrong`, the check must fail and name that element. */
void assert_caught(const problem *p, const array *a, pith_index i, double wrong);

/* Ends bench/workloads/NAME/test.c, and lists its tests. Their names begin with test_NAME. */
#define WORKLOAD_TESTS(name, ...)                            \
    static const struct CMUnitTest listed[] = {__VA_ARGS__}; \
    const listed_tests name##_tests = {listed, COUNT(listed)}

typedef struct listed_tests {
    const struct CMUnitTest *tests;
    size_t count;
} listed_tests;

#endif
