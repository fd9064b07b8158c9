#include "kernels.h"
#include "workloads/catalog.h"

static const parameter parameters[] = {
    {"neurons", "number of neurons", {WHOLE, 1, INT32_MAX}, .presets = {10007, 2000000, 64000000}},
    {"dt", "time step in seconds", {REAL, 1e-5, 1e-4}, .presets = {1e-4, 1e-4, 1e-4}},
    {"t", "present time in seconds", {REAL, 0, 0.1}, .presets = {0.01, 0.01, 0.01}},
    {"tau_e", "decay time of the excitatory conductance", {REAL, 1e-4, 1}, .presets = {5e-4, 5e-4, 5e-4}},
    {0},
};

static void generate_last_spike(portion part)
{
    double now = real(part.problem, "t");
    double dt = real(part.problem, "dt");
    float *last_spike = part.data;
    for (pith_index i = part.begin; i < part.end; i++)
        last_spike[i] = (float)(now - (double)random_whole(part.random, i, 0, 199) * dt);
}

static const array_spec arrays[] = {
    {"v", IN_OUT, PITH_F32, .shape = {"neurons"}, .uniform = {REAL, -0.085, 0.045}, .valid = {REAL, -1, 1}},
    {"m", IN_OUT, PITH_F32, .shape = {"neurons"}, .uniform = {REAL, 0, 1}, .valid = {REAL, 0, 1}},
    {"h", IN_OUT, PITH_F32, .shape = {"neurons"}, .uniform = {REAL, 0, 1}, .valid = {REAL, 0, 1}},
    {"n", IN_OUT, PITH_F32, .shape = {"neurons"}, .uniform = {REAL, 0, 1}, .valid = {REAL, 0, 1}},
    {"ge", IN_OUT, PITH_F32, .shape = {"neurons"}, .uniform = {REAL, 0, 1e-7}, .valid = {REAL, 0, 1}},
    {"gi", IN_OUT, PITH_F32, .shape = {"neurons"}, .uniform = {REAL, 0, 5e-7}, .valid = {REAL, 0, 1}},
    {"last_spike", INPUT, PITH_F32, .shape = {"neurons"}, .generate = generate_last_spike},
    {"not_refractory", OUTPUT, PITH_U8, .shape = {"neurons"}},
    {0},
};

/* With room for the rounding of two decimal numbers. */
static bool within_limit(const problem *p)
{
    return real(p, "t") <= 1000 * real(p, "dt") * (1 + 1e-12);
}

static cost cost_of(const problem *p)
{
    return (cost){.bytes = 53 * real(p, "neurons"), .operations = 90 * real(p, "neurons")};
}

static pith_status run(trial *t)
{
    const problem *p = t->problem;
    double dt = real(p, "dt");
    time_step step = {
        .dt = (float)dt,
        .now = (float)real(p, "t"),
        .steps_per_second = (float)(1 / dt),
        .refractory_steps = (float)floor(0.003 / dt + 0.001),
        .excitatory_decay = (float)exp(-dt / real(p, "tau_e")),
        .inhibitory_decay = (float)exp(-dt / 0.01),
    };
    return cobahh_step(t->queue, pith_range(0, whole(p, "neurons")), step, view_of(t, "v"), view_of(t, "m"),
                       view_of(t, "h"), view_of(t, "n"), view_of(t, "ge"), view_of(t, "gi"),
                       view_of(t, "last_spike"), view_of(t, "not_refractory"));
}

const workload cobahh_workload = {
    .name = "cobahh",
    .summary = "one time step of Hodgkin-Huxley neurons",
    .pattern = "range of exponentials over many arrays",
    .bound = COMPUTE_BOUND,
    .parameters = parameters,
    .arrays = arrays,
    .limit = "t <= 1000 * dt",
    .within_limit = within_limit,
    .cost = cost_of,
    .run = run,
    .check = cobahh_check,
};
