#include "kernels.h"
#include "workloads/catalog.h"

static const parameter parameters[] = {
    {"n", "number of points", {WHOLE, 1, INT32_MAX}, .presets = {2003, 400000, 100000000}},
    {"dim", "coordinates per point", {WHOLE, 1, 32}, .presets = {5, 10, 10}},
    {0},
};

static const array_spec arrays[] = {
    {"x", INPUT, PITH_F32, .shape = {"n", "dim"}, .uniform = {REAL, 0, 4}, .valid = {REAL, 0, 4}},
    {"minimum", OUTPUT, PITH_F32, .shape = {"1"}, .on_host = true},
    {0},
};

static bool within_limit(const problem *p)
{
    return whole(p, "n") * whole(p, "dim") <= INT32_MAX;
}

static cost cost_of(const problem *p)
{
    double coordinates = real(p, "n") * real(p, "dim");
    return (cost){.bytes = 4 * coordinates, .operations = 12 * coordinates};
}

static pith_status run(trial *t)
{
    return michalewicz_minimum(t->queue, pith_range(0, whole(t->problem, "n")), host_output(t, "minimum"),
                               (int)whole(t->problem, "dim"), view_of(t, "x"));
}

const workload michalewicz_workload = {
    .name = "michalewicz",
    .summary = "the least value of a test function over a set of points",
    .pattern = "minimum reduction of a costly term",
    .bound = COMPUTE_BOUND,
    .parameters = parameters,
    .arrays = arrays,
    .limit = "n * dim < 2^31",
    .within_limit = within_limit,
    .cost = cost_of,
    .run = run,
    .check = michalewicz_check,
};
