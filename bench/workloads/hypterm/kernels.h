#include <pith/kernel.h>

enum { X, Y, Z };
enum { HALO = 4, EQUATIONS = 5 };

typedef struct grid {
    pith_index stride[3], field; /* from a point to the next along each axis, and to the next field */
    double dxinv[3];
    int extent[3], tile[3];
} grid;

/* A value for each equation. */
typedef struct terms {
    double of[EQUATIONS];
} terms;

static inline terms plus_scaled(terms a, double factor, terms b)
{
    return (terms){{fma(factor, b.of[0], a.of[0]), fma(factor, b.of[1], a.of[1]),
                    fma(factor, b.of[2], a.of[2]), fma(factor, b.of[3], a.of[3]),
                    fma(factor, b.of[4], a.of[4])}};
}

static inline terms scaled(double factor, terms b)
{
    return (terms){
        {factor * b.of[0], factor * b.of[1], factor * b.of[2], factor * b.of[3], factor * b.of[4]}};
}

/* Of the point r ahead, in the derivative. */
static inline double weight(int r)
{
    const int distance = r < 0 ? -r : r;
    const double size = distance == 1   ? 4.0 / 5
                        : distance == 2 ? -1.0 / 5
                        : distance == 3 ? 4.0 / 105
                                        : -1.0 / 280;
    return r < 0 ? -size : size;
}

/* What the flows at a point depend on, with the velocity along one axis only. */
typedef struct state {
    double momentum[3], energy, speed, pressure;
} state;

/* At the point that `cons` and `q` point to. */
static inline state state_at(const double *cons, const double *q, pith_index field, int axis)
{
    return (state){{cons[0], cons[field], cons[2 * field]}, cons[3 * field], q[axis * field], q[3 * field]};
}

static inline terms flow(state s, int axis)
{
    const double *m = s.momentum;
    return (terms){{axis == X   ? m[X]
                    : axis == Y ? m[Y]
                                : m[Z],
                    axis == X ? fma(m[X], s.speed, s.pressure) : m[X] * s.speed,
                    axis == Y ? fma(m[Y], s.speed, s.pressure) : m[Y] * s.speed,
                    axis == Z ? fma(m[Z], s.speed, s.pressure) : m[Z] * s.speed,
                    (s.energy + s.pressure) * s.speed}};
}

/* The derivative for a spacing of 1, from the differences of the points 1 to 4 either way. */
static inline double derivative(double first, double second, double third, double fourth)
{
    return fma(weight(4), fourth, fma(weight(3), third, fma(weight(2), second, weight(1) * first)));
}

static inline terms flow_at(grid g, const double *cons, const double *q, int axis, int ahead)
{
    return flow(state_at(cons + ahead * g.stride[axis], q + ahead * g.stride[axis], g.field, axis), axis);
}

static inline terms plus_slope(terms total, grid g, const double *cons, const double *q, int axis)
{
    terms d[HALO];
    for (int r = 1; r <= HALO; r++)
        d[r - 1] = plus_scaled(flow_at(g, cons, q, axis, r), -1, flow_at(g, cons, q, axis, -r));
    for (int e = 0; e < EQUATIONS; e++)
        total.of[e] =
            fma(-g.dxinv[axis], derivative(d[0].of[e], d[1].of[e], d[2].of[e], d[3].of[e]), total.of[e]);
    return total;
}

/* The terms are added plane by plane, from the lowest. */
PITH_FOR_3D(hypterm_points, z, y, x, (VALUE, grid, g), (IN, double, cons), (IN, double, q),
            (OUT, double, flux))
{
    const pith_index at = z * g.stride[Z] + y * g.stride[Y] + x;
    terms total = {{0}};
    for (int r = -HALO; r <= HALO; r++)
        total = r == 0
                    ? plus_slope(plus_slope(total, g, cons + at, q + at, X), g, cons + at, q + at, Y)
                    : plus_scaled(total, weight(r), scaled(-g.dxinv[Z], flow_at(g, cons + at, q + at, Z, r)));
    for (int e = 0; e < EQUATIONS; e++)
        flux[e * g.field + at] = total.of[e];
}

#include "hypterm_tiles.h"
