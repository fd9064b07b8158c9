#include "kernels.h"
#include "workloads/catalog.h"

static const parameter parameters[] = {
    {"n", "number of elements", {WHOLE, 1, 4096}, .presets = {101, 256, 256}},
    {"passes", "reversals in one repetition", {WHOLE, 1, INT32_MAX}, .presets = {37, 50001, 504951}},
    {0},
};

static void generate_data(portion part)
{
    int32_t *data = part.data;
    for (pith_index i = part.begin; i < part.end; i++)
        data[i] = (int32_t)i;
}

static const array_spec arrays[] = {
    {"data", IN_OUT, PITH_I32, .shape = {"n"}, .generate = generate_data},
    {0},
};

static cost cost_of(const problem *p)
{
    return (cost){.bytes = 8 * real(p, "n") * real(p, "passes"), .launches = real(p, "passes")};
}

static pith_status run(trial *t)
{
    int n = (int)whole(t->problem, "n");
    pith_policy one_team = pith_league(1, 256);
    pith_view *data = view_of(t, "data");
    for (pith_index left = whole(t->problem, "passes"); left > 0; left--)
        PITH_TRY(reverse_once(t->queue, one_team, n, data, n));
    return PITH_OK;
}

const workload reverse_workload = {
    .name = "reverse",
    .summary = "a short array reversed, one launch at a time",
    .pattern = "one team with scratch",
    .bound = LATENCY_BOUND,
    .parameters = parameters,
    .arrays = arrays,
    .cost = cost_of,
    .run = run,
    .check = reverse_check,
};
