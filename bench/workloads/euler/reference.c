/* The same scheme without ghost cells or stored slopes and fluxes; the totals that the walls conserve; and
 * the exact solution of Sod's tube. */
#include "workloads/catalog.h"

#include <stdlib.h>

#define RATIO 1.4

typedef double values[4]; /* the density, two of motion, and one of energy */

typedef struct box {
    pith_index size[2]; /* along x and y */
    values *cells;
} box;

static void read_primitives(const box *b, const pith_index at[2], int axis, pith_index offset, values w)
{
    pith_index to[2] = {at[0], at[1]};
    const pith_index along = at[axis] + offset, n = b->size[axis];
    to[axis] = along < 0 ? -1 - along : along >= n ? 2 * n - 1 - along : along;
    const double *u = b->cells[to[1] * b->size[0] + to[0]];
    w[0] = u[0];
    w[1] = u[1] / u[0];
    w[2] = u[2] / u[0];
    w[3] = (RATIO - 1) * (u[3] - (u[1] * u[1] + u[2] * u[2]) / (2 * u[0]));
    w[1 + axis] *= to[axis] == along ? 1 : -1;
}

static double minmod(double a, double b)
{
    return a > 0 && b > 0 ? (a < b ? a : b) : a < 0 && b < 0 ? (a > b ? a : b) : 0;
}

/* Adds `sign` times the flux between the middle two of four cells in a line. */
static void add_flux(values line[4], int axis, double sign, values sum)
{
    values w[2];
    double speed = 0;
    for (int side = 0; side < 2; side++) {
        for (int q = 0; q < 4; q++)
            w[side][q] = line[1 + side][q] + (0.5 - side) * minmod(line[1 + side][q] - line[side][q],
                                                                   line[2 + side][q] - line[1 + side][q]);
        const double own = fabs(w[side][1 + axis]) + sqrt(RATIO * w[side][3] / w[side][0]);
        speed = own > speed ? own : speed;
    }
    for (int side = 0; side < 2; side++) {
        const double *v = w[side], normal = v[1 + axis];
        const values u = {v[0], v[0] * v[1], v[0] * v[2],
                          v[3] / (RATIO - 1) + v[0] * (v[1] * v[1] + v[2] * v[2]) / 2};
        for (int q = 0; q < 4; q++)
            sum[q] += sign *
                      (u[q] * normal +
                       (q == 1 + axis ? v[3]
                        : q == 3      ? v[3] * normal
                                      : 0) +
                       (side ? -speed : speed) * u[q]) /
                      2;
    }
}

/* to = kept to + (1 - kept) (a forward step from `from`) */
static void take_stage(const box *from, double courant, double kept, values *to)
{
#pragma omp parallel for if (from->size[0] * from->size[1] > 4096)
    for (pith_index k = 0; k < from->size[0] * from->size[1]; k++) {
        values outflow = {0}, line[5];
        for (int axis = 0; axis < 2; axis++) {
            for (int offset = -2; offset <= 2; offset++)
                read_primitives(from, (pith_index[]){k % from->size[0], k / from->size[0]}, axis, offset,
                                line[2 + offset]);
            add_flux(line, axis, -1, outflow);
            add_flux(line + 1, axis, 1, outflow);
        }
        for (int q = 0; q < 4; q++)
            to[k][q] = kept * to[k][q] + (1 - kept) * (from->cells[k][q] - courant * outflow[q]);
    }
}

static double fastest_signal(const box *b)
{
    double fastest = 0;
#pragma omp parallel for reduction(max : fastest) if (b->size[0] * b->size[1] > 4096)
    for (pith_index k = 0; k < b->size[0] * b->size[1]; k++) {
        values w;
        read_primitives(b, (pith_index[]){k % b->size[0], k / b->size[0]}, 0, 0, w);
        fastest = fmax(fastest, fmax(fabs(w[1]), fabs(w[2])) + sqrt(RATIO * w[3] / w[0]));
    }
    return fastest;
}

