/* Finite differences: PolyBench's, and some that it lacks. A grid's last extent is n, and the one before m.
 */
#include <pith/kernel.h>

/* NOLINTBEGIN(bugprone-implicit-widening-of-multiplication-result): subscripts fit an int */

/* ---- Explicit steps ---- */

PITH_FOR(jacobi_1d, i, (IN, double, a), (OUT, double, b))
{
    b[i] = (a[i - 1] + a[i] + a[i + 1]) / 3;
}

PITH_FOR_2D(jacobi_2d, i, j, (VALUE, int, n), (IN, double, a), (OUT, double, b))
{
    b[i * n + j] =
        0.2 * (a[i * n + j] + a[i * n + j - 1] + a[i * n + j + 1] + a[(i - 1) * n + j] + a[(i + 1) * n + j]);
}

PITH_FOR_3D(heat_3d, i, j, k, (VALUE, double, r), (IN, double, a, RANK(3)), (OUT, double, b, RANK(3)))
{
    double centre = PITH_AT(a, i, j, k);
    PITH_AT(b, i, j, k) = centre + r * (PITH_AT(a, i + 1, j, k) - 2 * centre + PITH_AT(a, i - 1, j, k)) +
                          r * (PITH_AT(a, i, j + 1, k) - 2 * centre + PITH_AT(a, i, j - 1, k)) +
                          r * (PITH_AT(a, i, j, k + 1) - 2 * centre + PITH_AT(a, i, j, k - 1));
}

/* Diffusion on a torus. */
PITH_FOR_2D(periodic_diffusion, i, j, (VALUE, int, m), (VALUE, int, n), (VALUE, double, r), (IN, double, u),
            (OUT, double, next))
{
    pith_index north = (i + m - 1) % m, south = (i + 1) % m;
    pith_index west = (j + n - 1) % n, east = (j + 1) % n;
    next[i * n + j] = u[i * n + j] + r * (u[north * n + j] + u[south * n + j] + u[i * n + west] +
                                          u[i * n + east] - 4 * u[i * n + j]);
}

PITH_FOR_3D(box_27, i, j, k, (VALUE, pith_index, m), (VALUE, pith_index, n), (IN, double, weight),
            (IN, double, a), (OUT, double, b))
{
    double sum = 0;
    for (int di = -1; di <= 1; di++)
        for (int dj = -1; dj <= 1; dj++)
            for (int dk = -1; dk <= 1; dk++)
                sum += weight[(di + 1) * 9 + (dj + 1) * 3 + dk + 1] * a[((i + di) * m + j + dj) * n + k + dk];
    b[(i * m + j) * n + k] = sum;
}

/* The length of the gradient, on a grid of spacing h. */
PITH_FOR_2D(gradient_norm, i, j, (VALUE, double, h), (IN, double, u, RANK(2)), (OUT, double, slope, RANK(2)))
{
    double ux = PITH_AT(u, i, j + 1) - PITH_AT(u, i, j - 1);
    double uy = PITH_AT(u, i + 1, j) - PITH_AT(u, i - 1, j);
    PITH_AT(slope, i, j) = sqrt(ux * ux + uy * uy) / (2 * h);
}

/* A leapfrog step of the sine-Gordon equation. */
PITH_FOR_2D(sine_gordon, i, j, (VALUE, double, dt), (IN, double, previous, RANK(2)), (IN, double, u, RANK(2)),
            (OUT, double, next, RANK(2)))
{
    double here = PITH_AT(u, i, j);
    double laplacian =
        PITH_AT(u, i - 1, j) + PITH_AT(u, i + 1, j) + PITH_AT(u, i, j - 1) + PITH_AT(u, i, j + 1) - 4 * here;
    PITH_AT(next, i, j) = 2 * here - PITH_AT(previous, i, j) + dt * dt * (laplacian - sin(here));
}

/* ---- Maxwell's equations on Yee's grid, with a source along the first row ---- */

