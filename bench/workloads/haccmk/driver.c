#include "kernels.h"
#include "workloads/catalog.h"

static const parameter parameters[] = {
    {"n_targets", "particles that are kicked", {WHOLE, 1, INT32_MAX}, .presets = {203, 4096, 131072}},
    {"n_sources", "particles that attract", {WHOLE, 1, INT32_MAX}, .presets = {1031, 15000, 131072}},
    {"cutoff2", "square of the force's range", {REAL, 0.01, 10}, .presets = {0.5, 0.5, 0.5}},
    {"softening2", "square of the softening length", {REAL, 0.001, 1}, .presets = {0.03, 0.03, 0.03}},
    {"kick", "factor from force to velocity", {REAL, 0.001, 10}, .presets = {0.23, 0.23, 0.23}},
    {0},
};

/* In a cube of this side, about one pair in eight is in range. */
static void generate_coordinate(portion part)
{
    float side = (float)(2.8 * sqrt(real(part.problem, "cutoff2")));
    float *coordinate = part.data;
    for (pith_index i = part.begin; i < part.end; i++)
        coordinate[i] = random_float(part.random, i, 0, side);
}

static const array_spec arrays[] = {
    {"x", INPUT, PITH_F32, .shape = {"n_sources"}, .generate = generate_coordinate,
     .valid = {REAL, -1e30, 1e30}},
    {"y", INPUT, PITH_F32, .shape = {"n_sources"}, .generate = generate_coordinate,
     .valid = {REAL, -1e30, 1e30}},
    {"z", INPUT, PITH_F32, .shape = {"n_sources"}, .generate = generate_coordinate,
     .valid = {REAL, -1e30, 1e30}},
    {"mass", INPUT, PITH_F32, .shape = {"n_sources"}, .uniform = {REAL, 0.5, 2}, .valid = {REAL, 0, 1e20}},
    {"vx", IN_OUT, PITH_F32, .shape = {"n_targets"}, .uniform = {REAL, -1, 1}, .valid = {REAL, -1e30, 1e30}},
    {"vy", IN_OUT, PITH_F32, .shape = {"n_targets"}, .uniform = {REAL, -1, 1}, .valid = {REAL, -1e30, 1e30}},
    {"vz", IN_OUT, PITH_F32, .shape = {"n_targets"}, .uniform = {REAL, -1, 1}, .valid = {REAL, -1e30, 1e30}},
    {"particles", WORK, PITH_F32, .shape = {"n_sources", "4"}},
    {0},
};

static bool within_limit(const problem *p)
{
    return whole(p, "n_targets") <= whole(p, "n_sources");
}

static cost cost_of(const problem *p)
{
    double kicked = real(p, "n_targets");
    double sources = real(p, "n_sources");
    return (cost){.bytes = 16 * sources + 24 * kicked, .operations = 30 * kicked * sources};
}

static pith_status run(trial *t)
{
    const problem *p = t->problem;
    int n_sources = (int)whole(p, "n_sources");
    force_law law = {(float)real(p, "cutoff2"), (float)real(p, "softening2"), (float)real(p, "kick")};
    pith_view *particles = packed_view_of(t, "particles", PITH_TYPE(particle));
    PITH_TRY(haccmk_pack(t->queue, pith_range(0, n_sources), view_of(t, "x"), view_of(t, "y"),
                         view_of(t, "z"), view_of(t, "mass"), particles));
    return haccmk_kick(t->queue, pith_range(0, whole(p, "n_targets")), law, n_sources, particles,
                       view_of(t, "vx"), view_of(t, "vy"), view_of(t, "vz"));
}

const workload haccmk_workload = {
    .name = "haccmk",
    .summary = "the short-range gravitational kick of the HACC code",
    .pattern = "all pairs, with a serial sum for each target",
    .bound = COMPUTE_BOUND,
    .parameters = parameters,
    .arrays = arrays,
    .limit = "n_targets <= n_sources",
    .within_limit = within_limit,
    .cost = cost_of,
    .run = run,
    .check = haccmk_check,
};
