#include "kernels.h"
#include "workloads/catalog.h"

static const parameter parameters[] = {
    {"n", "number of elements", {WHOLE, 1, 0x1p34}, .presets = {100003, 33554432, 268435456}},
    {"variant", "the operation", .choices = {"triad", "copy", "scale", "add", "dot"}},
    {"scalar", "the factor s", .presets = {0.4, 0.4, 0.4}},
    {0},
};

static const array_spec arrays[] = {
    {"b", INPUT, PITH_F64, .shape = {"n"}, .uniform = {REAL, -1, 1}},
    {"c", INPUT, PITH_F64, .shape = {"n"}, .uniform = {REAL, -1, 1}},
    {"a", OUTPUT, PITH_F64, .shape = {"n"}, .variants = "triad copy scale add"},
    {"sum", OUTPUT, PITH_F64, .shape = {"1"}, .variants = "dot", .on_host = true},
    {0},
};

static cost cost_of(const problem *p)
{
    double n = real(p, "n");
    if (is_variant(p, "copy"))
        return (cost){.bytes = 16 * n};
    if (is_variant(p, "scale"))
        return (cost){.bytes = 16 * n, .operations = n};
    if (is_variant(p, "add"))
        return (cost){.bytes = 24 * n, .operations = n};
    return (cost){.bytes = (is_variant(p, "dot") ? 16 : 24) * n, .operations = 2 * n};
}

static pith_status run(trial *t)
{
    const problem *p = t->problem;
    pith_policy all = pith_range(0, whole(p, "n"));
    pith_view *b = view_of(t, "b");
    pith_view *c = view_of(t, "c");
    if (is_variant(p, "dot"))
        return stream_dot(t->queue, all, host_output(t, "sum"), b, c);
    pith_view *a = view_of(t, "a");
    if (is_variant(p, "copy"))
        return stream_copy(t->queue, all, a, b);
    if (is_variant(p, "scale"))
        return stream_scale(t->queue, all, a, real(p, "scalar"), b);
    if (is_variant(p, "add"))
        return stream_add(t->queue, all, a, b, c);
    return stream_triad(t->queue, all, a, b, real(p, "scalar"), c);
}

const workload stream_workload = {
    .name = "stream",
    .summary = "sustained memory bandwidth",
    .pattern = "range, and sum reduction",
    .bound = MEMORY_BOUND,
    .parameters = parameters,
    .arrays = arrays,
    .cost = cost_of,
    .run = run,
    .check = stream_check,
};