PITH_FOR_2D(fdtd_ey, i, j, (VALUE, int, n), (VALUE, double, source), (IN, double, hz), (INOUT, double, ey))
{
    if (i == 0)
        ey[j] = source;
    else
        ey[i * n + j] -= 0.5 * (hz[i * n + j] - hz[(i - 1) * n + j]);
}

PITH_FOR_2D(fdtd_ex, i, j, (VALUE, int, n), (IN, double, hz), (INOUT, double, ex))
{
    ex[i * n + j] -= 0.5 * (hz[i * n + j] - hz[i * n + j - 1]);
}

PITH_FOR_2D(fdtd_hz, i, j, (VALUE, int, n), (IN, double, ex), (IN, double, ey), (INOUT, double, hz))
{
    hz[i * n + j] -= 0.7 * (ex[i * n + j + 1] - ex[i * n + j] + ey[(i + 1) * n + j] - ey[i * n + j]);
}

/* ---- Implicit steps ---- */

/* Half a step of Peaceman and Rachford's method for the heat equation on a square whose edge is held at 1:
 * implicit down column j. The elimination keeps its coefficients in p and q. */
PITH_FOR(adi_columns, j, (VALUE, int, n), (VALUE, double, r), (IN, double, u), (OUT, double, p),
         (OUT, double, q), (OUT, double, v))
{
    p[j] = 0;
    q[j] = 1;
    for (int i = 1; i < n - 1; i++) {
        double right = r * u[i * n + j - 1] + (1 - 2 * r) * u[i * n + j] + r * u[i * n + j + 1];
        double pivot = 1 + 2 * r - r * p[(i - 1) * n + j];
        p[i * n + j] = r / pivot;
        q[i * n + j] = (right + r * q[(i - 1) * n + j]) / pivot;
    }
    v[(n - 1) * n + j] = 1;
    for (int i = n - 2; i >= 0; i--)
        v[i * n + j] = p[i * n + j] * v[(i + 1) * n + j] + q[i * n + j];
}

/* The other half: implicit along row i. */
PITH_FOR(adi_rows, i, (VALUE, int, n), (VALUE, double, r), (IN, double, v), (OUT, double, p),
         (OUT, double, q), (OUT, double, u))
{
    p[i * n] = 0;
    q[i * n] = 1;
    for (int j = 1; j < n - 1; j++) {
        double right = r * v[(i - 1) * n + j] + (1 - 2 * r) * v[i * n + j] + r * v[(i + 1) * n + j];
        double pivot = 1 + 2 * r - r * p[i * n + j - 1];
        p[i * n + j] = r / pivot;
        q[i * n + j] = (right + r * q[i * n + j - 1]) / pivot;
    }
    u[i * n + n - 1] = 1;
    for (int j = n - 2; j >= 0; j--)
        u[i * n + j] = p[i * n + j] * u[i * n + j + 1] + q[i * n + j];
}

enum { MAX_LEVELS = 80 };

/* Thomas's algorithm in each of n columns, for a x[k - 1] + b x[k] + c x[k + 1] = d. */
PITH_FOR(tridiagonal_columns, i, (VALUE, int, levels), (VALUE, pith_index, n), (IN, double, a),
         (IN, double, b), (IN, double, c), (IN, double, d), (OUT, double, x))
{
    double upper[MAX_LEVELS];
    upper[0] = c[i] / b[i];
    x[i] = d[i] / b[i];
    for (int k = 1; k < levels; k++) {
        double pivot = b[k * n + i] - a[k * n + i] * upper[k - 1];
        upper[k] = c[k * n + i] / pivot;
        x[k * n + i] = (d[k * n + i] - a[k * n + i] * x[(k - 1) * n + i]) / pivot;
    }
    for (int k = levels - 2; k >= 0; k--)
        x[k * n + i] -= upper[k] * x[(k + 1) * n + i];
}

/* NOLINTEND(bugprone-implicit-widening-of-multiplication-result) */
