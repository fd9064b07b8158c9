/* One near-tie decided the other way would change all that follows. So the reference replays the run, taking
 * each decision from the trace after testing it. */
#include "workloads/catalog.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_DIMS = 64, IMPROVED = 1, FED = 2 };

typedef struct replay {
    const problem *problem;
    findings *found;
    pith_index n, dims;
    bool summing;
    double threshold;
    double *x, *v, *p, *best_fitness;
    double g[MOST_DIMS];
    double reach; /* the largest magnitude met, which scales the tolerance */
    const array *trace;
    const uint8_t *decisions;
} replay;

static double fitness(const double *x, pith_index dims)
{
    double y[MOST_DIMS] = {0};
    for (pith_index j = 0; j < dims; j++)
        y[j] = 1 + (x[j] - 1) / 4;
    double f = pow(sin(3.1415 * y[0]), 2);
    for (pith_index j = 0; j + 1 < dims; j++)
        f += pow(y[j] - 1, 2) * (1 + 10 * pow(sin(3.1415 * y[j + 1]), 2));
    return f + pow(y[dims - 1] - 1, 2);
}

static bool are_close(double a, double b)
{
    return fabs(a - b) <= 1e-3 * (1 + fmin(a, b));
}

static bool may_be_decided(bool as_less, double a, double b)
{
    return as_less == (a < b) || are_close(a, b);
}

static double larger_magnitude(double reach, double value)
{
    return fabs(value) > reach ? fabs(value) : reach;
}

static void load(replay *r, const char *name, double *to, pith_index count)
{
    const float *from = input(r->problem, name);
    double reach = r->reach;
#pragma omp parallel for reduction(max : reach)
    for (pith_index i = 0; i < count; i++) {
        to[i] = from[i];
        reach = larger_magnitude(reach, to[i]);
    }
    r->reach = reach;
}

/* Tests and follows what the trace says of particle k at element i. */
static bool decide(const replay *r, pith_index k, pith_index i)
{
    const double f = fitness(&r->x[k * r->dims], r->dims);
    const bool improved = r->decisions[i] & IMPROVED;
    const bool fed = r->decisions[i] & FED;
    const bool may_feed = !r->summing || (improved ? may_be_decided(fed, f, r->threshold) : !fed);
    const bool valid =
        expect_that(r->found, r->trace, i, r->decisions[i] <= IMPROVED + FED, "must be at most 3") &&
        expect_that(r->found, r->trace, i, may_be_decided(improved, f, r->best_fitness[k]),
                    improved ? "the particle did not improve" : "the particle improved") &&
        expect_that(r->found, r->trace, i, may_feed,
                    fed ? "the particle may not feed g" : "the particle must feed g");
    if (improved) {
        memcpy(&r->p[k * r->dims], &r->x[k * r->dims], (size_t)r->dims * sizeof *r->p);
        r->best_fitness[k] = f;
    }
    return valid;
}

static bool move_particles(replay *r, pith_index t)
{
    const double r_personal = ((const float *)input(r->problem, "r_personal"))[t];
    const double r_global = ((const float *)input(r->problem, "r_global"))[t];
    double reach = r->reach;
    int wrong = 0;
#pragma omp parallel for reduction(max : reach) reduction(+ : wrong) if (r->n > 256)
    for (pith_index k = 0; k < r->n; k++) {
        for (pith_index j = 0; j < r->dims; j++) {
            const pith_index i = k * r->dims + j;
            r->v[i] =
                0.5 * r->v[i] + 1.5 * r_personal * (r->p[i] - r->x[i]) + 1.5 * r_global * (r->g[j] - r->x[i]);
            r->x[i] += r->v[i];
            reach = larger_magnitude(reach, r->x[i]);
        }
        wrong += !decide(r, k, t * r->n + k);
    }
    r->reach = reach;
    return wrong == 0;
}

