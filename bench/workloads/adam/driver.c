#include "kernels.h"
#include "workloads/catalog.h"

static const parameter parameters[] = {
    {"n", "number of weights", {WHOLE, 1, 0x1p30}, .presets = {1009, 32768, 4194304}},
    {"steps", "time steps in one repetition", {WHOLE, 1, 10000}, .presets = {23, 200, 200}},
    {"lr", "step size", {REAL_ABOVE, 0, 0.1}, .presets = {0.001, 0.001, 0.001}},
    {"beta1", "retention of the first moment", {REAL, 0, 0.999}, .presets = {0.9, 0.9, 0.9}},
    {"beta2", "retention of the second moment", {REAL, 0, 0.999}, .presets = {0.999, 0.999, 0.999}},
    {"eps", "guard of the denominator", {REAL, 1e-20, 1}, .presets = {1e-8, 1e-8, 1e-8}},
    {"decay", "weight decay", {REAL, 0, 1}, .presets = {0.5, 0.5, 0.5}},
    {"grad_scale", "divisor of the stored gradient", {REAL, 1, 65536}, .presets = {256, 256, 256}},
    {"variant", "where eps is, in or outside the square root", .choices = {"inside", "outside"}},
    {0},
};

/* Every eighth element starts from rest with a small gradient, which is where eps shows. */
static void generate_moment(portion part)
{
    float *moment = part.data;
    for (pith_index i = part.begin; i < part.end; i++)
        moment[i] = i % 8 ? random_float(part.random, i, 0, 1) : 0;
}

static void generate_gradient(portion part)
{
    float *g = part.data;
    for (pith_index i = part.begin; i < part.end; i++)
        g[i] = random_float(part.random, i, 0, i % 8 ? 1 : 0.05F);
}

static const array_spec arrays[] = {
    {"p", IN_OUT, PITH_F32, .shape = {"n"}, .uniform = {REAL, 0, 1}},
    {"m", IN_OUT, PITH_F32, .shape = {"n"}, .generate = generate_moment},
    {"v", IN_OUT, PITH_F32, .shape = {"n"}, .generate = generate_moment, .valid = {REAL, 0, INFINITY}},
    {"g", INPUT, PITH_F32, .shape = {"n"}, .generate = generate_gradient},
    {"corrections", WORK, PITH_F32, .shape = {"steps", "2"}},
    {0},
};

static cost cost_of(const problem *p)
{
    return (cost){.bytes = 28 * real(p, "n"), .operations = 13 * real(p, "n") * real(p, "steps")};
}

static adam_settings settings_of(const problem *p)
{
    return (adam_settings){
        .lr = (float)real(p, "lr"),
        .beta1 = (float)real(p, "beta1"),
        .beta2 = (float)real(p, "beta2"),
        .eps = (float)real(p, "eps"),
        .decay = (float)real(p, "decay"),
        .grad_scale = (float)real(p, "grad_scale"),
        .steps = (int32_t)whole(p, "steps"),
    };
}

static pith_status prepare(trial *t)
{
    adam_settings s = settings_of(t->problem);
    return adam_tabulate(t->queue, pith_range(0, s.steps), s,
                         packed_view_of(t, "corrections", PITH_TYPE(corrections)));
}

static pith_status run(trial *t)
{
    const problem *p = t->problem;
    return adam_steps(t->queue, pith_range(0, whole(p, "n")), is_variant(p, "inside"), settings_of(p),
                      packed_view_of(t, "corrections", PITH_TYPE(corrections)), view_of(t, "p"),
                      view_of(t, "m"), view_of(t, "v"), view_of(t, "g"));
}

const workload adam_workload = {
    .name = "adam",
    .summary = "steps of the Adam optimiser",
    .pattern = "a serial recurrence per element",
    .bound = COMPUTE_BOUND,
    .parameters = parameters,
    .arrays = arrays,
    .cost = cost_of,
    .prepare = prepare,
    .run = run,
    .check = adam_check,
};
