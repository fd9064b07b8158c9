#include "kernels.h"
#include "workloads/catalog.h"

static const parameter parameters[] = {
    {"n", "number of pairs tested", {WHOLE, 1, INT32_MAX}, .presets = {10007, 1000000, 10000000}},
    {"seed", "first state of the generator", {WHOLE, 1, INT32_MAX}, .presets = {1, 1, 1}},
    {"variant", "working precision", .choices = {"f32", "f64"}},
    {0},
};

static const array_spec arrays[] = {
    {"passed", OUTPUT, PITH_U8, .shape = {"n"}},
    {"witness", OUTPUT, PITH_F32, .shape = {"n"}, .variants = "f32"},
    {"witness", OUTPUT, PITH_F64, .shape = {"n"}, .variants = "f64"},
    {0},
};

static cost cost_of(const problem *p)
{
    double n = real(p, "n");
    return (cost){.bytes = (is_variant(p, "f32") ? 5 : 9) * n, .operations = (150 + 5 * log2(n)) * n};
}

static pith_status run(trial *t)
{
    pith_index n = whole(t->problem, "n");
    int bits = 64 - pith_clz64((uint64_t)n - 1);
    return (is_variant(t->problem, "f32") ? complex_identities_cf32 : complex_identities_cf64)(
        t->queue, pith_range(0, n), bits, (uint64_t)whole(t->problem, "seed"), view_of(t, "passed"),
        view_of(t, "witness"));
}

const workload complex_workload = {
    .name = "complex",
    .summary = "five identities of complex arithmetic",
    .pattern = "generic kernel of many small functions",
    .bound = COMPUTE_BOUND,
    .parameters = parameters,
    .arrays = arrays,
    .cost = cost_of,
    .run = run,
    .check = complex_check,
};
