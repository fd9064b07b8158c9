/* Particles: their forces and motion, and the traffic between them and a grid. */
#include <pith/kernel.h>

/* Softened gravity between all pairs. */
PITH_FOR(all_pairs, i, (VALUE, int, n), (VALUE, double, softening), (IN, double, x), (IN, double, y),
         (IN, double, z), (IN, double, mass), (OUT, double, ax), (OUT, double, ay), (OUT, double, az))
{
    double sx = 0, sy = 0, sz = 0;
    for (int j = 0; j < n; j++) {
        double dx = x[j] - x[i], dy = y[j] - y[i], dz = z[j] - z[i];
        double r2 = dx * dx + dy * dy + dz * dz + softening;
        double pull = mass[j] / (r2 * sqrt(r2));
        sx += pull * dx;
        sy += pull * dy;
        sz += pull * dz;
    }
    ax[i] = sx;
    ay[i] = sy;
    az[i] = sz;
}

/* Lennard-Jones forces. Atom i has count[i] neighbours, in a row of `width`. */
PITH_FOR(neighbour_force, i, (VALUE, int, width), (VALUE, double, cutoff), (IN, int32_t, count),
         (IN, int32_t, neighbours), (IN, double, position), (OUT, double, force))
{
    double f[3] = {0, 0, 0};
    for (int k = 0; k < count[i]; k++) {
        pith_index j = neighbours[i * width + k];
        double d[3];
        for (int c = 0; c < 3; c++)
            d[c] = position[3 * i + c] - position[3 * j + c];
        double r2 = d[0] * d[0] + d[1] * d[1] + d[2] * d[2];
        if (r2 > cutoff * cutoff)
            continue;
        double s2 = 1 / r2;
        double s6 = s2 * s2 * s2;
        for (int c = 0; c < 3; c++)
            f[c] += 48 * s6 * (s6 - 0.5) * s2 * d[c];
    }
    for (int c = 0; c < 3; c++)
        force[3 * i + c] = f[c];
}

/* Boris's step, with uniform electric and magnetic fields along z. */
PITH_FOR(boris_push, i, (VALUE, double, dt), (VALUE, double, e), (VALUE, double, b), (INOUT, double, x),
         (INOUT, double, y), (INOUT, double, z), (INOUT, double, vx), (INOUT, double, vy),
         (INOUT, double, vz))
{
    double t = 0.5 * dt * b;
    double s = 2 * t / (1 + t * t);
    double ux = vx[i] + t * vy[i];
    double uy = vy[i] - t * vx[i];
    vx[i] += s * uy;
    vy[i] -= s * ux;
    vz[i] += dt * e;
    x[i] += dt * vx[i];
    y[i] += dt * vy[i];
    z[i] += dt * vz[i];
}

PITH_FOR(indirect_gather, i, (IN, int32_t, cell), (IN, double, field), (OUT, double, felt))
{
    felt[i] = field[cell[i]];
}

/* Cloud-in-cell weighting, from the unit square to m by m nodes. */
PITH_FOR(deposit_charge, p, (VALUE, int, m), (IN, double, x), (IN, double, y), (IN, double, charge),
         (INOUT, double, density))
{
    double gx = x[p] * (m - 1), gy = y[p] * (m - 1);
    int i = (int)gy, j = (int)gx;
    double fy = gy - i, fx = gx - j;
    pith_atomic_add(&density[i * m + j], charge[p] * (1 - fy) * (1 - fx));
    pith_atomic_add(&density[i * m + j + 1], charge[p] * (1 - fy) * fx);
    pith_atomic_add(&density[(i + 1) * m + j], charge[p] * fy * (1 - fx));
    pith_atomic_add(&density[(i + 1) * m + j + 1], charge[p] * fy * fx);
}

/* Courant's condition, for particles of size h, velocity v and speed of sound c. */
PITH_REDUCE(smallest_time_step, i, (MIN, double, dt), (IN, double, h), (IN, double, v), (IN, double, c))
{
    *dt = pith_min(*dt, h[i] / (fabs(v[i]) + c[i]));
}

/* Counts the values from `low` up to `high` in equal bins. */
PITH_FOR(count_in_bins, i, (VALUE, int, bins), (VALUE, double, low), (VALUE, double, high), (IN, double, x),
         (INOUT, int32_t, counts))
{
    int bin = (int)floor((x[i] - low) / (high - low) * bins);
    if (bin >= 0 && bin < bins)
        pith_atomic_add(&counts[bin], 1);
}
