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

enum { GPU_TEAM = 256 };

/* Enough teams to even out the load, since each more costs atomic additions. */
static pith_index teams_wanted(const trial *t)
{
    return (pith_index)t->device->compute_units * (suits(t, GPU_SIZES) ? 16 : 4);
}

static pith_policy league_of(const trial *t, pith_index teams, int gpu_members)
{
    return pith_league(teams, suits(t, GPU_SIZES) ? gpu_members : PITH_AUTO);
}

static pith_status sum_planes(trial *t, pith_index channels)
{
    enum { ROUND = GPU_TEAM * STREAMS };
    const pith_index planes = whole(t->problem, "batch") * channels;
    const pith_index area = whole(t->problem, "height") * whole(t->problem, "width");
    const pith_index even_share = divide_up(area, divide_up(teams_wanted(t), planes));
    const pith_index length = pith_min(divide_up(even_share, ROUND) * ROUND, MAX_TERMS);
    const pith_index pieces = divide_up(area, length);
    return channelsum_nchw(t->queue, league_of(t, planes * pieces, length < 4L * ROUND ? 32 : GPU_TEAM),
                           channels, area, pieces, length, view_of(t, "x"), view_of(t, "sum"),
                           view_of(t, "sumsq"));
}

/* With few channels a row is several pixels, so that it still fills a team or a CPU's vectors. */
static pith_status sum_pixels(trial *t, pith_index channels)
{
    tiling tiles = {.count = (pith_index)values(t->problem),
                    .row_length = channels * pith_max(GPU_TEAM / channels, 1)};
    tiles.width = pith_min(tiles.row_length, suits(t, CPU_KERNELS) ? 2048 : GPU_TEAM);
    tiles.across = divide_up(tiles.row_length, tiles.width);
    const pith_index rows = divide_up(tiles.count, tiles.row_length);
    const pith_index even_share = divide_up(rows, divide_up(teams_wanted(t), tiles.across));
    tiles.height = pith_min(divide_up(even_share, STREAMS) * STREAMS, MAX_TERMS);
    return channelsum_nhwc(t->queue, league_of(t, divide_up(rows, tiles.height) * tiles.across, GPU_TEAM),
                           channels, tiles, view_of(t, "x"), view_of(t, "sum"), view_of(t, "sumsq"),
                           tiles.width, tiles.width);
}

static pith_status run(trial *t)
{
    const pith_index channels = whole(t->problem, "channels");
    PITH_TRY(channelsum_clear(t->queue, pith_range(0, channels), view_of(t, "sum"), view_of(t, "sumsq")));
    return is_variant(t->problem, "nchw") ? sum_planes(t, channels) : sum_pixels(t, channels);
}

const workload channelsum_workload = {
    .name = "channelsum",
    .summary = "the sum and sum of squares of each channel of a batch of images",
    .pattern = "league with a two-part sum, merged by atomics",
    .bound = MEMORY_BOUND,
    .parameters = parameters,
    .arrays = arrays,
    .cost = cost_of,
    .run = run,
    .check = channelsum_check,
};
