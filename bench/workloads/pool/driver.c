#include "kernels.h"
#include "workloads/catalog.h"

static const parameter parameters[] = {
    {"batch", "images", {WHOLE, 1, 0x1p30}, .presets = {3, 4, 128}},
    {"channels", "channels of an image", {WHOLE, 1, 0x1p30}, .presets = {5, 48, 48}},
    {"height", "input rows", {WHOLE, 1, 0x1p30}, .presets = {38, 224, 224}},
    {"width", "input columns", {WHOLE, 1, 0x1p30}, .presets = {47, 224, 224}},
    {"kernel_h", "rows of a window", {WHOLE, 1, MAX_REACH}, .presets = {11, 11, 11}},
    {"kernel_w", "columns of a window", {WHOLE, 1, MAX_REACH}, .presets = {11, 11, 11}},
    {"stride_h", "rows from one window to the next", {WHOLE, 1, 64}, .presets = {4, 4, 4}},
    {"stride_w", "columns from one window to the next", {WHOLE, 1, 64}, .presets = {4, 4, 4}},
    {"pad_h", "rows of padding on each side", {WHOLE, 0, MAX_REACH - 1}, .presets = {1, 1, 1}},
    {"pad_w", "columns of padding on each side", {WHOLE, 0, MAX_REACH - 1}, .presets = {1, 1, 1}},
    {"exclusive", "1 if an average leaves out the padding", {WHOLE, 0, 1}, .presets = {1, 1, 1}},
    {"variant", "pooling rule and layout", .choices = {"avg_nchw", "avg_nhwc", "max_nchw", "max_nhwc"}},
    {0},
};

static axis axis_named(const problem *p, const char *pixels, const char *kernel, const char *stride,
                       const char *pad)
{
    return axis_of((int)whole(p, pixels), (int)whole(p, kernel), (int)whole(p, stride), (int)whole(p, pad));
}

static pooling pooling_of(const problem *p)
{
    bool channels_last = is_variant(p, "avg_nhwc") || is_variant(p, "max_nhwc");
    return (pooling){axis_named(p, "height", "kernel_h", "stride_h", "pad_h"),
                     axis_named(p, "width", "kernel_w", "stride_w", "pad_w"),
                     channels_last ? (int)whole(p, "channels") : 1, (int)whole(p, "exclusive")};
}

static bool takes_maximum(const problem *p)
{
    return is_variant(p, "max_nchw") || is_variant(p, "max_nhwc");
}

static pith_index pooled_height(const problem *p)
{
    return pooling_of(p).down.windows;
}

static pith_index pooled_width(const problem *p)
{
    return pooling_of(p).across.windows;
}

static const formula formulas[] = {
    {"pooled height", pooled_height, .determines = "height"},
    {"pooled width", pooled_width, .determines = "width"},
    {0},
};

/* Few enough values that windows have ties. */
static void generate_x(portion part)
{
    const problem *p = part.problem;
    pith_index image = whole(p, "channels") * whole(p, "height") * whole(p, "width");
    for (pith_index i = part.begin * image; i < part.end * image; i++)
        ((float *)part.data)[i] = (float)random_whole(part.random, i, -128, 127) / 128;
}

static float window_maximum(const float *x, pooling g, int p, int q)
{
    int top = window_start(g.down, p);
    int left = window_start(g.across, q);
    float highest = -INFINITY;
    for (pith_index h = pith_max(top, 0); h < pith_min(top + g.down.kernel, g.down.pixels); h++) {
        for (pith_index w = pith_max(left, 0); w < pith_min(left + g.across.kernel, g.across.pixels); w++) {
            float value = x[(h * g.across.pixels + w) * g.depth];
            highest = value > highest ? value : highest;
        }
    }
    return highest;
}

static void generate_y(portion part)
{
    pooling g = pooling_of(part.problem);
    pith_index per_image = whole(part.problem, "channels") / g.depth;
    for (pith_index plane = part.begin * per_image; plane < part.end * per_image; plane++) {
        const float *x =
            (const float *)input(part.problem, "x") + plane * g.down.pixels * g.across.pixels * g.depth;
        float *y = (float *)part.data + plane * g.down.windows * g.across.windows * g.depth;
        for (int p = 0; p < g.down.windows; p++)
            for (int q = 0; q < g.across.windows; q++)
                for (int c = 0; c < g.depth; c++)
                    *y++ = window_maximum(x + c, g, p, q);
    }
}

