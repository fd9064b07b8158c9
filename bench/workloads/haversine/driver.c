#include "kernels.h"
#include "workloads/catalog.h"

static const parameter parameters[] = {
    {"n", "number of pairs", {WHOLE, 1, 400000000}, .presets = {10007, 2097152, 12582912}},
    {0},
};

static place random_place(random_stream random, pith_index i)
{
    return (place){random_real(random, 2 * i, -60, 75), random_real(random, 2 * i + 1, -180, 180)};
}

static void generate_pairs(portion part)
{
    pith_index n = whole(part.problem, "n");
    random_stream destinations = random_named("destinations");
    place(*pairs)[2] = part.data;
    for (pith_index i = part.begin; i < part.end; i++) {
        pairs[i][0] = random_place(part.random, i);
        pairs[i][1] = random_place(destinations, 6 * i / n);
    }
}

static const array_spec arrays[] = {
    {"pairs", INPUT, PITH_F64, .shape = {"n", "4"}, .generate = generate_pairs, .valid = {REAL, -180, 180}},
    {"distance", OUTPUT, PITH_F64, .shape = {"n"}},
    {0},
};

static outcome validate(const problem *p)
{
    interval latitudes = {REAL, -90, 90};
    return require_values(p, "pairs", 0, latitudes) ? REFUSED : require_values(p, "pairs", 2, latitudes);
}

static cost cost_of(const problem *p)
{
    return (cost){.bytes = 40 * real(p, "n"), .operations = 20 * real(p, "n")};
}

static pith_status run(trial *t)
{
    return haversine_distances(t->queue, pith_range(0, whole(t->problem, "n")),
                               packed_view_of(t, "pairs", PITH_TYPE(route)), view_of(t, "distance"));
}

const workload haversine_workload = {
    .name = "haversine",
    .summary = "great-circle distances between pairs of places",
    .pattern = "range of f64 math functions",
    .bound = COMPUTE_BOUND,
    .parameters = parameters,
    .arrays = arrays,
    .validate = validate,
    .cost = cost_of,
    .run = run,
    .check = haversine_check,
};
