#include "kernels.h"
#include "workloads/catalog.h"

#include <inttypes.h>
#include <string.h>

static const parameter parameters[] = {
    {"n_particles", "size of the swarm", {WHOLE, 1, 4194304}, .presets = {101, 16384, 1048576}},
    {"dims", "dimensions of the search space", {WHOLE, 2, 64}, .presets = {30, 30, 30}},
    {"iterations", "iterations in one repetition", {WHOLE, 1, 10000}, .presets = {9, 10, 20}},
    {"variant", "what attracts the swarm, its best point or a sum of good ones", .choices = {"best", "sum"}},
    {"sum_below",
     "fitness under which a particle joins the sum",
     {REAL, 0, 1000},
     .presets = {130, 130, 130}},
    {0},
};

static void copy_positions(portion part, pith_index row_length)
{
    const float *position = input(part.problem, "position");
    memcpy((float *)part.data + part.begin * row_length, position + part.begin * row_length,
           (size_t)((part.end - part.begin) * row_length) * sizeof(float));
}

static void generate_personal_best(portion part)
{
    copy_positions(part, whole(part.problem, "dims"));
}

static void generate_global_best(portion part)
{
    copy_positions(part, 1);
}

_Static_assert(FLOCK == 32 && FEED_COPIES == 32, "the work arrays' shapes spell these out");

static const array_spec arrays[] = {
    {"position", IN_OUT, PITH_F32, .shape = {"n_particles", "dims"}, .uniform = {REAL, -5.12, 5.12},
     .valid = {REAL, -1e9, 1e9}},
    {"velocity", IN_OUT, PITH_F32, .shape = {"n_particles", "dims"}, .uniform = {WHOLE, 0, 0},
     .valid = {REAL, -1e9, 1e9}},
    {"personal_best", IN_OUT, PITH_F32, .shape = {"n_particles", "dims"}, .generate = generate_personal_best},
    {"global_best", IN_OUT, PITH_F32, .shape = {"dims"}, .generate = generate_global_best,
     .valid = {REAL, -1e9, 1e9}},
    {"r_personal", INPUT, PITH_F32, .shape = {"iterations"}, .uniform = {REAL, 0, 1}, .valid = {REAL, 0, 1}},
    {"r_global", INPUT, PITH_F32, .shape = {"iterations"}, .uniform = {REAL, 0, 1}, .valid = {REAL, 0, 1}},
    {"best_fitness", OUTPUT, PITH_F32, .shape = {"n_particles"}},
    {"trace", OUTPUT, PITH_U8, .shape = {"iterations", "n_particles"}},
    {"attractor", WORK, PITH_F32, .shape = {"32", "dims"}},
    {"feed", WORK, PITH_F32, .shape = {"32", "dims"}},
    {"leader", WORK, PITH_U64, .shape = {"1"}},
    {0},
};

/* Further out, the rounding of a coordinate changes the fitness by more than the check allows. This also
 * covers personal bests that were copied from given positions. */
static outcome validate(const problem *p)
{
    const pith_index dims = whole(p, "dims");
    const pith_index count = whole(p, "n_particles") * dims;
    const float *best = input(p, "personal_best");
    for (pith_index i = 0; i < count; i++)
        if (fabsf(best[i]) > 1000)
            return REFUSAL("personal_best[%" PRId64 ", %" PRId64
                           "] is %.9g, but must be a number from -1000 to 1000",
                           i / dims, i % dims, best[i]);
    return DONE;
}

static cost cost_of(const problem *p)
{
    double n = real(p, "n_particles");
    double dims = real(p, "dims");
    double iterations = real(p, "iterations");
    return (cost){.bytes = iterations * n * (20 * dims + 1) + 4 * n,
                  .operations = n * dims * (19 * iterations + 11)};
}

static pith_status run(trial *t)
{
    const problem *p = t->problem;
    const bool summing = is_variant(p, "sum");
    const pith_index iterations = whole(p, "iterations");
    const swarm s = {whole(p, "n_particles"), (int32_t)whole(p, "dims"), (float)real(p, "sum_below")};
    const pith_policy flocks = pith_league(divide_up(s.particles, FLOCK), 128);
    const pith_index row = (pith_index)FLOCK * s.dims;
    pith_view *personal_best = view_of(t, "personal_best");
    pith_view *global_best = view_of(t, "global_best");
    pith_view *best_fitness = view_of(t, "best_fitness");
    pith_view *trace = view_of(t, "trace");
    pith_view *attractor = view_of(t, "attractor");
    pith_view *leader = view_of(t, "leader");
    pith_view *feed = view_of(t, "feed");

    PITH_TRY(pso_start(t->queue, flocks, s, personal_best, global_best, best_fitness, attractor, leader, feed,
                       row, row));
    for (pith_index k = 0; k < iterations; k++) {
        PITH_TRY(pso_move(t->queue, flocks, summing, s.dims, s, k, view_of(t, "r_personal"),
                          view_of(t, "r_global"), attractor, view_of(t, "position"), view_of(t, "velocity"),
                          personal_best, best_fitness, trace, leader, feed, row, row, FLOCK));
        if (summing)
            PITH_TRY(pso_follow_sum(t->queue, pith_range(0, s.dims), s.dims, feed, global_best, attractor));
        else
            PITH_TRY(pso_follow_leader(t->queue, pith_league(1, 64), s, k, leader, personal_best, global_best,
                                       attractor, trace));
    }
    return PITH_OK;
}

const workload pso_workload = {
    .name = "pso",
    .summary = "particle swarm search for the minimum of a Levy function",
    .pattern = "iterated league with scratch and a scattered sum",
    .bound = COMPUTE_BOUND,
    .parameters = parameters,
    .arrays = arrays,
    .validate = validate,
    .cost = cost_of,
    .run = run,
    .check = pso_check,
};
