/* Level 1 of the BLAS, on doubles. A reduction ends when the host has its result. */
#include "cases/cases.h"

static const parameter with_factor[] = {
    {"n", "number of elements", {WHOLE, 1, INT32_MAX}, .presets = {1e4, 1e6, 1e8}},
    {"alpha", "the factor of axpy", .presets = {0.4, 0.4, 0.4}},
    {0},
};

static const parameter length_only[] = {
    {"n", "number of elements", {WHOLE, 1, INT32_MAX}, .presets = {1e4, 1e6, 1e8}},
    {0},
};

#define RANDOM_VECTOR(name, direction)                                        \
    {                                                                         \
        name, direction, PITH_F64, .shape = {"n"}, .uniform = { REAL, -1, 1 } \
    }
#define HOST_RESULT(name, type)                             \
    {                                                       \
        name, OUTPUT, type, .shape = {"1"}, .on_host = true \
    }

/* The sum of x[i] y[i], and how far any sensible order of summation may stray from it. */
static double reference_dot(const problem *p, const char *y_name, double *tolerance)
{
    const pith_index n = whole(p, "n");
    const double *x = input(p, "x");
    const double *y = input(p, y_name);
    long double sum = 0;
    double magnitude = 0;
#pragma omp parallel reduction(+ : magnitude)
    {
        long double part = 0; /* as a reduction, clang would need libatomic for it */
#pragma omp for
        for (pith_index i = 0; i < n; i++) {
            part += x[i] * y[i];
            magnitude += fabs(x[i] * y[i]);
        }
#pragma omp critical
        sum += part;
    }
    *tolerance = 1e-12 * magnitude;
    return (double)sum;
}

/* ---- dot ---- */

static const array_spec dot_arrays[] = {
    RANDOM_VECTOR("x", INPUT), RANDOM_VECTOR("y", INPUT), HOST_RESULT("result", PITH_F64), {0}};

static cost dot_cost(const problem *p)
{
    return (cost){.bytes = 16 * real(p, "n"), .operations = 2 * real(p, "n")};
}

static pith_status dot(trial *t)
{
    pith_scalar sum = {0};
    pith_status status = pith_vector_dot(t->queue, &sum, view_of(t, "x"), view_of(t, "y"));
    *(double *)host_output(t, "result") = sum.re;
    return status;
}

static void check_dot(const problem *p, findings *found)
{
    double tolerance;
    double expected = reference_dot(p, "y", &tolerance);
    expect_near(found, output(p, "result"), 0, expected, tolerance);
}

static const workload dot_case = {"dot",
                                  "the dot product of two vectors",
                                  .parameters = length_only,
                                  .arrays = dot_arrays,
                                  .cost = dot_cost,
                                  .run = dot,
                                  .check = check_dot};

/* ---- norm ---- */

static const array_spec norm_arrays[] = {RANDOM_VECTOR("x", INPUT), HOST_RESULT("result", PITH_F64), {0}};

static cost one_vector_cost(const problem *p)
{
    return (cost){.bytes = 8 * real(p, "n"), .operations = 2 * real(p, "n")};
}

static pith_status norm(trial *t)
{
    return pith_vector_norm(t->queue, host_output(t, "result"), view_of(t, "x"));
}

static void check_norm(const problem *p, findings *found)
{
    double tolerance;
    double expected = sqrt(reference_dot(p, "x", &tolerance));
    expect_near(found, output(p, "result"), 0, expected, tolerance / expected);
}

static const workload norm_case = {"norm",
                                   "the 2-norm of a vector",
                                   .parameters = length_only,
                                   .arrays = norm_arrays,
                                   .cost = one_vector_cost,
                                   .run = norm,
                                   .check = check_norm};

/* ---- axpy ---- */

static const array_spec axpy_arrays[] = {RANDOM_VECTOR("x", INPUT), RANDOM_VECTOR("y", IN_OUT), {0}};

static cost axpy_cost(const problem *p)
{
    return (cost){.bytes = 24 * real(p, "n"), .operations = 2 * real(p, "n")};
}

static pith_status axpy(trial *t)
{
    return pith_vector_axpy(t->queue, view_of(t, "y"), PITH_REAL(real(t->problem, "alpha")), view_of(t, "x"));
}

static void check_axpy(const problem *p, findings *found)
{
    const pith_index n = whole(p, "n");
    const double alpha = real(p, "alpha");
    const double *x = input(p, "x");
    const double *y = input(p, "y");
    const array *sums = output(p, "y");
#pragma omp parallel for
    for (pith_index i = 0; i < n; i++)
        expect_near(found, sums, i, y[i] + alpha * x[i], 0x1p-51 * (fabs(y[i]) + fabs(alpha * x[i])));
}

static const workload axpy_case = {
    "axpy",      "y = y + alpha x",  .parameters = with_factor, .arrays = axpy_arrays, .cost = axpy_cost,
    .run = axpy, .check = check_axpy};

/* ---- abs-max ---- */

static const array_spec abs_max_arrays[] = {RANDOM_VECTOR("x", INPUT), HOST_RESULT("index", PITH_I64), {0}};

static pith_status abs_max(trial *t)
{
    pith_loc_f64 largest = {0};
    pith_status status = pith_vector_abs_max(t->queue, &largest, view_of(t, "x"));
    *(int64_t *)host_output(t, "index") = largest.index;
    return status;
}

static void check_abs_max(const problem *p, findings *found)
{
    const pith_index n = whole(p, "n");
    const double *x = input(p, "x");
    pith_index best = 0;
    double largest = 0;
    for (pith_index i = 0; i < n; i++) {
        if (fabs(x[i]) > largest) {
            largest = fabs(x[i]);
            best = i;
        }
    }
    expect_equal(found, output(p, "index"), 0, best);
}

static const workload abs_max_case = {"abs-max",
                                      "the index of the largest magnitude",
                                      .parameters = length_only,
                                      .arrays = abs_max_arrays,
                                      .cost = one_vector_cost,
                                      .run = abs_max,
                                      .check = check_abs_max};

static const char lengths[] = "n=1e4 n=1e6 n=1e8";

const bench_case vector_cases[] = {
    {&dot_case, run_workload, lengths},
    {&norm_case, run_workload, lengths},
    {&axpy_case, run_workload, lengths},
    {&abs_max_case, run_workload, lengths},
    {0},
};
