#include "kernels.h"
#include "workloads/catalog.h"

static const parameter parameters[] = {
    {"n", "number of outputs", {WHOLE, 1, 0x1p30}, .presets = {10007, 33554432, 134217728}},
    {"radius", "neighbours on each side", {WHOLE, 1, 64}, .presets = {7, 7, 7}},
    {0},
};

static pith_index input_length(const problem *p)
{
    return whole(p, "n") + whole(p, "radius");
}

static const formula formulas[] = {{"n + radius", input_length, .determines = "n"}, {0}};

static const array_spec arrays[] = {
    {"x", INPUT, PITH_I32, .shape = {"n + radius"}, .uniform = {WHOLE, -1000, 1000}},
    {"y", OUTPUT, PITH_I32, .shape = {"n"}},
    {0},
};

/* No window may overflow. */
static outcome validate(const problem *p)
{
    double most = floor(INT32_MAX / (2 * real(p, "radius") + 1));
    return require_values(p, "x", EVERY_COLUMN, (interval){WHOLE, -most, most});
}

static cost cost_of(const problem *p)
{
    double n = real(p, "n");
    double radius = real(p, "radius");
    return (cost){.bytes = 4 * (2 * n + radius), .operations = 2 * radius * n};
}

static pith_status run(trial *t)
{
    const pith_index n = whole(t->problem, "n");
    const int radius = (int)whole(t->problem, "radius");
    const pith_index edge = pith_min(n, radius);
    PITH_TRY(stencil1d_edge(t->queue, pith_range(0, edge), radius, view_of(t, "x"), view_of(t, "y")));
    return stencil1d_interior(t->queue, pith_range(edge, n), radius, view_of(t, "x"), view_of(t, "y"));
}

const workload stencil1d_workload = {
    .name = "stencil1d",
    .summary = "a sliding-window sum of integers",
    .pattern = "range with a sliding window",
    .bound = MEMORY_BOUND,
    .parameters = parameters,
    .formulas = formulas,
    .arrays = arrays,
    .validate = validate,
    .cost = cost_of,
    .run = run,
    .check = stencil1d_check,
};
