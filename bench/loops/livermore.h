/* The Livermore loops that are parallel, under their numbers. A grid has n columns. */
#include <pith/kernel.h>

/* NOLINTBEGIN(bugprone-implicit-widening-of-multiplication-result): subscripts fit an int */

/* 1 */
PITH_FOR(hydro_fragment, k, (VALUE, double, q), (VALUE, double, r), (VALUE, double, t), (IN, double, y),
         (IN, double, z), (OUT, double, x))
{
    x[k] = q + y[k] * (r * z[k + 10] + t * z[k + 11]);
}

/* 3 */
PITH_REDUCE(inner_product, k, (SUM, double, q), (IN, double, z), (IN, double, x))
{
    *q += z[k] * x[k];
}

/* 4: the sum that eliminates one unknown of a banded system. */
PITH_REDUCE(banded_product, k, (SUM, double, sum), (IN, double, x), (IN, double, y))
{
    *sum += x[k] * y[5 * k + 4];
}

/* 7 */
PITH_FOR(equation_of_state, k, (VALUE, double, q), (VALUE, double, r), (VALUE, double, t), (IN, double, u),
         (IN, double, y), (IN, double, z), (OUT, double, x))
{
    x[k] = u[k] + r * (z[k] + r * y[k]) +
           t * (u[k + 3] + r * (u[k + 2] + r * u[k + 1]) + t * (u[k + 6] + q * (u[k + 5] + q * u[k + 4])));
}

static inline double second_difference(const double *u)
{
    return u[1] - 2 * u[0] + u[-1];
}

/* 8: three fields that the 3 by 3 matrix `a` couples. */
PITH_FOR_2D(adi_integration, i, j, (VALUE, int, n), (VALUE, double, sigma), (IN, double, a), (IN, double, u),
            (IN, double, v), (IN, double, w), (OUT, double, new_u), (OUT, double, new_v),
            (OUT, double, new_w))
{
    pith_index at = i * n + j;
    double du = u[at + n] - u[at - n];
    double dv = v[at + n] - v[at - n];
    double dw = w[at + n] - w[at - n];
    new_u[at] = u[at] + a[0] * du + a[1] * dv + a[2] * dw + sigma * second_difference(&u[at]);
    new_v[at] = v[at] + a[3] * du + a[4] * dv + a[5] * dw + sigma * second_difference(&v[at]);
    new_w[at] = w[at] + a[6] * du + a[7] * dv + a[8] * dw + sigma * second_difference(&w[at]);
}

/* 9: each row of 13 predicts its first element from the others. */
PITH_FOR(integrate_predictors, i, (VALUE, double, c), (IN, double, weight), (INOUT, double, p))
{
    double *row = &p[13 * i];
    double sum = row[2] + c * (row[4] + row[5]);
    for (int k = 0; k < 7; k++)
        sum += weight[k] * row[6 + k];
    row[0] = sum;
}

/* 10: a new value enters each row of 10 backward differences. */
PITH_FOR(difference_predictors, i, (IN, double, value), (INOUT, double, table))
{
    double newer = value[i];
    for (int k = 0; k < 10; k++) {
        double older = table[10 * i + k];
        table[10 * i + k] = newer;
        newer -= older;
    }
}

/* 12 */
PITH_FOR(first_difference, k, (IN, double, y), (OUT, double, x))
{
    x[k] = y[k + 1] - y[k];
}

/* 13: particles (x, y, vx, vy) on a periodic grid of 64 by 64, which counts their visits. */
PITH_FOR(particle_in_cell_2d, i, (IN, double, ex), (IN, double, ey), (INOUT, double, particles),
         (INOUT, double, visits))
{
    double *p = &particles[4 * i];
    int cell = ((int)p[1] & 63) * 64 + ((int)p[0] & 63);
    p[2] += ex[cell];
    p[3] += ey[cell];
    p[0] += p[2];
    p[1] += p[3];
    cell = ((int)p[1] & 63) * 64 + ((int)p[0] & 63);
    pith_atomic_add(&visits[cell], 1.0);
}

/* 14: particles on a periodic line of 2048 cells move in its field, and then add to its charge. */
PITH_FOR(particle_in_cell_move, k, (IN, double, field), (IN, double, slope), (INOUT, double, x),
         (INOUT, double, v))
{
    int cell = (int)x[k];
    v[k] += field[cell & 2047] + (x[k] - cell) * slope[cell & 2047];
    double moved = x[k] + v[k];
    x[k] = moved - 2048 * floor(moved / 2048);
}

