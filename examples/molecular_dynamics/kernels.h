/* Lennard-Jones atoms in a periodic cube, in units that make their mass, size and well depth 1. */
#include <pith/kernel.h>
#include <pith/random.h>

#define CUTOFF 2.5

typedef struct {
    double x, y, z;
} vec3;

typedef struct {
    double length;
    int cells; /* along a side, each at least as wide as the cutoff */
} cube;

/* What every kernel takes. The last five are the cell lists. */
PITH_VIEWS(matter, (VALUE, cube, box), (INOUT, vec3, position), (INOUT, vec3, velocity), (INOUT, vec3, force),
           (INOUT, int, cell), (INOUT, int, atom), (INOUT, vec3, sorted), (INOUT, int, population),
           (IN, int, first));

static inline vec3 plus_scaled(vec3 a, double scale, vec3 b)
{
    return (vec3){a.x + scale * b.x, a.y + scale * b.y, a.z + scale * b.z};
}

static inline vec3 minus(vec3 a, vec3 b)
{
    return (vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline double squared(vec3 a)
{
    return a.x * a.x + a.y * a.y + a.z * a.z;
}

/* Moves a point by whole boxes, into the one whose lowest corner is at `low` on every axis. */
static inline vec3 wrapped(vec3 a, cube box, double low)
{
    const vec3 boxes = {floor((a.x - low) / box.length), floor((a.y - low) / box.length),
                        floor((a.z - low) / box.length)};
    return plus_scaled(a, -box.length, boxes);
}

/* Adds the force on an atom that lies `apart` from another, and returns the energy of the pair. */
static inline double interact(vec3 apart, vec3 *force)
{
    const double r2 = squared(apart), limit = CUTOFF * CUTOFF;
    if (r2 >= limit)
        return 0;
    const double s2 = 1 / r2, s6 = s2 * s2 * s2, s6_at_cutoff = 1 / (limit * limit * limit);
    *force = plus_scaled(*force, 24 * s2 * s6 * (2 * s6 - 1), apart);
    return 4 * s6 * (s6 - 1) - 4 * s6_at_cutoff * (s6_at_cutoff - 1);
}

/* ---- The start: a face-centred cubic crystal, with random velocities ---- */

static const vec3 basis[4] = {{0, 0, 0}, {0, 0.5, 0.5}, {0.5, 0, 0.5}, {0.5, 0.5, 0}};

PITH_FOR(place_atoms, i, (VALUE, pith_index, side), (VALUE, double, spacing), (VALUE, double, temperature),
         (VIEWS, matter, m))
{
    const pith_index unit = i / 4, x = unit % side, y = unit / side % side, z = unit / side / side;
    const vec3 corner = {spacing * (double)x, spacing * (double)y, spacing * (double)z};
    m.position[i] = plus_scaled(corner, spacing, basis[i % 4]);

    const uint64_t seed = 1, stream = (uint64_t)i;
    m.velocity[i].x = sqrt(temperature) * pith_random_normal_f64(seed, stream, 0);
    m.velocity[i].y = sqrt(temperature) * pith_random_normal_f64(seed, stream, 1);
    m.velocity[i].z = sqrt(temperature) * pith_random_normal_f64(seed, stream, 2);
}

/* ---- Cell lists ----
 * Atoms that took their places in a cell with an atomic would be in another order on each run, and so would
 * the terms of each force. Here an atomic only counts, and a stable sort by cell gives the places. */

static inline int cell_along(double coordinate, cube box)
{
    return pith_max(0, pith_min((int)(coordinate / box.length * box.cells), box.cells - 1));
}

PITH_FOR(assign_cells, i, (VIEWS, matter, m))
{
    const vec3 at = m.position[i];
    const int row = cell_along(at.z, m.box) * m.box.cells + cell_along(at.y, m.box);
    m.cell[i] = row * m.box.cells + cell_along(at.x, m.box);
    m.atom[i] = (int)i;
    pith_atomic_add(&m.population[m.cell[i]], 1);
}

PITH_FOR(gather_positions, k, (VIEWS, matter, m))
{
    m.sorted[k] = m.position[m.atom[k]];
}

/* Cell c holds sorted[first[c]] up to sorted[first[c + 1]]. Each pair is visited from both of its ends, so
 * that an iteration writes only its own atom's force. */
PITH_REDUCE(find_forces, k, (SUM, double, energy), (VIEWS, matter, m))
{
    const vec3 here = m.sorted[k];
    const int n = m.box.cells;
    const int home[3] = {cell_along(here.x, m.box), cell_along(here.y, m.box), cell_along(here.z, m.box)};
    vec3 total = {0, 0, 0};
    for (int near = 0; near < 27; ++near) {
        const int x = home[0] + near % 3 - 1, y = home[1] + near / 3 % 3 - 1, z = home[2] + near / 9 - 1;
        /* A cell beyond a face is the one at the opposite face, and feels this atom's image. */
        const int over_x = (x == n) - (x < 0), over_y = (y == n) - (y < 0), over_z = (z == n) - (z < 0);
        const int c = ((z - over_z * n) * n + y - over_y * n) * n + x - over_x * n;
        const vec3 image =
            minus(here, (vec3){over_x * m.box.length, over_y * m.box.length, over_z * m.box.length});
        for (int other = m.first[c]; other < m.first[c + 1]; ++other)
            if (other != k)
                *energy += 0.5 * interact(minus(image, m.sorted[other]), &total);
    }
    m.force[m.atom[k]] = total;
}

/* ---- Velocity Verlet: half a kick, a drift, new forces, and half a kick ---- */

PITH_FOR(kick_and_drift, i, (VALUE, double, dt), (VIEWS, matter, m))
{
    m.velocity[i] = plus_scaled(m.velocity[i], dt / 2, m.force[i]);
    m.position[i] = wrapped(plus_scaled(m.position[i], dt, m.velocity[i]), m.box, 0);
}

PITH_REDUCE(kick, i, (SUM, double, energy), (VALUE, double, dt), (VIEWS, matter, m))
{
    m.velocity[i] = plus_scaled(m.velocity[i], dt / 2, m.force[i]);
    *energy += 0.5 * squared(m.velocity[i]);
}

/* ---- The check: each force again, from every other atom ---- */

PITH_REDUCE(compare_forces, i, (MAX, double, error), (VALUE, pith_index, atoms), (VIEWS, matter, m))
{
    vec3 total = {0, 0, 0};
    for (pith_index other = 0; other < atoms; ++other)
        if (other != i)
            interact(wrapped(minus(m.position[i], m.position[other]), m.box, -m.box.length / 2), &total);
    *error = pith_max(*error, sqrt(squared(minus(total, m.force[i]))));
}

/* Any change to one bit of the state changes this sum, since all the factors are odd. */
PITH_REDUCE(fingerprint, i, (SUM, uint64_t, sum), (VIEWS, matter, m))
{
    const vec3 at = m.position[i], v = m.velocity[i];
    const double parts[] = {at.x, at.y, at.z, v.x, v.y, v.z};
    for (int k = 0; k < 6; ++k)
        *sum += pith_f64_bits(parts[k]) * (uint64_t)(12 * i + 2L * k + 1) * 0x9E3779B97F4A7C15U;
}
