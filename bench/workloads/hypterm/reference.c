#include "workloads/catalog.h"

typedef struct state {
    const double *cons, *q;
    pith_index points, step[3];
    double dxinv[3];
} state;

/* F, G or H of equation c at point i. */
static inline double carried(const state *s, int axis, int c, pith_index i)
{
    const double velocity = s->q[axis * s->points + i];
    const double pressure = s->q[3 * s->points + i];
    if (c == 0)
        return s->cons[axis * s->points + i];
    if (c == 4)
        return (s->cons[3 * s->points + i] + pressure) * velocity;
    return s->cons[(c - 1) * s->points + i] * velocity + (c - 1 == axis ? pressure : 0);
}

static double divergence(const state *s, int c, pith_index i)
{
    static const double a[] = {0, 4.0 / 5, -1.0 / 5, 4.0 / 105, -1.0 / 280};
    double total = 0;
    for (int axis = 0; axis < 3; axis++) {
        double sum = 0;
        for (int r = 1; r <= 4; r++)
            sum += a[r] *
                   (carried(s, axis, c, i + r * s->step[axis]) - carried(s, axis, c, i - r * s->step[axis]));
        total += s->dxinv[axis] * sum;
    }
    return total;
}

static double largest_input(const state *s)
{
    double most = 0;
#pragma omp parallel for reduction(max : most)
    for (pith_index i = 0; i < 4 * s->points; i++) {
        const double larger = fabs(s->cons[i]) > fabs(s->q[i]) ? fabs(s->cons[i]) : fabs(s->q[i]);
        most = larger > most ? larger : most;
    }
    return most;
}

static bool in_halo(pith_index i, pith_index n)
{
    return i < 4 || i >= n - 4;
}

void hypterm_check(const problem *p, findings *found)
{
    const pith_index nx = whole(p, "nx");
    const pith_index ny = whole(p, "ny");
    const pith_index nz = whole(p, "nz");
    const state s = {input(p, "cons"),
                     input(p, "q"),
                     nx * ny * nz,
                     {1, nx, nx * ny},
                     {real(p, "dxinv_x"), real(p, "dxinv_y"), real(p, "dxinv_z")}};
    const double m = largest_input(&s);
    const double tolerance = 1e-13 * (s.dxinv[0] + s.dxinv[1] + s.dxinv[2]) * m * (1 + m) + 1e-307;
    const array *flux = output(p, "flux");
#pragma omp parallel for
    for (pith_index row = 0; row < nz * ny; row++) {
        const bool outer = in_halo(row / ny, nz) || in_halo(row % ny, ny);
        for (int c = 0; c < 5; c++) {
            for (pith_index x = 0; x < nx; x++) {
                const bool halo = outer || in_halo(x, nx);
                const pith_index i = row * nx + x;
                expect_near(found, flux, c * s.points + i, halo ? 0 : -divergence(&s, c, i),
                            halo ? 0 : tolerance);
            }
        }
    }
}
