#include <pith/kernel.h>

PITH_ALLOW_CONTRACTION;

enum { X, Y, Z };
enum { HALO = 4, EQUATIONS = 5 };

typedef struct grid {
    pith_index stride[3], field; /* from a point to the next along each axis, and to the next field */
    double dxinv[3];
} grid;

/* A value for each equation. */
typedef struct terms {
    double of[EQUATIONS];
} terms;

PITH_FUNCTION terms plus_scaled(terms a, double factor, terms b)
{
    return (terms){{a.of[0] + factor * b.of[0], a.of[1] + factor * b.of[1], a.of[2] + factor * b.of[2],
                    a.of[3] + factor * b.of[3], a.of[4] + factor * b.of[4]}};
}

/* Of the point r ahead, in the derivative. */
PITH_FUNCTION double weight(int r)
{
    const int distance = r < 0 ? -r : r;
    const double size = distance == 1   ? 4.0 / 5
                        : distance == 2 ? -1.0 / 5
                        : distance == 3 ? 4.0 / 105
                                        : -1.0 / 280;
    return r < 0 ? -size : size;
}

/* What flows along an axis at the point that `cons` and `q` point to. */
PITH_FUNCTION terms flow(PITH_GLOBAL const double *cons, PITH_GLOBAL const double *q, pith_index field,
                         int axis)
{
    const double speed = q[axis * field];
    const double pressure = q[3 * field];
    terms f = {{cons[axis * field], cons[0] * speed, cons[field] * speed, cons[2 * field] * speed,
                (cons[3 * field] + pressure) * speed}};
    f.of[1 + axis] += pressure;
    return f;
}

/* The flow r points ahead, less that r points behind. */
PITH_FUNCTION terms difference(PITH_GLOBAL const double *cons, PITH_GLOBAL const double *q, grid g, int axis,
                               int r)
{
    const pith_index step = axis == X ? r : r * g.stride[axis];
    return plus_scaled(flow(cons + step, q + step, g.field, axis), -1,
                       flow(cons - step, q - step, g.field, axis));
}

/* Written out, so that a CPU sees a body without loops and vectorises along x. */
PITH_FUNCTION terms subtract_derivative(terms total, PITH_GLOBAL const double *cons,
                                        PITH_GLOBAL const double *q, grid g, int axis)
{
    terms sum = {{0}};
    sum = plus_scaled(sum, weight(1), difference(cons, q, g, axis, 1));
    sum = plus_scaled(sum, weight(2), difference(cons, q, g, axis, 2));
    sum = plus_scaled(sum, weight(3), difference(cons, q, g, axis, 3));
    sum = plus_scaled(sum, weight(4), difference(cons, q, g, axis, 4));
    return plus_scaled(total, -g.dxinv[axis], sum);
}

PITH_FUNCTION void store(PITH_GLOBAL double *flux, pith_index field, terms total)
{
    PITH_UNROLL
    for (int c = 0; c < EQUATIONS; c++)
        flux[c * field] = total.of[c];
}

/* A tile is LINES rows of DEPTH planes. */
enum { LINES = 8, DEPTH = 64, RUN = 400 };

PITH_FUNCTION terms get(double run[EQUATIONS][RUN], pith_index k)
{
    return (terms){{run[0][k], run[1][k], run[2][k], run[3][k], run[4][k]}};
}

PITH_FUNCTION void put(double run[EQUATIONS][RUN], pith_index k, terms t)
{
    for (int c = 0; c < EQUATIONS; c++)
        run[c][k] = t.of[c];
}

/* For CPUs, whose caches hold nine planes of a tile. A run of a row takes its neighbours a pair of rows at a
 * time: all at once they would be a hundred streams, which evict each other from the nearest cache. */
PITH_FOR_2D(hypterm_rows, z, y, (VALUE, grid, g), (IN, double, cons), (IN, double, q), (OUT, double, flux))
{
    const pith_index end = g.stride[Y] - HALO;
    for (pith_index first = HALO; first < end; first += RUN) {
        const pith_index at = z * g.stride[Z] + y * g.stride[Y] + first;
        const pith_index count = pith_min(end - first, RUN);
        const terms nothing = {{0}};
        double total[EQUATIONS][RUN];
        for (pith_index k = 0; k < count; k++)
            put(total, k, subtract_derivative(nothing, cons + at + k, q + at + k, g, X));
        for (int r = 1; r <= HALO; r++) {
            const double along_y = -g.dxinv[Y] * weight(r);
            const double along_z = -g.dxinv[Z] * weight(r);
            for (pith_index k = 0; k < count; k++)
                put(total, k,
                    plus_scaled(get(total, k), along_y, difference(cons + at + k, q + at + k, g, Y, r)));
            for (pith_index k = 0; k < count; k++)
                put(total, k,
                    plus_scaled(get(total, k), along_z, difference(cons + at + k, q + at + k, g, Z, r)));
        }
        for (int c = 0; c < EQUATIONS; c++)
            for (pith_index k = 0; k < count; k++)
                flux[c * g.field + at + k] = total[c][k];
    }
}

/* For GPUs. A thread marches through DEPTH planes, and adds each one's flow along z to the results of the
 * planes within HALO of it, which wait in registers. So it reads its own column once. */
PITH_FOR_3D(hypterm_columns, slab, y, x, (VALUE, grid, g), (VALUE, pith_index, nz), (IN, double, cons),
            (IN, double, q), (OUT, double, flux))
{
    const pith_index begin = HALO + slab * DEPTH;
    const pith_index end = pith_min(begin + DEPTH, nz - HALO);
    const terms nothing = {{0}};
    terms pending[2 * HALO]; /* for planes z - HALO to z + HALO - 1 */
    PITH_UNROLL
    for (int k = 0; k < 2 * HALO; k++)
        pending[k] = nothing;

    for (pith_index z = begin - HALO; z < end + HALO; z++) {
        const pith_index at = z * g.stride[Z] + y * g.stride[Y] + x;
        const terms rising = plus_scaled(nothing, -g.dxinv[Z], flow(cons + at, q + at, g.field, Z));
        if (z >= begin && z < end) {
            pending[HALO] = subtract_derivative(pending[HALO], cons + at, q + at, g, X);
            pending[HALO] = subtract_derivative(pending[HALO], cons + at, q + at, g, Y);
        }
        if (z - HALO >= begin)
            store(flux + at - HALO * g.stride[Z], g.field, plus_scaled(pending[0], weight(HALO), rising));
        PITH_UNROLL
        for (int k = 1; k < 2 * HALO; k++)
            pending[k - 1] = k == HALO ? pending[k] : plus_scaled(pending[k], weight(HALO - k), rising);
        pending[2 * HALO - 1] = plus_scaled(nothing, weight(-HALO), rising);
    }
}
