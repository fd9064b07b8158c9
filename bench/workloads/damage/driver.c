#include "kernels.h"
#include "workloads/catalog.h"

static const parameter parameters[] = {
    {"n", "total number of bond slots", {WHOLE, 1, INT32_MAX}, .presets = {10007, 25000000, 50000000}},
    {"slots", "bond slots per node", {WHOLE, 1, 1024}, .presets = {101, 256, 256}},
    {"variant", "the library's team sum, or pairwise sums in scratch", .choices = {"reduce", "tree"}},
    {0},
};

static pith_index nodes(const problem *p)
{
    return divide_up(whole(p, "n"), whole(p, "slots"));
}

static const formula formulas[] = {{"ceil(n / slots)", .value = nodes}, {0}};

static void generate_bonds(portion part)
{
    pith_index m = nodes(part.problem);
    int32_t *bonds = part.data;
    for (pith_index j = part.begin; j < part.end; j++)
        bonds[j] = (int32_t)pith_max(random_whole(part.random, j, -m, m - 1), (int64_t)BROKEN);
}

static void generate_family(portion part)
{
    pith_index n = whole(part.problem, "n");
    pith_index slots = whole(part.problem, "slots");
    const int32_t *bonds = input(part.problem, "bonds");
    int32_t *family = part.data;
    for (pith_index k = part.begin; k < part.end; k++) {
        int32_t count = 0;
        for (pith_index j = k * slots; j < pith_min((k + 1) * slots, n); j++)
            count += bonds[j] != BROKEN;
        family[k] = count + 1 + (int32_t)random_real(part.random, k, 0, count);
    }
}

static const array_spec arrays[] = {
    {"bonds", INPUT, PITH_I32, .shape = {"n"}, .generate = generate_bonds},
    {"family", INPUT, PITH_I32, .shape = {"ceil(n / slots)"}, .generate = generate_family,
     .valid = {WHOLE, 1, INT32_MAX}},
    {"intact", OUTPUT, PITH_I32, .shape = {"ceil(n / slots)"}},
    {"damage", OUTPUT, PITH_F64, .shape = {"ceil(n / slots)"}},
    {0},
};

static cost cost_of(const problem *p)
{
    double m = (double)nodes(p);
    return (cost){.bytes = 4 * real(p, "n") + 16 * m, .operations = 2 * real(p, "n") + 2 * m};
}

static pith_status run(trial *t)
{
    pith_policy warps = pith_league(nodes(t->problem), 32);
    pith_index n = whole(t->problem, "n");
    int slots = (int)whole(t->problem, "slots");
    pith_view *bonds = view_of(t, "bonds");
    pith_view *family = view_of(t, "family");
    pith_view *intact = view_of(t, "intact");
    pith_view *damage = view_of(t, "damage");
    if (is_variant(t->problem, "tree"))
        return damage_tree(t->queue, warps, slots, n, bonds, family, intact, damage, slots);
    return damage_reduce(t->queue, warps, slots, n, bonds, family, intact, damage);
}

const workload damage_workload = {
    .name = "damage",
    .summary = "the share of broken bonds at each node",
    .pattern = "league with a nested sum",
    .bound = MEMORY_BOUND,
    .parameters = parameters,
    .formulas = formulas,
    .arrays = arrays,
    .cost = cost_of,
    .run = run,
    .check = damage_check,
};
