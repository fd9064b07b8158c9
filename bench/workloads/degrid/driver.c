#include "harness/elements.h"
#include "kernels.h"
#include "workloads/catalog.h"

enum { MOST_SUB_CELLS = 16 };

static const parameter parameters[] = {
    {"n_points", "sample points", {WHOLE, 1, INT32_MAX}, .presets = {301, 4096, 40000}},
    {"img_size", "side of the grid", {WHOLE, 1, 16384}, .presets = {203, 2048, 8192}},
    {"gcf_dim", "side of the convolution window", {WHOLE, 1, 512}, .presets = {19, 128, 256}},
    {"gcf_grid", "sub-cells along each axis of a cell", {WHOLE, 1, MOST_SUB_CELLS}, .presets = {8, 8, 8}},
    {"variant", "working precision", .choices = {"f64", "f32"}},
    {0},
};

typedef struct sampler {
    random_stream random;
    pith_type type;
    double side;
    int sub_cells;
} sampler;

/* Draws point i, and returns the number of its sub-cell in the order of (s_x, s_y). */
static int draw_point(const sampler *s, pith_index i, double point[2])
{
    int sub_cell = 0;
    for (int axis = 0; axis < 2; axis++) {
        point[axis] = s->type == PITH_F32 ? random_float(s->random, 2 * i + axis, 0, (float)s->side)
                                          : random_real(s->random, 2 * i + axis, 0, s->side);
        sub_cell = sub_cell * s->sub_cells + (int)(point[axis] * s->sub_cells) % s->sub_cells;
    }
    return sub_cell;
}

/* A counting sort, all of it done by the portion that holds the first row. */
static void generate_points(portion part)
{
    if (part.begin > 0 || part.end == 0)
        return;
    const problem *p = part.problem;
    const pith_index n = whole(p, "n_points");
    const sampler s = {part.random, is_variant(p, "f32") ? PITH_F32 : PITH_F64, real(p, "img_size"),
                       (int)whole(p, "gcf_grid")};
    pith_index next[MOST_SUB_CELLS * MOST_SUB_CELLS + 1] = {0};
    double point[2];
    for (pith_index i = 0; i < n; i++)
        next[draw_point(&s, i, point) + 1]++;
    for (int k = 1; k < s.sub_cells * s.sub_cells; k++)
        next[k] += next[k - 1];
    for (pith_index i = 0; i < n; i++) {
        pith_index row = next[draw_point(&s, i, point)]++;
        set_number_at(s.type, part.data, 2 * row, point[0]);
        set_number_at(s.type, part.data, 2 * row + 1, point[1]);
    }
}

/* clang-format off */
#define ARRAYS(type, variant)                                                                               \
    {"points", INPUT, type, .shape = {"n_points", "2"}, .variants = (variant), .generate = generate_points}, \
    {"img", INPUT, type, .shape = {"img_size", "img_size", "2"}, .variants = (variant),                     \
     .uniform = {REAL, -1, 1}, .valid = {REAL, -1e15, 1e15}},                                               \
    {"gcf", INPUT, type, .shape = {"gcf_grid", "gcf_grid", "gcf_dim", "gcf_dim", "2"},                      \
     .variants = (variant), .uniform = {REAL, -1, 1}, .valid = {REAL, -1e15, 1e15}},                        \
    {"vis", OUTPUT, type, .shape = {"n_points", "2"}, .variants = (variant)}
/* clang-format on */

static const array_spec arrays[] = {ARRAYS(PITH_F64, "f64"), ARRAYS(PITH_F32, "f32"), {0}};

static bool within_limit(const problem *p)
{
    return pith_popcount64((uint64_t)whole(p, "gcf_grid")) == 1;
}

static outcome validate(const problem *p)
{
    return require_values(p, "points", EVERY_COLUMN, (interval){REAL, 0, nextafter(real(p, "img_size"), 0)});
}

static cost cost_of(const problem *p)
{
    double n = real(p, "n_points");
    double window = pow(real(p, "gcf_dim"), 2);
    double elements =
        fmin(pow(real(p, "img_size"), 2), n * window) + fmin(pow(real(p, "gcf_grid"), 2), n) * window + 2 * n;
    return (cost){.bytes = (is_variant(p, "f32") ? 8 : 16) * elements, .operations = 8 * n * window};
}

static pith_status run(trial *t)
{
    const problem *p = t->problem;
    const bool single = is_variant(p, "f32");
    const pith_type type = single ? PITH_CF32 : PITH_CF64;
    const degrid_sides sides = {(int32_t)whole(p, "img_size"), (int32_t)whole(p, "gcf_dim"),
                                (int32_t)whole(p, "gcf_grid")};
    return (single ? degrid_points_cf32 : degrid_points_cf64)(
        t->queue, pith_league(whole(p, "n_points"), 256), sides, view_of(t, "points"),
        packed_view_of(t, "img", type), packed_view_of(t, "gcf", type), packed_view_of(t, "vis", type),
        sides.window);
}

const workload degrid_workload = {
    .name = "degrid",
    .summary = "visibilities interpolated from a complex grid",
    .pattern = "league with scratch and a complex sum",
    .bound = COMPUTE_BOUND,
    .parameters = parameters,
    .arrays = arrays,
    .limit = "gcf_grid to be 1, 2, 4, 8 or 16",
    .within_limit = within_limit,
    .validate = validate,
    .cost = cost_of,
    .run = run,
    .check = degrid_check,
};
