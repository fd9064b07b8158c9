#include <pith/kernel.h>

/* The plate has SIDE x SIDE points, numbered row by row. A rank's point i is point first + i of the plate. */
#define SIDE 128
#define RATE 0.2

static inline bool on_rim(pith_index point)
{
    const pith_index x = point % SIDE, y = point / SIDE;
    return x == 0 || x == SIDE - 1 || y == 0 || y == SIDE - 1;
}

static inline double diffuse(double here, double north, double west, double east, double south)
{
    return here + RATE * (north + west + east + south - 4 * here);
}

/* The shape that only fades. */
static inline double dome(pith_index point)
{
    const pith_index x = point % SIDE, y = point / SIDE;
    return pith_sinpi((double)x / (SIDE - 1)) * pith_sinpi((double)y / (SIDE - 1));
}

PITH_FOR(warm_up, i, (VALUE, pith_index, first), (OUT, double, u))
{
    u[i] = dome(first + i);
}

/* For points whose neighbours are all this rank's. */
PITH_FOR(step_inside, i, (VALUE, pith_index, first), (IN, double, u), (INOUT, double, next))
{
    next[i] = on_rim(first + i) ? 0 : diffuse(u[i], u[i - SIDE], u[i - 1], u[i + 1], u[i + SIDE]);
}

/* The ghosts are the SIDE points before the rank's `count`, and then the SIDE after them. */
static inline double at(pith_index i, pith_index count, const double *u, const double *ghosts)
{
    if (i < 0)
        return ghosts[SIDE + i];
    return i < count ? u[i] : ghosts[SIDE + i - count];
}

/* For the first SIDE points and the last. */
PITH_FOR(step_edges, k, (VALUE, pith_index, first), (VALUE, pith_index, count), (IN, double, u),
         (IN, double, ghosts), (INOUT, double, next))
{
    const pith_index i = k < SIDE ? k : count - 1 - (k - SIDE);
    next[i] = on_rim(first + i) ? 0
                                : diffuse(u[i], at(i - SIDE, count, u, ghosts), at(i - 1, count, u, ghosts),
                                          at(i + 1, count, u, ghosts), at(i + SIDE, count, u, ghosts));
}

PITH_REDUCE(measure, i, (SUM, double, heat), (MAX, double, error), (VALUE, pith_index, first),
            (VALUE, double, faded), (IN, double, u))
{
    *heat += u[i];
    *error = pith_max(*error, fabs(u[i] - faded * dome(first + i)));
}
