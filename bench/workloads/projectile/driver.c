#include "kernels.h"
#include "workloads/catalog.h"

static const parameter parameters[] = {
    {"n", "number of shots", {WHOLE, 1, 400000000}, .presets = {10007, 4000000, 10000000}},
    {0},
};

static void generate_launch(portion part)
{
    float(*shots)[COLUMNS] = part.data;
    for (pith_index i = part.begin; i < part.end; i++) {
        shots[i][ANGLE] = (float)random_whole(part.random, 2 * i, 10, 99);
        shots[i][SPEED] = (float)random_whole(part.random, 2 * i + 1, 10, 409);
        shots[i][RANGE] = shots[i][TIME] = shots[i][HEIGHT] = 1;
    }
}

static const array_spec arrays[] = {
    {"launch", INPUT, PITH_F32, .shape = {"n", "5"}, .generate = generate_launch, .valid.kind = ANY_BITS},
    {"flight", OUTPUT, PITH_F32, .shape = {"n", "5"}},
    {0},
};

/* The other columns are ignored, whatever they hold. */
static outcome validate(const problem *p)
{
    if (require_values(p, "launch", ANGLE, (interval){REAL, -180, 180}))
        return REFUSED;
    return require_values(p, "launch", SPEED, (interval){REAL_OR_ZERO, 1e-3, 1e6});
}

static cost cost_of(const problem *p)
{
    return (cost){.bytes = 40 * real(p, "n"), .operations = 12 * real(p, "n")};
}

static pith_status run(trial *t)
{
    return projectile_flights(t->queue, pith_range(0, whole(t->problem, "n")), view_of(t, "launch"),
                              view_of(t, "flight"));
}

const workload projectile_workload = {
    .name = "projectile",
    .summary = "range, time and height of shots in a vacuum",
    .pattern = "range over records",
    .bound = MEMORY_BOUND,
    .parameters = parameters,
    .arrays = arrays,
    .validate = validate,
    .cost = cost_of,
    .run = run,
    .check = projectile_check,
};
