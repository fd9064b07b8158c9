#include "harness/elements.h"
#include "kernels.h"
#include "workloads/catalog.h"

static const parameter parameters[] = {
    {"n_a", "points in the first set", {WHOLE, 1, 1048576}, .presets = {301, 6000, 16384}},
    {"n_b", "points in the second set", {WHOLE, 1, 1048576}, .presets = {203, 5000, 16384}},
    {"variant", "precision of the arrays and of each term", .choices = {"f32", "f64"}},
    {0},
};

/* clang-format off */
#define ARRAYS(type, variant)                                                                       \
    {"a", INPUT, type, .shape = {"2", "n_a"}, .variants = (variant), .uniform = {REAL, 0, 4},       \
     .valid = {REAL, -1e15, 1e15}},                                                                 \
    {"b", INPUT, type, .shape = {"2", "n_b"}, .variants = (variant), .uniform = {REAL, 0, 4},       \
     .valid = {REAL, -1e15, 1e15}},                                                                 \
    {"scale_a", INPUT, type, .shape = {"n_a"}, .variants = (variant), .uniform = {REAL, 0.25, 1},   \
     .valid = {REAL, 1e-30, 1e30}},                                                                 \
    {"scale_b", INPUT, type, .shape = {"n_b"}, .variants = (variant), .uniform = {REAL, 0.5, 2},    \
     .valid = {REAL, 1e-30, 1e30}},                                                                 \
    {"cost", OUTPUT, type, .shape = {"1"}, .variants = (variant), .on_host = true}
/* clang-format on */

static const array_spec arrays[] = {ARRAYS(PITH_F32, "f32"), ARRAYS(PITH_F64, "f64"), {0}};

static cost cost_of(const problem *p)
{
    double n_a = real(p, "n_a");
    double n_b = real(p, "n_b");
    return (cost){.bytes = (3 * n_a + 3 * n_b + 1) * (is_variant(p, "f32") ? 4 : 8),
                  .operations = 9 * n_a * n_b};
}

static pith_status run(trial *t)
{
    const bool single = is_variant(t->problem, "f32");
    const pith_index n_a = whole(t->problem, "n_a");
    const pith_index n_b = whole(t->problem, "n_b");
    const pith_policy blocks = pith_range_2d(0, divide_up(n_b, BLOCK_POINTS), 0, n_a);
    double total = NAN;
    PITH_TRY((single ? expdist_blocks_f32
                     : expdist_blocks_f64)(t->queue, blocks, &total, n_a, n_b, view_of(t, "a"),
                                           view_of(t, "b"), view_of(t, "scale_a"), view_of(t, "scale_b")));
    set_number_at(single ? PITH_F32 : PITH_F64, host_output(t, "cost"), 0, total);
    return PITH_OK;
}

const workload expdist_workload = {
    .name = "expdist",
    .summary = "the Gaussian overlap of two planar point sets",
    .pattern = "sum over all pairs, in blocks",
    .bound = COMPUTE_BOUND,
    .parameters = parameters,
    .arrays = arrays,
    .cost = cost_of,
    .run = run,
    .check = expdist_check,
};
