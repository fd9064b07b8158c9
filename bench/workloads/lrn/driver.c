#include "kernels.h"
#include "workloads/catalog.h"

static const parameter parameters[] = {
    {"variant", "the normalisation, or its gradient", .choices = {"forward", "backward"}},
    {"batch", "number of samples", {WHOLE, 1, INT32_MAX}, .presets = {2, 2, 2}},
    {"channels", "channels of a sample", {WHOLE, 1, INT32_MAX}, .presets = {13, 150, 150}},
    {"depth", "planes of a channel", {WHOLE, 1, INT32_MAX}, .presets = {3, 2, 100}},
    {"height", "rows of a plane", {WHOLE, 1, INT32_MAX}, .presets = {7, 160, 160}},
    {"width", "columns of a plane", {WHOLE, 1, INT32_MAX}, .presets = {19, 160, 160}},
    {"window", "channels in a full window", {WHOLE, 1, MAX_WINDOW}, .presets = {5, 5, 5}},
    {"alpha", "strength", {REAL, 0, 100}, .presets = {2, 0.000122, 0.000122}},
    {"beta", "exponent", {REAL, 0, 2}, .presets = {0.75, 0.75, 0.75}},
    {"k", "offset", {REAL, 0.01, 100}, .presets = {1, 1, 1}},
    {0},
};

#define TENSOR PITH_F32, .shape = {"batch", "channels", "depth", "height", "width"}

static const array_spec arrays[] = {
    {"x", INPUT, TENSOR, .uniform = {REAL, -1, 1}, .valid = {REAL, -1e8, 1e8}},
    {"dy", INPUT, TENSOR, .variants = "backward", .uniform = {REAL, -1, 1}, .valid = {REAL, -1e8, 1e8}},
    {"y", OUTPUT, TENSOR, .variants = "forward"},
    {"dx", OUTPUT, TENSOR, .variants = "backward"},
    {0},
};

static bool within_limit(const problem *p)
{
    return whole(p, "window") % 2 == 1;
}

static cost cost_of(const problem *p)
{
    double count =
        real(p, "batch") * real(p, "channels") * real(p, "depth") * real(p, "height") * real(p, "width");
    double passes = is_variant(p, "forward") ? 1 : 2;
    return (cost){.bytes = 4 * (passes + 1) * count, .operations = passes * (real(p, "window") + 4) * count};
}

static pith_status run(trial *t)
{
    const problem *p = t->problem;
    const int window = (int)whole(p, "window");
    const lrn_settings s = {(float)real(p, "k"), (float)(real(p, "alpha") / window), (float)real(p, "beta")};
    const int by_roots = s.beta == 0.75F;
    const pith_index channels = whole(p, "channels");
    const pith_index positions = whole(p, "depth") * whole(p, "height") * whole(p, "width");
    const pith_policy all = pith_range_2d(0, whole(p, "batch"), 0, positions);
    if (is_variant(p, "forward"))
        return lrn_forward(t->queue, all, window, by_roots, s, channels, positions, view_of(t, "x"),
                           view_of(t, "y"));
    return lrn_backward(t->queue, all, window, by_roots, s, channels, positions, view_of(t, "x"),
                        view_of(t, "dy"), view_of(t, "dx"));
}

const workload lrn_workload = {
    .name = "lrn",
    .summary = "local response normalisation across channels",
    .pattern = "a stencil along a strided axis, with the window in a private array",
    .bound = MEMORY_BOUND,
    .parameters = parameters,
    .arrays = arrays,
    .limit = "an odd window",
    .within_limit = within_limit,
    .cost = cost_of,
    .run = run,
    .check = lrn_check,
};
