/* Finite elements and finite volumes. */
#include <pith/kernel.h>

/* NOLINTBEGIN(bugprone-implicit-widening-of-multiplication-result): subscripts fit an int */

/* The gradient in each spectral element's own coordinates. `d` differentiates along a line of nodes. */
PITH_FOR_4D(spectral_gradient, e, k, j, i, (FIXED, int, nodes), (IN, double, d), (IN, double, u),
            (OUT, double, ur), (OUT, double, us), (OUT, double, ut))
{
    const double *element = &u[e * nodes * nodes * nodes];
    double r = 0, s = 0, t = 0;
    for (int l = 0; l < nodes; l++) {
        r += d[i * nodes + l] * element[(k * nodes + j) * nodes + l];
        s += d[j * nodes + l] * element[(k * nodes + l) * nodes + i];
        t += d[k * nodes + l] * element[(l * nodes + j) * nodes + i];
    }
    pith_index at = ((e * nodes + k) * nodes + j) * nodes + i;
    ur[at] = r;
    us[at] = s;
    ut[at] = t;
}

/* Adds each linear triangle's part of the Laplacian of u to its corners. */
PITH_FOR(assemble_residual, e, (IN, int32_t, corners), (IN, double, points), (IN, double, u),
         (INOUT, double, residual))
{
    pith_index node[3];
    for (int a = 0; a < 3; a++)
        node[a] = corners[3 * e + a];
    double bx[3], by[3];
    for (int a = 0; a < 3; a++) {
        pith_index next = node[(a + 1) % 3], last = node[(a + 2) % 3];
        bx[a] = points[2 * next + 1] - points[2 * last + 1];
        by[a] = points[2 * last] - points[2 * next];
    }
    double area = 0.5 * fabs(bx[0] * by[1] - bx[1] * by[0]);
    for (int a = 0; a < 3; a++) {
        double sum = 0;
        for (int b = 0; b < 3; b++)
            sum += (bx[a] * bx[b] + by[a] * by[b]) * u[node[b]];
        pith_atomic_add(&residual[node[a]], sum / (4 * area));
    }
}

/* Each cell of a pipe has m conserved quantities, which change by what flows through its two ends. */
PITH_FOR_2D(update_conserved, cell, c, (VALUE, int, m), (VALUE, double, dt), (IN, double, volume),
            (IN, double, flux), (INOUT, double, u))
{
    u[cell * m + c] -= dt / volume[cell] * (flux[(cell + 1) * m + c] - flux[cell * m + c]);
}

/* y = A x, for compressed sparse rows. */
PITH_FOR(csr_product, i, (IN, int32_t, start), (IN, int32_t, column), (IN, double, value), (IN, double, x),
         (OUT, double, y))
{
    double sum = 0;
    for (int k = start[i]; k < start[i + 1]; k++)
        sum += value[k] * x[column[k]];
    y[i] = sum;
}

/* NOLINTEND(bugprone-implicit-widening-of-multiplication-result) */
