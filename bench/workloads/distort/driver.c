#include "kernels.h"
#include "workloads/catalog.h"

#include <string.h>

static const parameter parameters[] = {
    {"width", "columns", {WHOLE, 4, 16384}, .presets = {67, 2048, 8192}},
    {"height", "rows", {WHOLE, 4, 16384}, .presets = {45, 2048, 8192}},
    {"k", "distortion per square pixel", {REAL, 0, 0.1}, .presets = {0.001, 0.00025, 0.000015625}},
    {0},
};

static const array_spec arrays[] = {
    {"src", INPUT, PITH_U8, .shape = {"height", "width", "3"}, .uniform = {WHOLE, 0, 255}},
    {"dst", OUTPUT, PITH_U8, .shape = {"height", "width", "3"}},
    {0},
};

static cost cost_of(const problem *p)
{
    double pixels = real(p, "width") * real(p, "height");
    return (cost){.bytes = 6 * pixels, .operations = 45 * pixels};
}

static double warped(double position, double centre, double k)
{
    double offset = position - centre;
    return position + k * (offset * offset * offset);
}

/* The part of a half axis that the warp pushes out of the image, bisected until it is within a pixel. */
static double margin(int centre, double k)
{
    double ends[2] = {0, centre - 1};
    while (warped(ends[0], centre, k) <= -1) {
        double middle = (ends[0] + ends[1]) / 2;
        ends[warped(middle, centre, k) >= 0] = middle;
    }
    return ends[0];
}

static framing frame(const problem *p, const char *side)
{
    int length = (int)whole(p, side);
    int centre = length / 2;
    double shift = margin(centre, real(p, "k"));
    double scale = (length - shift - margin(length - centre, real(p, "k"))) / length;
    return (framing){length, (float)centre, (float)(shift - centre), (float)scale};
}

static pith_status run(trial *t)
{
    framing down = frame(t->problem, "height");
    framing across = frame(t->problem, "width");
    return distort_pixels(t->queue, pith_range_2d(0, down.length, 0, across.length), across.length % 4 == 0,
                          down, across, (float)real(t->problem, "k"), view_of(t, "src"),
                          packed_view_of(t, "src", PITH_U32), view_of(t, "dst"));
}

static void paint(const problem *p, pith_index row, rgb *pixels)
{
    const rgb *dst = output_elements(p, "dst");
    memcpy(pixels, dst + row * whole(p, "width"), (size_t)whole(p, "width") * sizeof *dst);
}

const workload distort_workload = {
    .name = "distort",
    .summary = "barrel distortion of a colour image",
    .pattern = "range of pixels; gather at computed positions",
    .bound = COMPUTE_BOUND,
    .parameters = parameters,
    .arrays = arrays,
    .cost = cost_of,
    .run = run,
    .check = distort_check,
    .picture = {"width", "height", 1, paint},
};
