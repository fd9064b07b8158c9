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
    {0},
};

typedef struct method {
    const char *variant;
    pith_type type;
    int taps; /* source pixels along each axis */
    pith_status (*launch)(pith_queue *, pith_policy, int, int, pith_index, axis, axis, pith_view *,
                          pith_view *);
} method;

static const method *method_of(const problem *p)
{
    static const method methods[] = {
        {"bilinear_u8", PITH_U8, 2, resize_bilinear_u8},    {"nearest_u8", PITH_U8, 1, resize_nearest_u8},
        {"bilinear_u16", PITH_U16, 2, resize_bilinear_u16}, {"nearest_u16", PITH_U16, 1, resize_nearest_u16},
        {"bilinear_u32", PITH_U32, 2, resize_bilinear_u32}, {"nearest_u32", PITH_U32, 1, resize_nearest_u32},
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

/* Resizes `stacks` times `planes` planes. */
static pith_status resize_stacks(trial *t, pith_index first_plane, pith_index stacks, int planes)
{
    const problem *p = t->problem;
    if (stacks * planes == 0)
        return PITH_OK;
    axis down = {(int)whole(p, "in_height"), (int)whole(p, "out_height")};
    axis across = {(int)whole(p, "in_width"), (int)whole(p, "out_width")};
    pith_policy league = pith_resident(pith_league(stacks * divide_up(down.to, ROWS), TILE), HALF_FULL);
    return method_of(p)->launch(t->queue, league, planes, across.from > 1, first_plane, down, across,
                                view_of(t, "src"), view_of(t, "dst"));
}

static pith_status run(trial *t)
{
    const pith_index channels = whole(t->problem, "channels");
    const int rest = (int)(channels % PLANES);
    PITH_TRY(resize_stacks(t, 0, channels / PLANES, PLANES));
    return resize_stacks(t, channels - rest, 1, rest);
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
    .pattern = "league of gathers with shared positions",
    .bound = MEMORY_BOUND,
    .parameters = parameters,
    .arrays = arrays,
    .cost = cost_of,
    .run = run,
    .check = resize_check,
    .picture = {"out_width", "out_height", 1, paint},
};
