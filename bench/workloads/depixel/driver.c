#include "kernels.h"
#include "workloads/catalog.h"

static const parameter parameters[] = {
    {"width", "columns", {WHOLE, 1, 0x1p30}, .presets = {75, 1600, 8192}},
    {"height", "rows", {WHOLE, 1, 0x1p30}, .presets = {53, 900, 6144}},
    {"amplitude", "upper bound of the generated colours", {REAL_ABOVE, 0, 1}, .presets = {0.12, 0.4, 0.4}},
    {0},
};

static pith_index bands(const problem *p)
{
    return divide_up(whole(p, "height"), ROWS);
}

static const formula formulas[] = {{.text = "bands", .value = bands}, {0}};

static void generate_image(portion part)
{
    pith_index row = 3 * whole(part.problem, "width");
    float amplitude = (float)real(part.problem, "amplitude");
    float *image = part.data;
    for (pith_index i = part.begin * row; i < part.end * row; i++)
        image[i] = random_float(part.random, i, 0, amplitude);
}

static const array_spec arrays[] = {
    {"image", INPUT, PITH_F32, .shape = {"height", "width", "3"}, .generate = generate_image,
     .valid = {REAL, -1, 2}},
    {"links", OUTPUT, PITH_U32, .shape = {"height", "width"}},
    {"cells", OUTPUT, PITH_U32, .shape = {"height", "width"}},
    {"crossings", WORK, PITH_U32, .shape = {"bands", "width"}},
    {0},
};

static bool within_limit(const problem *p)
{
    return whole(p, "width") * whole(p, "height") <= 1 << 30;
}

static cost cost_of(const problem *p)
{
    double pixels = real(p, "width") * real(p, "height");
    return (cost){.bytes = 20 * pixels, .operations = 90 * pixels};
}

static pith_status run(trial *t)
{
    int height = (int)whole(t->problem, "height");
    int width = (int)whole(t->problem, "width");
    pith_view *links = view_of(t, "links");
    pith_view *cells = view_of(t, "cells");
    pith_view *crossings = view_of(t, "crossings");
    const pith_index room = (pith_index)(ROWS + 2) * PITCH;
    PITH_TRY(depixel_link(t->queue, pith_league(bands(t->problem) * divide_up(width, COLUMNS), COLUMNS / 2),
                          height, width, view_of(t, "image"), links, cells, crossings, room, room, COLUMNS));
    return depixel_resolve(t->queue, pith_range_2d(0, bands(t->problem), 0, width), height, width, links,
                           crossings, cells);
}

static rgb shade(const float *pixel)
{
    return (rgb){(uint8_t)to_byte(pixel[0]), (uint8_t)to_byte(pixel[1]), (uint8_t)to_byte(pixel[2])};
}

/* Each pixel becomes four: itself, its links to the right and downwards, and the middle of its cell. */
static void paint(const problem *p, pith_index row, rgb *pixels)
{
    const uint32_t sides = TOP_SIDE | RIGHT_SIDE | BOTTOM_SIDE | LEFT_SIDE;
    const pith_index width = whole(p, "width");
    const float *image = (const float *)input(p, "image") + row / 2 * width * 3;
    const uint32_t *links = (const uint32_t *)output_elements(p, "links") + row / 2 * width;
    const uint32_t *cells = (const uint32_t *)output_elements(p, "cells") + row / 2 * width;
    for (pith_index c = 0; c < width; c++) {
        if (row % 2 == 0 || links[c] & 1 << DOWN)
            pixels[2 * c] = shade(image + 3 * c);
        if (row % 2 == 0 ? links[c] & 1 << RIGHT : cells[c] & FALLING || (cells[c] & sides) == sides)
            pixels[2 * c + 1] = shade(image + 3 * c);
        else if (row % 2 == 1 && cells[c] & RISING && c + 1 < width)
            pixels[2 * c + 1] = shade(image + 3 * (c + 1));
    }
}

const workload depixel_workload = {
    .name = "depixel",
    .summary = "the similarity graph of an image, without crossing diagonals",
    .pattern = "stencil in scratch, then rare walks",
    .bound = MEMORY_BOUND,
    .parameters = parameters,
    .formulas = formulas,
    .arrays = arrays,
    .limit = "width * height <= 2^30",
    .within_limit = within_limit,
    .cost = cost_of,
    .run = run,
    .check = depixel_check,
    .picture = {"width", "height", 2, paint},
};