static bool follow_leader(replay *r, pith_index t)
{
    pith_index least = 0;
    for (pith_index k = 1; k < r->n; k++)
        least = r->best_fitness[k] < r->best_fitness[least] ? k : least;
    int feeders = 0;
    for (pith_index k = 0; k < r->n; k++) {
        const pith_index i = t * r->n + k;
        if (!(r->decisions[i] & FED))
            continue;
        if (!expect_that(r->found, r->trace, i, are_close(r->best_fitness[k], r->best_fitness[least]),
                         "the particle is not the best") ||
            !expect_that(r->found, r->trace, i, ++feeders == 1, "another particle fed g"))
            return false;
        memcpy(r->g, &r->p[k * r->dims], (size_t)r->dims * sizeof *r->g);
    }
    return expect_that(r->found, r->trace, t * r->n + least, feeders == 1, "the best particle must feed g");
}

static void follow_sum(replay *r, pith_index t)
{
    for (pith_index k = 0; k < r->n; k++)
        for (pith_index j = 0; r->decisions[t * r->n + k] & FED && j < r->dims; j++)
            r->g[j] += r->x[k * r->dims + j];
    for (pith_index j = 0; j < r->dims; j++)
        r->reach = larger_magnitude(r->reach, r->g[j]);
}

static void compare(const replay *r, const char *name, const double *expected, pith_index count)
{
    const array *actual = output(r->problem, name);
#pragma omp parallel for
    for (pith_index i = 0; i < count; i++)
        expect_near(r->found, actual, i, expected[i], (r->summing ? 1e-3 : 1e-4) * r->reach);
}

static void compare_fitness(const replay *r)
{
    const array *best_fitness = output(r->problem, "best_fitness");
    const float *personal_best = output_elements(r->problem, "personal_best");
#pragma omp parallel for
    for (pith_index k = 0; k < r->n; k++) {
        double point[MOST_DIMS];
        for (pith_index j = 0; j < r->dims; j++)
            point[j] = personal_best[k * r->dims + j];
        const double f = fitness(point, r->dims);
        expect_near(r->found, best_fitness, k, f, 2e-5 * (1 + f));
        expect_near(r->found, best_fitness, k, r->best_fitness[k], 1e-3 * (1 + r->best_fitness[k]));
    }
}

static void replay_run(replay *r)
{
    const pith_index count = r->n * r->dims;
    load(r, "position", r->x, count);
    load(r, "velocity", r->v, count);
    load(r, "personal_best", r->p, count);
    load(r, "global_best", r->g, r->dims);
#pragma omp parallel for
    for (pith_index k = 0; k < r->n; k++)
        r->best_fitness[k] = fitness(&r->p[k * r->dims], r->dims);

    for (pith_index t = 0; t < whole(r->problem, "iterations"); t++) {
        if (!move_particles(r, t) || (!r->summing && !follow_leader(r, t)))
            return;
        if (r->summing)
            follow_sum(r, t);
    }
    compare(r, "position", r->x, count);
    compare(r, "velocity", r->v, count);
    compare(r, "personal_best", r->p, count);
    compare(r, "global_best", r->g, r->dims);
    compare_fitness(r);
}

void pso_check(const problem *p, findings *found)
{
    const pith_index n = whole(p, "n_particles");
    const pith_index dims = whole(p, "dims");
    double *memory = reference_memory(found, n * (3 * dims + 1), sizeof *memory);
    if (!memory)
        return;
    replay_run(&(replay){
        .problem = p,
        .found = found,
        .n = n,
        .dims = dims,
        .summing = is_variant(p, "sum"),
        .threshold = real(p, "sum_below"),
        .x = memory,
        .v = memory + n * dims,
        .p = memory + 2 * n * dims,
        .best_fitness = memory + 3 * n * dims,
        .reach = 1,
        .trace = output(p, "trace"),
        .decisions = output_elements(p, "trace"),
    });
    free(memory);
}
