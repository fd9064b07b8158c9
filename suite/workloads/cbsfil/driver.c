#include "kernels.h"
#include "workloads/catalog.h"

static const parameter parameters[] = {
    {"width", "pixels per row", {WHOLE, 1, 65536}, .presets = {301, 4000, 8192}},
    {"height", "rows", {WHOLE, 1, 65536}, .presets = {203, 3000, 8192}},
    {0},
};

static const array_spec arrays[] = {
    {"image", IN_OUT, PITH_F32, .shape = {"height", "width"}, .uniform = {REAL, 0, 255},
     .valid = {REAL, -1e37, 1e37}},
    {"transposed", WORK, PITH_F32, .shape = {"width", "height"}},
    {0},
};

static cost cost_of(const problem *p)
{
    double pixels = real(p, "width") * real(p, "height");
    return (cost){.bytes = 8 * pixels, .operations = 10 * pixels};
}

static pith_status filter(trial *t, pith_view *from, pith_view *to)
{
    const pith_index *extent = pith_view_describe(from)->shape.extent;
    pith_policy tiles = pith_league(divide_up(extent[0], PIECE) * divide_up(extent[1], LINES), LINES);
    return cbsfil_columns_to_rows(t->queue, tiles, (int)extent[0], (int)extent[1], from, to,
                                  (pith_index)PIECE * PITCH);
}

static pith_status run(trial *t)
{
    pith_status status = filter(t, view_of(t, "image"), view_of(t, "transposed"));
    return status ? status : filter(t, view_of(t, "transposed"), view_of(t, "image"));
}

const workload cbsfil_workload = {
    .name = "cbsfil",
    .summary = "an image as cubic B-spline coefficients",
    .pattern = "recurrences in pieces, transposed through scratch",
    .bound = MEMORY_BOUND,
    .parameters = parameters,
    .arrays = arrays,
    .cost = cost_of,
    .run = run,
    .check = cbsfil_check,
};
