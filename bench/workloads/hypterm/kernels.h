#include <pith/kernel.h>

PITH_ALLOW_CONTRACTION;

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
    return (terms){{a.of[0] + factor * b.of[0], a.of[1] + factor * b.of[1], a.of[2] + factor * b.of[2],
                    a.of[3] + factor * b.of[3], a.of[4] + factor * b.of[4]}};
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
                    axis == X ? m[X] * s.speed + s.pressure : m[X] * s.speed,
                    axis == Y ? m[Y] * s.speed + s.pressure : m[Y] * s.speed,
                    axis == Z ? m[Z] * s.speed + s.pressure : m[Z] * s.speed,
                    (s.energy + s.pressure) * s.speed}};
}

/* A team's part of the interior. */
typedef struct tile {
    int begin[3], end[3];
} tile;

static inline pith_index tiles_along(grid g, int axis)
{
    return (g.extent[axis] - 2 * HALO - 1) / g.tile[axis] + 1;
}

static inline tile tile_of(grid g, pith_index rank)
{
    tile own;
    PITH_UNROLL
    for (int axis = X; axis <= Z; axis++) {
        own.begin[axis] = HALO + (int)(rank % tiles_along(g, axis)) * g.tile[axis];
        own.end[axis] = own.begin[axis] + pith_min(g.tile[axis], g.extent[axis] - HALO - own.begin[axis]);
        rank /= tiles_along(g, axis);
    }
    return own;
}

#include "hypterm_columns.h"
#include "hypterm_rows.h"
