#include "kernels.h"
#include "workloads/catalog.h"

static const parameter parameters[] = {
    {"a", "lower limit", {REAL, -50, 50}, .presets = {0, 0, 0}},
    {"b", "upper limit", {REAL, -50, 50}, .presets = {15, 15, 15}},
    {"pieces", "number of equal sub-intervals", {WHOLE, 1, 0x1p20}, .presets = {3, 128, 4096}},
    {"levels", "trapezoid rules per piece", {WHOLE, 1, 20}, .presets = {17, 17, 17}},
    {0},
};

static const array_spec arrays[] = {
    {"trapezoid", OUTPUT, PITH_F64, .shape = {"pieces", "levels"}},
    {"partial", OUTPUT, PITH_F64, .shape = {"pieces"}},
    {"integral", OUTPUT, PITH_F64, .shape = {"1"}},
    {0},
};

static bool within_limit(const problem *p)
{
    return real(p, "a") < real(p, "b");
}

static cost cost_of(const problem *p)
{
    double pieces = real(p, "pieces");
    double levels = real(p, "levels");
    return (cost){.bytes = 8 * (pieces * (levels + 1) + 1),
                  .operations = 6 * pieces * (exp2(levels - 1) + 1)};
}

/* Coarse levels leave most of a large team idle, so a team is large only if the pieces are few. */
static pith_status run(trial *t)
{
    const problem *p = t->problem;
    pith_index pieces = whole(p, "pieces");
    int levels = (int)whole(p, "levels");
    int members = pieces < 1024 ? 512 : 64;
    return romberg_pieces_into(t->queue, pith_league(pieces, members), view_of(t, "integral"), real(p, "a"),
                               (real(p, "b") - real(p, "a")) / (double)pieces, levels,
                               view_of(t, "trapezoid"), view_of(t, "partial"), levels);
}

const workload romberg_workload = {
    .name = "romberg",
    .summary = "the integral of exp(x) sin(x) by Romberg's method",
    .pattern = "league reduction with nested sums and scratch",
    .bound = COMPUTE_BOUND,
    .parameters = parameters,
    .arrays = arrays,
    .limit = "a < b",
    .within_limit = within_limit,
    .cost = cost_of,
    .run = run,
    .check = romberg_check,
};