static void fill(const problem *p, pith_index k, values u)
{
    const pith_index nx = whole(p, "nx"), row = k / nx;
    const double width = 1 / (double)nx, x = ((double)(k % nx) + 0.5) * width,
                 y = ((double)row + 0.5) * width;
    const double dx = x - 0.4, dy = y - 0.4 * (real(p, "ny") / (double)nx);
    const bool is_high = is_variant(p, "sod") ? x < 0.5 : dx * dx + dy * dy < 0.01;
    u[0] = is_high ? 1 : 0.125;
    u[3] = (is_high ? 1 : 0.1) / (RATIO - 1);
}

/* Leaves the time and the first totals, the cells, and as many of scratch. */
static void simulate(const problem *p, void *results)
{
    const pith_index nx = whole(p, "nx"), count = nx * whole(p, "ny");
    double *facts = results;
    const box now = {{nx, count / nx}, (values *)results + 1},
              predicted = {{nx, count / nx}, now.cells + count};
    long double mass = 0, energy = 0;
    for (pith_index k = 0; k < count; k++) {
        fill(p, k, now.cells[k]);
        mass += now.cells[k][0];
        energy += now.cells[k][3];
    }
    facts[0] = (double)mass;
    facts[3] = (double)energy;
    for (pith_index step = 0; step < whole(p, "steps"); step++) {
        const double stable = 0.4 / (double)nx / fastest_signal(&now);
        const double dt = is_variant(p, "sod") ? fmax(fmin(stable, 0.2 - facts[1]), 0) : stable;
        take_stage(&now, dt * (double)nx, 0, predicted.cells);
        take_stage(&predicted, dt * (double)nx, 0.5, now.cells);
        facts[1] += dt;
    }
}

/* The density at x / t from the diaphragm: a rarefaction, a contact and a shock. */
static double exact_sod(double ray)
{
    const double sound = sqrt(RATIO), mu = (RATIO - 1) / (RATIO + 1);
    double low = 0.1, high = 1, velocity = 0;
    for (int k = 0; k < 60; k++) {
        const double pressure = (low + high) / 2;
        velocity = 2 * sound / (RATIO - 1) * (1 - pow(pressure, (RATIO - 1) / (2 * RATIO)));
        const bool is_too_low =
            velocity > (pressure - 0.1) * sqrt((1 - mu) / (0.125 * (pressure + mu * 0.1)));
        *(is_too_low ? &low : &high) = pressure;
    }
    const double shocked = 0.125 * (low + mu * 0.1) / (0.1 + mu * low);
    if (ray > velocity)
        return ray < velocity * shocked / (shocked - 0.125) ? shocked : 0.125;
    return fmin(fmax(pow(fmax(1 - mu * (1 + ray / sound), 0), 2 / (RATIO - 1)), pow(low, 1 / RATIO)), 1);
}

/* A jump is smeared over a few cells, so the mean error falls nearly as their width does. */
static void check_sod(const problem *p, findings *found, double time)
{
    const double *density = output_elements(p, "state"), nx = real(p, "nx");
    double error = 0;
    for (pith_index j = 0; j < whole(p, "nx"); j++)
        error += fabs(density[j] - exact_sod((((double)j + 0.5) / nx - 0.5) / time)) / nx;
    expect_that(found, output(p, "state"), 0, error <= 0.7 * pow(nx, -0.8),
                "the row is too far from the exact solution");
}

void euler_check(const problem *p, findings *found)
{
    const pith_index count = whole(p, "nx") * whole(p, "ny");
    const double *facts = reference_once(found, 1 + 2 * count, sizeof(values), simulate),
                 *state = output_elements(p, "state");
    if (!facts)
        return;
    const array *a = output(p, "state");
    const double tolerance = 1e-13 * real(p, "steps");
    expect_near(found, output(p, "time"), 0, facts[1], tolerance * facts[1]);
    for (int q = 0; q < 4; q++) {
        long double total = 0;
        for (pith_index k = 0; k < count; k++) {
            expect_near(found, a, q * count + k, facts[4 * (1 + k) + q], tolerance);
            total += state[q * count + k];
        }
        if (q == 0 || q == 3)
            expect_that(found, a, (q + 1) * count - 1,
                        fabs((double)total / facts[q] - 1) <= 1e-15 * real(p, "steps") + 1e-14,
                        "its plane's total is not conserved");
    }
    if (is_variant(p, "sod"))
        check_sod(p, found, facts[1]);
}
