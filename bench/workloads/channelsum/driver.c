#include "kernels.h"
#include "workloads/catalog.h"

static const parameter parameters[] = {
    {"variant", "the layout in memory", .choices = {"nchw", "nhwc"}},
    {"batch", "number of images", {WHOLE, 1, INT32_MAX}, .presets = {3, 32, 64}},
    {"channels", "channels of an image", {WHOLE, 1, INT32_MAX}, .presets = {37, 128, 512}},
    {"height", "rows of an image", {WHOLE, 1, INT32_MAX}, .presets = {19, 112, 224}},
    {"width", "columns of an image", {WHOLE, 1, INT32_MAX}, .presets = {23, 112, 224}},
    {0},
};

static const array_spec arrays[] = {
    {"x", INPUT, PITH_I32, .shape = {"batch", "channels", "height", "width"}, .variants = "nchw",
     .uniform = {WHOLE, 0, 255}, .valid = {WHOLE, 0, 255}},
    {"x", INPUT, PITH_I32, .shape = {"batch", "height", "width", "channels"}, .variants = "nhwc",
     .uniform = {WHOLE, 0, 255}, .valid = {WHOLE, 0, 255}},
    {"sum", OUTPUT, PITH_I64, .shape = {"channels"}},
    {"sumsq", OUTPUT, PITH_I64, .shape = {"channels"}},
    {0},
};

static double values(const problem *p)
{
    return real(p, "batch") * real(p, "channels") * real(p, "height") * real(p, "width");
}

static cost cost_of(const problem *p)
{
    return (cost){.bytes = 4 * values(p) + 16 * real(p, "channels"), .operations = 3 * values(p)};
}

static pith_status run(trial *t)
{
    const pith_index batch = whole(t->problem, "batch");
    const pith_index channels = whole(t->problem, "channels");
    const pith_index area = whole(t->problem, "height") * whole(t->problem, "width");
    pith_view *x = view_of(t, "x");
    pith_view *sum = view_of(t, "sum");
    pith_view *sumsq = view_of(t, "sumsq");
    PITH_TRY(channelsum_clear(t->queue, pith_range(0, channels), sum, sumsq));
    if (is_variant(t->problem, "nhwc"))
        return channelsum_nhwc(t->queue, pith_range_2d(0, divide_up(batch * area, BAND_PIXELS), 0, channels),
                               channels, batch * area, x, sum, sumsq);
    const pith_index pieces = divide_up(area, MAX_TERMS);
    return channelsum_nchw(t->queue, pith_league(batch * channels * pieces, PITH_AUTO), channels, area,
                           pieces, x, sum, sumsq);
}

const workload channelsum_workload = {
    .name = "channelsum",
    .summary = "the sum and sum of squares of each channel of a batch of images",
    .pattern = "partial sums, merged by atomics",
    .bound = MEMORY_BOUND,
    .parameters = parameters,
    .arrays = arrays,
    .cost = cost_of,
    .run = run,
    .check = channelsum_check,
};
