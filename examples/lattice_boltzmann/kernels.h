/* The D2Q9 lattice-Boltzmann method with BGK collisions, in lattice units.
 *
 * A lattice is a view of shape (9, n + 2, n + 2): a plane for each direction, so that neighbouring
 * iterations touch neighbouring memory, and a ring of ghost cells, so that a step has no special cases. */
#include <pith/kernel.h>

enum { DIRECTIONS = 9 };

static const int step_x[DIRECTIONS] = {0, 1, 0, -1, 0, 1, -1, -1, 1};
static const int step_y[DIRECTIONS] = {0, 0, 1, 0, -1, 1, 1, -1, -1};
static const double weight[DIRECTIONS] = {4.0 / 9,  1.0 / 9,  1.0 / 9,  1.0 / 9, 1.0 / 9,
                                          1.0 / 36, 1.0 / 36, 1.0 / 36, 1.0 / 36};

typedef struct {
    double density, ux, uy;
} fluid;

static inline double equilibrium(fluid state, int q)
{
    const double along = 3 * (step_x[q] * state.ux + step_y[q] * state.uy);
    const double speed2 = state.ux * state.ux + state.uy * state.uy;
    return weight[q] * state.density * (1 + along + 0.5 * along * along - 1.5 * speed2);
}

static inline fluid moments(const double populations[DIRECTIONS])
{
    double density = 0, px = 0, py = 0;
    for (int q = 0; q < DIRECTIONS; ++q) {
        density += populations[q];
        px += step_x[q] * populations[q];
        py += step_y[q] * populations[q];
    }
    return (fluid){density, px / density, py / density};
}

/* The Taylor-Green vortex, which keeps its shape while viscosity slows it. */
typedef struct {
    double wavenumber, speed;
} vortex;

static inline fluid vortex_at(vortex flow, pith_index y, pith_index x)
{
    const double kx = flow.wavenumber * (double)x, ky = flow.wavenumber * (double)y, u = flow.speed;
    return (fluid){1 - 0.75 * u * u * (cos(2 * kx) + cos(2 * ky)), -u * cos(kx) * sin(ky),
                   u * sin(kx) * cos(ky)};
}

PITH_FOR_2D(start_flow, y, x, (VALUE, vortex, flow), (OUT, double, f, RANK(3)))
{
    const fluid state = vortex_at(flow, y, x);
    for (int q = 0; q < DIRECTIONS; ++q)
        PITH_AT(f, q, y, x) = equilibrium(state, q);
}

/* Makes the box periodic: each ghost cell copies the cell at the opposite edge. */
PITH_FOR_2D(fill_ghosts, q, k, (INOUT, double, f, RANK(3)))
{
    const pith_index n = PITH_EXTENT(f, 1) - 2;
    const pith_index inside = k == 0 ? n : k == n + 1 ? 1 : k;
    PITH_AT(f, q, 0, k) = PITH_AT(f, q, n, inside);
    PITH_AT(f, q, n + 1, k) = PITH_AT(f, q, 1, inside);
    if (k == inside) {
        PITH_AT(f, q, k, 0) = PITH_AT(f, q, k, n);
        PITH_AT(f, q, k, n + 1) = PITH_AT(f, q, k, 1);
    }
}

/* A cell pulls what its neighbours send it, so no two iterations write one element. */
PITH_FOR_2D(stream_and_collide, y, x, (VALUE, double, rate), (IN, double, f, RANK(3)),
            (OUT, double, next, RANK(3)))
{
    double arrived[DIRECTIONS];
    for (int q = 0; q < DIRECTIONS; ++q)
        arrived[q] = PITH_AT(f, q, y - step_y[q], x - step_x[q]);
    const fluid state = moments(arrived);
    for (int q = 0; q < DIRECTIONS; ++q)
        PITH_AT(next, q, y, x) = arrived[q] + rate * (equilibrium(state, q) - arrived[q]);
}

PITH_REDUCE_2D(compare_flow, y, x, (SUM, double, mass), (MAX, double, error), (VALUE, vortex, flow),
               (IN, double, f, RANK(3)))
{
    double populations[DIRECTIONS];
    for (int q = 0; q < DIRECTIONS; ++q)
        populations[q] = PITH_AT(f, q, y, x);
    const fluid found = moments(populations), exact = vortex_at(flow, y, x);
    *mass += found.density;
    *error = pith_max(*error, hypot(found.ux - exact.ux, found.uy - exact.uy) / flow.speed);
}
