#include "harness/elements.h"
#include "kernels.h"
#include "workloads/catalog.h"

static const parameter parameters[] = {
    {"channels", "planes", {WHOLE, 1, INT32_MAX}, .presets = {11, 96, 512}},
    {"in_width", "source columns", {WHOLE, 1, 16384}, .presets = {101, 1280, 1920}},
    {"in_height", "source rows", {WHOLE, 1, 16384}, .presets = {67, 720, 1080}},
    {"out_width", "result columns", {WHOLE, 1, 16384}, .presets = {43, 600, 256}},
    {"out_height", "result rows", {WHOLE, 1, 16384}, .presets = {89, 400, 256}},
    {"variant", "method and pixel type",
     .choices = {"bilinear_u8", "bilinear_u16", "bilinear_u32", "nearest_u8", "nearest_u16", "nearest_u32"}},
    {0},
};

#define SOURCE .shape = {"channels", "in_height", "in_width"}
#define RESULT .shape = {"channels", "out_height", "out_width"}

static const array_spec arrays[] = {
    {"src", INPUT, PITH_U8, SOURCE, .variants = "nearest_u8 bilinear_u8", .uniform = {WHOLE, 0, UINT8_MAX}},
    {"src", INPUT, PITH_U16, SOURCE, .variants = "nearest_u16 bilinear_u16",
     .uniform = {WHOLE, 0, UINT16_MAX}},
    {"src", INPUT, PITH_U32, SOURCE, .variants = "nearest_u32 bilinear_u32",
     .uniform = {WHOLE, 0, UINT32_MAX}},
    {"dst", OUTPUT, PITH_U8, RESULT, .variants = "nearest_u8 bilinear_u8"},
    {"dst", OUTPUT, PITH_U16, RESULT, .variants = "nearest_u16 bilinear_u16"},
    {"dst", OUTPUT, PITH_U32, RESULT, .variants = "nearest_u32 bilinear_u32"},
    {"row", WORK, PITH_I32, .shape = {"out_height"}},
    {"row_share", WORK, PITH_F64, .shape = {"out_height"}},
    {"column", WORK, PITH_I32, .shape = {"out_width"}},
    {"column_share", WORK, PITH_F64, .shape = {"out_width"}},
    {0},
};

typedef struct method {
    const char *variant;
    pith_type type;
    int taps; /* source pixels along each axis */
} method;

static const method *method_of(const problem *p)
{
    static const method methods[] = {
        {"bilinear_u8", PITH_U8, 2}, {"bilinear_u16", PITH_U16, 2}, {"bilinear_u32", PITH_U32, 2},
        {"nearest_u8", PITH_U8, 1},  {"nearest_u16", PITH_U16, 1},  {"nearest_u32", PITH_U32, 1},
    };
    const method *m = methods;
    while (!is_variant(p, m->variant))
        m++;
    return m;
}

static cost cost_of(const problem *p)
{
    const method *m = method_of(p);
    double written = real(p, "channels") * real(p, "out_height") * real(p, "out_width");
    double read = real(p, "channels") * fmin(real(p, "in_height"), m->taps * real(p, "out_height")) *
                  fmin(real(p, "in_width"), m->taps * real(p, "out_width"));
    return (cost){.bytes = (double)pith_type_size(m->type) * (read + written),
                  .operations = m->taps == 2 ? 9 * written : 0};
}

/* Fills one axis's tables. */
static pith_status find_sources(trial *t, const char *source, const char *result, pith_view *pixel,
                                pith_view *share)
{
    const int from = (int)whole(t->problem, source);
    const int to = (int)whole(t->problem, result);
    if (method_of(t->problem)->taps == 1)
        return resize_find_nearest(t->queue, pith_range(0, to), from, to, pixel);
    return resize_find_between(t->queue, pith_range(0, to), from, to, pixel, share);
}

#define FOR_PIXELS(type, kernel) \
    ((type) == PITH_U8 ? kernel##_u8 : (type) == PITH_U16 ? kernel##_u16 : kernel##_u32)

static pith_status run(trial *t)
{
    const problem *p = t->problem;
    pith_view *row = view_of(t, "row");
    pith_view *row_share = view_of(t, "row_share");
    pith_view *column = view_of(t, "column");
    pith_view *column_share = view_of(t, "column_share");
    PITH_TRY(find_sources(t, "in_height", "out_height", row, row_share));
    PITH_TRY(find_sources(t, "in_width", "out_width", column, column_share));

    const method *m = method_of(p);
    const pith_policy pixels =
        pith_range_3d(0, whole(p, "channels"), 0, whole(p, "out_height"), 0, whole(p, "out_width"));
    pith_view *src = view_of(t, "src");
    pith_view *dst = view_of(t, "dst");
    if (m->taps == 1)
        return FOR_PIXELS(m->type, resize_nearest)(t->queue, pixels, row, column, src, dst);
    return FOR_PIXELS(m->type, resize_bilinear)(t->queue, pixels, row, row_share, column, column_share, src,
                                                dst);
}

static void paint(const problem *p, pith_index row, rgb *pixels)
{
    const pith_type type = method_of(p)->type;
    const pith_index width = whole(p, "out_width");
    const pith_index next_colour = whole(p, "channels") == 3 ? whole(p, "out_height") * width : 0;
    const pith_index shift = 8 * (pith_type_size(type) - 1);
    const void *dst = output_elements(p, "dst");
    for (pith_index x = 0; x < width; x++) {
        uint8_t top[3];
        for (int colour = 0; colour < 3; colour++)
            top[colour] = (uint8_t)(integer_at(type, dst, colour * next_colour + row * width + x) >> shift);
        pixels[x] = (rgb){top[0], top[1], top[2]};
    }
}

const workload resize_workload = {
    .name = "resize",
    .summary = "a stack of image planes at another size",
    .pattern = "range of gathers with shared positions",
    .bound = MEMORY_BOUND,
    .parameters = parameters,
    .arrays = arrays,
    .cost = cost_of,
    .run = run,
    .check = resize_check,
    .picture = {"out_width", "out_height", 1, paint},
};