#define NCHW .shape = {"batch", "channels", "height", "width"}
#define NHWC .shape = {"batch", "height", "width", "channels"}
#define NCPQ .shape = {"batch", "channels", "pooled height", "pooled width"}
#define NPQC .shape = {"batch", "pooled height", "pooled width", "channels"}
#define GRADIENT .uniform = {REAL, -1, 1}, .valid = {REAL, -1e34, 1e34}

static const array_spec arrays[] = {
    {"dy", INPUT, PITH_F32, NCPQ, .variants = "avg_nchw max_nchw", GRADIENT},
    {"dy", INPUT, PITH_F32, NPQC, .variants = "avg_nhwc max_nhwc", GRADIENT},
    {"x", INPUT, PITH_F32, NCHW, .variants = "max_nchw", .generate = generate_x},
    {"x", INPUT, PITH_F32, NHWC, .variants = "max_nhwc", .generate = generate_x},
    {"y", INPUT, PITH_F32, NCPQ, .variants = "max_nchw", .generate = generate_y},
    {"y", INPUT, PITH_F32, NPQC, .variants = "max_nhwc", .generate = generate_y},
    {"dx", OUTPUT, PITH_F32, NCHW, .variants = "avg_nchw max_nchw"},
    {"dx", OUTPUT, PITH_F32, NHWC, .variants = "avg_nhwc max_nhwc"},
    {0},
};

static bool within_limit(const problem *p)
{
    pooling g = pooling_of(p);
    return g.down.pad < g.down.kernel && g.across.pad < g.across.kernel && g.down.windows > 0 &&
           g.across.windows > 0 && (pith_index)g.depth * (g.across.pixels + g.across.pad) <= 1 << 30;
}

static cost cost_of(const problem *p)
{
    pooling g = pooling_of(p);
    double planes = real(p, "batch") * real(p, "channels");
    double windows = planes * g.down.windows * g.across.windows;
    return (cost){.bytes = (takes_maximum(p) ? 8 : 4) * (planes * g.down.pixels * g.across.pixels + windows),
                  .operations = 2 * windows * g.down.kernel * g.across.kernel};
}

static pith_status run(trial *t)
{
    pooling g = pooling_of(t->problem);
    pith_index planes = whole(t->problem, "batch") * whole(t->problem, "channels") / g.depth;
    const pith_policy pixels =
        pith_range_3d(0, planes, 0, g.down.pixels, 0, (pith_index)g.across.pixels * g.depth);
    if (suits(t, PLAIN_KERNELS))
        return takes_maximum(t->problem)
                   ? pool_maximum_pixels(t->queue, pixels, g, view_of(t, "x"), view_of(t, "y"),
                                         view_of(t, "dy"), view_of(t, "dx"))
                   : pool_average_pixels(t->queue, pixels, g, view_of(t, "dy"), view_of(t, "dx"));

    const int tall = band_rows(g.down) * (suits(t, GPU_SIZES) ? 2 : 16);
    pith_index tiles =
        divide_up(g.down.pixels, tall) * divide_up((pith_index)g.across.pixels * g.depth, TILE);
    pith_policy league = pith_resident(pith_league(planes * tiles, TILE), HALF_FULL);
    const axis h = g.down;
    const axis w = g.across;
    if (takes_maximum(t->problem))
        return pool_maximum(t->queue, league, h.pixels, h.kernel, h.stride, h.pad, w.pixels, w.kernel,
                            w.stride, w.pad, g.depth, tall, view_of(t, "x"), view_of(t, "y"),
                            view_of(t, "dy"), view_of(t, "dx"));
    return pool_average(t->queue, league, h.pixels, h.kernel, h.stride, h.pad, w.pixels, w.kernel, w.stride,
                        w.pad, g.depth, tall, g.exclusive, view_of(t, "dy"), view_of(t, "dx"));
}

const workload pool_workload = {
    .name = "pool",
    .summary = "the gradient of average or max pooling",
    .pattern = "league of gathers over overlapping windows",
    .bound = MEMORY_BOUND,
    .parameters = parameters,
    .formulas = formulas,
    .arrays = arrays,
    .limit = "pad_h < kernel_h <= height + 2 * pad_h and pad_w < kernel_w <= width + 2 * pad_w, with at most "
             "2^30 elements in a padded row",
    .within_limit = within_limit,
    .cost = cost_of,
    .run = run,
    .check = pool_check,
};
