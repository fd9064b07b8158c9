#include "kernels.h"
#include "workloads/catalog.h"

static const parameter parameters[] = {
    {"pairs", "half the number of weights", {WHOLE, 1, 0x1p30 - 1}, .presets = {10007, 4000000, 256000000}},
    {"step", "number of this step, for the bias corrections", {WHOLE, 1, 0x1p53}, .presets = {1, 1, 1}},
    {"lr", "learning rate", {REAL_ABOVE, 0, 0.1}, .presets = {0.001, 0.001, 0.001}},
    {"beta1", "retention of the first moment", {REAL, 0, 0.99}, .presets = {0.9, 0.9, 0.9}},
    {"beta2", "retention of the second moment", {REAL, 0, 0.999}, .presets = {0.999, 0.999, 0.999}},
    {"eps", "guard of the denominator", {REAL, 1e-12, 1}, .presets = {1e-8, 1e-8, 1e-8}},
    {"weight_decay", "decay of the weights", {REAL, 0, 1}, .presets = {0.01, 0.01, 0.01}},
    {0},
};

static pith_index weights(const problem *p)
{
    return 2 * whole(p, "pairs");
}

static pith_index blocks(const problem *p)
{
    return divide_up(whole(p, "pairs"), BLOCK_PAIRS);
}

static const formula formulas[] = {
    {"2 * pairs", .value = weights, .determines = "pairs"},
    {"ceil(pairs / 64)", .value = blocks},
    {0},
};

static const array_spec arrays[] = {
    {"weight", IN_OUT, PITH_F32, .shape = {"2 * pairs"}, .uniform = {REAL, -1, 1},
     .valid = {REAL, -1e38, 1e38}},
    {"grad", INPUT, PITH_F32, .shape = {"2 * pairs"}, .uniform = {REAL, -1, 1}, .valid = {REAL, -1e18, 1e18}},
    {"m_code", IN_OUT, PITH_U8, .shape = {"pairs"}, .uniform = {WHOLE, 0, 255}},
    {"v_code", IN_OUT, PITH_U8, .shape = {"pairs"}, .uniform = {WHOLE, 0, 255}},
    {"m_scale", IN_OUT, PITH_F32, .shape = {"ceil(pairs / 64)"}, .uniform = {REAL, 0, 1},
     .valid = {REAL, 0, 1e18}},
    {"v_scale", IN_OUT, PITH_F32, .shape = {"ceil(pairs / 64)"}, .uniform = {REAL, 0, 1},
     .valid = {REAL, 0, 1e36}},
    {0},
};

static cost cost_of(const problem *p)
{
    return (cost){.bytes = 28 * real(p, "pairs") + 16 * (double)blocks(p),
                  .operations = 60 * real(p, "pairs")};
}

static adamw_settings settings_of(const problem *p)
{
    const double beta1 = real(p, "beta1");
    const double beta2 = real(p, "beta2");
    const double root = sqrt(1 - pow(beta2, real(p, "step")));
    return (adamw_settings){
        .beta1 = (float)beta1,
        .beta2 = (float)beta2,
        .to_mean = (float)(1 - beta1),
        .to_square = (float)(1 - beta2),
        .retained = (float)(1 - real(p, "lr") * real(p, "weight_decay")),
        .rate = (float)(real(p, "lr") * root / (1 - pow(beta1, real(p, "step")))),
        .eps = (float)(real(p, "eps") * root),
    };
}

static pith_status run(trial *t)
{
    const problem *p = t->problem;
    return adamw_step(t->queue, pith_league(blocks(p), 16), settings_of(p), whole(p, "pairs"),
                      packed_view_of(t, "weight", PITH_TYPE(float_pair)),
                      packed_view_of(t, "grad", PITH_TYPE(float_pair)), view_of(t, "m_code"),
                      view_of(t, "v_code"), view_of(t, "m_scale"), view_of(t, "v_scale"), BLOCK_PAIRS,
                      BLOCK_PAIRS);
}

const workload adamw_workload = {
    .name = "adamw",
    .summary = "one AdamW step, with both moments stored in 4 bits",
    .pattern = "league with two nested maxima",
    .bound = MEMORY_BOUND,
    .parameters = parameters,
    .formulas = formulas,
    .arrays = arrays,
    .cost = cost_of,
    .run = run,
    .check = adamw_check,
};
