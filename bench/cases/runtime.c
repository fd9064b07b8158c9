/* What the runtime itself costs: a launch, and a copy within the device. */
#include "cases/cases.h"
#include "runtime_kernels.h"

/* ---- An empty launch ---- */

static const parameter launch_parameters[] = {
    {"n", "length of the range", {WHOLE, 1, INT32_MAX}, .presets = {1, 1, 1}},
    {0},
};

static const array_spec launch_arrays[] = {{"mark", OUTPUT, PITH_I32, .shape = {"1"}}, {0}};

static cost launch_cost(const problem *p)
{
    (void)p;
    return (cost){.launches = 1};
}

static pith_status launch(trial *t)
{
    pith_index n = whole(t->problem, "n");
    return mark_last(t->queue, pith_range(0, n), n - 1, view_of(t, "mark"));
}

static void check_launch(const problem *p, findings *found)
{
    expect_equal(found, output(p, "mark"), 0, 1);
}

static const workload launch_case = {"empty-launch",
                                     "a kernel that only leaves a mark",
                                     .parameters = launch_parameters,
                                     .arrays = launch_arrays,
                                     .cost = launch_cost,
                                     .run = launch,
                                     .check = check_launch};

/* ---- A copy, which is the driver's or the C library's ---- */

static const parameter copy_parameters[] = {
    {"n", "number of elements", {WHOLE, 1, 0x1p34}, .presets = {100003, 33554432, 1e8}},
    {0},
};

static const array_spec copy_arrays[] = {
    {"from", INPUT, PITH_F64, .shape = {"n"}, .uniform = {REAL, -1, 1}},
    {"to", OUTPUT, PITH_F64, .shape = {"n"}},
    {0},
};

static cost copy_cost(const problem *p)
{
    return (cost){.bytes = 16 * real(p, "n")};
}

static pith_status copy(trial *t)
{
    return pith_copy(t->queue, view_of(t, "to"), view_of(t, "from"));
}

static void check_copy(const problem *p, findings *found)
{
    const pith_index n = whole(p, "n");
    const double *from = input(p, "from");
    const array *to = output(p, "to");
#pragma omp parallel for
    for (pith_index i = 0; i < n; i++)
        expect_near(found, to, i, from[i], 0);
}

static const workload copy_case = {"device-copy",
                                   "a copy within the device's memory",
                                   .parameters = copy_parameters,
                                   .arrays = copy_arrays,
                                   .cost = copy_cost,
                                   .run = copy,
                                   .check = check_copy};

const bench_case runtime_cases[] = {
    {&launch_case, run_workload, "n=1 n=4096"},
    {&copy_case, run_workload, NULL},
    {0},
};
