#include "kernels.h"
#include "workloads/catalog.h"

#include <string.h>

static const parameter parameters[] = {
    {"width", "columns", {WHOLE, 1, 16384}, .presets = {61, 240, 3840}},
    {"height", "rows", {WHOLE, 1, 16384}, .presets = {37, 160, 2160}},
    {"subsamples", "a pixel has this many camera rays, squared", {WHOLE, 1, 4}, .presets = {2, 2, 2}},
    {"ao_samples", "a hit casts this many occlusion rays, squared", {WHOLE, 1, 16}, .presets = {8, 8, 8}},
    {0},
};

static void generate_spheres(portion part)
{
    static const float spheres[3][4] = {{-2, 0, -3.5F, 0.5F}, {-0.5F, 0, -3, 0.5F}, {1, 0, -2.2F, 0.5F}};
    for (pith_index k = part.begin; k < part.end; k++)
        memcpy((float *)part.data + 4 * k, spheres[k], sizeof spheres[k]);
}

static void generate_plane(portion part)
{
    static const float plane[2][3] = {{0, -0.5F, 0}, {0, 1, 0}};
    for (pith_index k = part.begin; k < part.end; k++)
        memcpy((float *)part.data + 3 * k, plane[k], sizeof plane[k]);
}

/* Farther out, single precision cannot hold the step of 0.0001 that lifts a ray off its surface. */
static const array_spec arrays[] = {
    {"spheres", INPUT, PITH_F32, .shape = {"3", "4"}, .generate = generate_spheres,
     .valid = {REAL, -100, 100}},
    {"plane", INPUT, PITH_F32, .shape = {"2", "3"}, .generate = generate_plane, .valid = {REAL, -100, 100}},
    {"image", OUTPUT, PITH_U8, .shape = {"height", "width", "3"}},
    {0},
};

static outcome validate(const problem *p)
{
    vector normal = vector_at((const float *)input(p, "plane") + 3);
    float length = sqrtf(dot(normal, normal));
    if (fabsf(length - 1) > 1e-4F)
        return REFUSAL("plane[1] has length %g, but must be a unit normal", length);
    return require_values(p, "spheres", 3, (interval){REAL_OR_ZERO, 1e-6, 100});
}

static cost cost_of(const problem *p)
{
    double pixels = real(p, "width") * real(p, "height");
    return (cost){.bytes = 3 * pixels,
                  .operations = 60 * pixels * pow(real(p, "subsamples") * real(p, "ao_samples"), 2)};
}

static pith_status run(trial *t)
{
    int height = (int)whole(t->problem, "height");
    int width = (int)whole(t->problem, "width");
    int samples = (int)whole(t->problem, "ao_samples");
    return aobench_render(t->queue, pith_dynamic(pith_range_2d(0, height, 0, width), PITH_AUTO), height,
                          width, (int)whole(t->problem, "subsamples"), samples * samples,
                          view_of(t, "spheres"), view_of(t, "plane"), view_of(t, "image"));
}

static void paint(const problem *p, pith_index row, rgb *pixels)
{
    const rgb *image = output_elements(p, "image");
    memcpy(pixels, image + row * whole(p, "width"), (size_t)whole(p, "width") * sizeof *image);
}

const workload aobench_workload = {
    .name = "aobench",
    .summary = "ambient occlusion of three spheres on a plane",
    .pattern = "range of pixels with uneven work",
    .bound = COMPUTE_BOUND,
    .parameters = parameters,
    .arrays = arrays,
    .validate = validate,
    .cost = cost_of,
    .run = run,
    .check = aobench_check,
    .picture = {"width", "height", 1, paint},
};
