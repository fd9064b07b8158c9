#include "kernels.h"
#include "workloads/catalog.h"

static const parameter parameters[] = {
    {"rows", "number of independent rows", {WHOLE, 1, INT32_MAX}, .presets = {101, 20000, 100000}},
    {"cols", "length of a row", {WHOLE, 1, 65536}, .presets = {271, 784, 784}},
    {"variant", "who takes a row, a team or one work item", .choices = {"team", "row"}},
    {0},
};

static const array_spec arrays[] = {
    {"x", INPUT, PITH_F32, .shape = {"rows", "cols"}, .uniform = {WHOLE, 0, 12}},
    {"y", OUTPUT, PITH_F32, .shape = {"rows", "cols"}},
    {0},
};

static bool within_limit(const problem *p)
{
    return whole(p, "rows") * whole(p, "cols") <= INT32_MAX;
}

static cost cost_of(const problem *p)
{
    double count = real(p, "rows") * real(p, "cols");
    return (cost){.bytes = 8 * count, .operations = 5 * count};
}

static pith_status run(trial *t)
{
    pith_index rows = whole(t->problem, "rows");
    int cols = (int)whole(t->problem, "cols");
    pith_view *x = view_of(t, "x");
    pith_view *y = view_of(t, "y");
    if (is_variant(t->problem, "row"))
        return softmax_rows(t->queue, pith_range(0, rows), cols, x, y);
    return softmax_teams(t->queue, pith_league(rows, cols <= 1024 ? 32 : 256), cols, x, y);
}

const workload softmax_workload = {
    .name = "softmax",
    .summary = "each row of scores as probabilities",
    .pattern = "league with nested reductions",
    .bound = MEMORY_BOUND,
    .parameters = parameters,
    .arrays = arrays,
    .limit = "rows * cols < 2^31",
    .within_limit = within_limit,
    .cost = cost_of,
    .run = run,
    .check = softmax_check,
};
