#include "kernels.h"
#include "workloads/catalog.h"

static const parameter parameters[] = {
    {"n_pairs", "pairs of points", {WHOLE, 1, INT32_MAX}, .presets = {10007, 1048576, 12582912}},
    {"semi_major",
     "equatorial radius in metres",
     {REAL, 6.3e6, 6.4e6},
     .presets = {6378137, 6378137, 6378137}},
    {"inv_flattening",
     "1 / flattening",
     {REAL, 290, 310},
     .presets = {298.257223563, 298.257223563, 298.257223563}},
    {0},
};

static void place_on_sphere(random_stream random, pith_index i, float place[2])
{
    place[0] = (float)(asin(random_real(random, 2 * i, -1, 1)) * (180 / M_PI));
    place[1] = (float)random_real(random, 2 * i + 1, -180, 180);
}

/* Six runs of rows, each leading to the first point of its own first row. */
static void generate_points(portion part)
{
    pith_index n = whole(part.problem, "n_pairs");
    float(*points)[4] = part.data;
    for (pith_index i = part.begin; i < part.end; i++) {
        place_on_sphere(part.random, i, &points[i][0]);
        place_on_sphere(part.random, divide_up(6 * i / n * n, 6), &points[i][2]);
    }
}

static const array_spec arrays[] = {
    {"points", INPUT, PITH_F32, .shape = {"n_pairs", "4"}, .generate = generate_points,
     .valid = {REAL, -180, 180}},
    {"distance", OUTPUT, PITH_F32, .shape = {"n_pairs"}},
    {0},
};

static outcome validate(const problem *p)
{
    interval latitudes = {REAL, -90, 90};
    return require_values(p, "points", 0, latitudes) ? REFUSED : require_values(p, "points", 2, latitudes);
}

static cost cost_of(const problem *p)
{
    return (cost){.bytes = 20 * real(p, "n_pairs"), .operations = 200 * real(p, "n_pairs")};
}

static pith_status run(trial *t)
{
    pith_index n = whole(t->problem, "n_pairs");
    double f = 1 / real(t->problem, "inv_flattening");
    ellipsoid earth = {
        .flattening = (float)f,
        .semi_minor = (float)(real(t->problem, "semi_major") * (1 - f)),
        .second_eccentricity2 = (float)(f * (2 - f) / ((1 - f) * (1 - f))),
    };
    return geodesic_distances(t->queue, pith_range(0, n), earth,
                              packed_view_of(t, "points", PITH_TYPE(route)), view_of(t, "distance"));
}

const workload geodesic_workload = {
    .name = "geodesic",
    .summary = "distances on the Earth's ellipsoid by Vincenty's method",
    .pattern = "a short iteration of math functions per element",
    .bound = COMPUTE_BOUND,
    .parameters = parameters,
    .arrays = arrays,
    .validate = validate,
    .cost = cost_of,
    .run = run,
    .check = geodesic_check,
};