PITH_FOR(particle_in_cell_charge, k, (IN, double, x), (INOUT, double, charge))
{
    int cell = (int)x[k];
    double part = x[k] - cell;
    pith_atomic_add(&charge[cell & 2047], 1 - part);
    pith_atomic_add(&charge[(cell + 1) & 2047], part);
}

/* 15: speeds on the faces of a grid's cells, each taken from the side with the larger f. */
PITH_FOR_2D(casual_fortran, j, k, (VALUE, int, m), (VALUE, int, n), (IN, double, f), (IN, double, g),
            (IN, double, h), (OUT, double, vy), (OUT, double, vs))
{
    pith_index at = j * n + k;
    if (j == m - 1) {
        vy[at] = 0;
        return;
    }
    double r, s;
    double t = h[at + n] > h[at] ? 0.053 : 0.073;
    if (f[at] < f[at - 1]) {
        r = pith_max(h[at - 1], h[at + n - 1]);
        s = f[at - 1];
    } else {
        r = pith_max(h[at], h[at + n]);
        s = f[at];
    }
    vy[at] = sqrt(g[at] * g[at] + r * r) * t / s;
    if (k == n - 1) {
        vs[at] = 0;
        return;
    }
    if (f[at] < f[at - n]) {
        r = pith_max(g[at - n], g[at - n + 1]);
        s = f[at - n];
        t = 0.073;
    } else {
        r = pith_max(g[at], g[at + 1]);
        s = f[at];
        t = 0.053;
    }
    vs[at] = sqrt(h[at] * h[at] + r * r) * t / s;
}

/* 18: a step of Lagrangian hydrodynamics. Pressure p and viscosity q accelerate the nodes (r, z). */
PITH_FOR_2D(hydro_faces, k, j, (VALUE, pith_index, n), (IN, double, p), (IN, double, q), (IN, double, mass),
            (IN, double, r), (OUT, double, a), (OUT, double, b))
{
    pith_index at = k * n + j;
    a[at] = (p[at + n - 1] + q[at + n - 1] - p[at - 1] - q[at - 1]) * (r[at] + r[at - 1]) /
            (mass[at - 1] + mass[at + n - 1]);
    b[at] = (p[at - 1] + q[at - 1] - p[at] - q[at]) * (r[at] + r[at - n]) / (mass[at] + mass[at - 1]);
}

static inline double face_force(const double *a, const double *b, const double *x, pith_index at,
                                pith_index n)
{
    return a[at] * (x[at] - x[at + 1]) - a[at - 1] * (x[at] - x[at - 1]) - b[at] * (x[at] - x[at - n]) +
           b[at + n] * (x[at] - x[at + n]);
}

PITH_FOR_2D(hydro_velocities, k, j, (VALUE, pith_index, n), (VALUE, double, s), (IN, double, a),
            (IN, double, b), (IN, double, r), (IN, double, z), (INOUT, double, u), (INOUT, double, v))
{
    u[k * n + j] += s * face_force(a, b, z, k * n + j, n);
    v[k * n + j] += s * face_force(a, b, r, k * n + j, n);
}

PITH_FOR_2D(hydro_positions, k, j, (VALUE, pith_index, n), (VALUE, double, t), (IN, double, u),
            (IN, double, v), (IN, double, r), (IN, double, z), (OUT, double, new_r), (OUT, double, new_z))
{
    new_r[k * n + j] = r[k * n + j] + t * u[k * n + j];
    new_z[k * n + j] = z[k * n + j] + t * v[k * n + j];
}

/* 21: P += C V, where V is 25 by 25. */
PITH_FOR_2D(narrow_product, i, j, (IN, double, c), (IN, double, v), (INOUT, double, p))
{
    for (int k = 0; k < 25; k++)
        p[i * 25 + j] += c[i * 25 + k] * v[k * 25 + j];
}

/* 22 */
PITH_FOR(planck_distribution, k, (IN, double, u), (IN, double, v), (IN, double, x), (OUT, double, y),
         (OUT, double, w))
{
    y[k] = u[k] / v[k];
    w[k] = x[k] / (exp(y[k]) - 1);
}

/* 24 */
PITH_REDUCE(first_minimum, k, (MINLOC, pith_loc_f64, least), (IN, double, x))
{
    *least = pith_minloc(*least, x[k], k);
}

/* NOLINTEND(bugprone-implicit-widening-of-multiplication-result) */
