/* PolyBench's dense linear algebra and statistics. Matrices are row-major. */
#include <pith/kernel.h>

/* NOLINTBEGIN(bugprone-implicit-widening-of-multiplication-result): subscripts fit an int */

/* ---- Products of matrices ---- */

/* C = alpha A B + beta C, where A has m columns and B has n. */
PITH_FOR_2D(gemm, i, j, (VALUE, int, m), (VALUE, int, n), (VALUE, double, alpha), (VALUE, double, beta),
            (IN, double, a), (IN, double, b), (INOUT, double, c))
{
    double sum = 0;
    for (int k = 0; k < m; k++)
        sum += a[i * m + k] * b[k * n + j];
    c[i * n + j] = alpha * sum + beta * c[i * n + j];
}

/* C = A B */
PITH_FOR_2D(matrix_product, i, j, (IN, double, a, RANK(2)), (IN, double, b, RANK(2)),
            (OUT, double, c, RANK(2)))
{
    double sum = 0;
    for (pith_index k = 0; k < PITH_EXTENT(a, 1); k++)
        sum += PITH_AT(a, i, k) * PITH_AT(b, k, j);
    PITH_AT(c, i, j) = sum;
}

/* C = alpha A B + beta C, where A is symmetric and only its lower triangle is stored. */
PITH_FOR_2D(symm, i, j, (VALUE, int, m), (VALUE, int, n), (VALUE, double, alpha), (VALUE, double, beta),
            (IN, double, a), (IN, double, b), (INOUT, double, c))
{
    double sum = 0;
    for (int k = 0; k < m; k++)
        sum += (k <= i ? a[i * m + k] : a[k * m + i]) * b[k * n + j];
    c[i * n + j] = alpha * sum + beta * c[i * n + j];
}

/* The lower triangle of C = alpha A A' + beta C. */
PITH_FOR_2D(syrk, i, j, (VALUE, int, m), (VALUE, int, n), (VALUE, double, alpha), (VALUE, double, beta),
            (IN, double, a), (INOUT, double, c))
{
    if (j > i)
        return;
    double sum = 0;
    for (int k = 0; k < m; k++)
        sum += a[i * m + k] * a[j * m + k];
    c[i * n + j] = alpha * sum + beta * c[i * n + j];
}

/* The lower triangle of C = alpha (A B' + B A') + beta C. */
PITH_FOR_2D(syr2k, i, j, (VALUE, pith_index, m), (VALUE, pith_index, n), (VALUE, double, alpha),
            (VALUE, double, beta), (IN, double, a), (IN, double, b), (INOUT, double, c))
{
    if (j <= i) {
        c[i * n + j] *= beta;
        for (pith_index k = 0; k < m; k++)
            c[i * n + j] += alpha * (a[i * m + k] * b[j * m + k] + b[i * m + k] * a[j * m + k]);
    }
}

/* C = alpha A' B, where A is lower triangular with a unit diagonal. */
PITH_FOR_2D(trmm, i, j, (VALUE, pith_index, m), (VALUE, pith_index, n), (VALUE, double, alpha),
            (IN, double, a), (IN, double, b), (OUT, double, c))
{
    double sum = b[i * n + j];
    for (pith_index k = i + 1; k < m; k++)
        sum += a[k * m + i] * b[k * n + j];
    c[i * n + j] = alpha * sum;
}

/* B(r, q, p) is the sum over s of A(r, q, s) C(s, p). */
PITH_FOR_3D(doitgen, r, q, p, (VALUE, int, m), (VALUE, int, n), (IN, double, a), (IN, double, c),
            (OUT, double, b))
{
    double sum = 0;
    for (int s = 0; s < n; s++)
        sum += a[(r * m + q) * n + s] * c[s * n + p];
    b[(r * m + q) * n + p] = sum;
}

/* ---- Matrices and vectors ---- */

/* y = A x, where A has n columns. */
PITH_FOR(matrix_vector, i, (VALUE, int, n), (IN, double, a), (IN, double, x), (OUT, double, y))
{
    double sum = 0;
    for (int j = 0; j < n; j++)
        sum += a[i * n + j] * x[j];
    y[i] = sum;
}

/* y = A' x, where A has m rows and n columns. */
PITH_FOR(transposed_vector, j, (VALUE, pith_index, m), (VALUE, pith_index, n), (IN, double, a),
         (IN, double, x), (OUT, double, y))
{
    double sum = 0;
    for (pith_index i = 0; i < m; i++)
        sum += a[i * n + j] * x[i];
    y[j] = sum;
}

/* x1 += A y1 and x2 += A' y2 */
PITH_FOR(mvt, i, (VALUE, int, n), (IN, double, a), (IN, double, y1), (IN, double, y2), (INOUT, double, x1),
         (INOUT, double, x2))
{
    for (int j = 0; j < n; j++)
        x1[i] += a[i * n + j] * y1[j];
    for (int j = 0; j < n; j++)
        x2[i] += a[j * n + i] * y2[j];
}

/* y = alpha A x + beta B x */
PITH_FOR(gesummv, i, (VALUE, int, n), (VALUE, double, alpha), (VALUE, double, beta), (IN, double, a),
         (IN, double, b), (IN, double, x), (OUT, double, y))
{
    double ax = 0, bx = 0;
    for (int j = 0; j < n; j++) {
        ax += a[i * n + j] * x[j];
        bx += b[i * n + j] * x[j];
    }
    y[i] = alpha * ax + beta * bx;
}

/* A += u1 v1' + u2 v2' */
PITH_FOR_2D(rank_two_update, i, j, (VALUE, int, n), (IN, double, u1), (IN, double, v1), (IN, double, u2),
            (IN, double, v2), (INOUT, double, a))
{
    a[i * n + j] += u1[i] * v1[j] + u2[i] * v2[j];
}

/* x = beta x + z */
PITH_FOR(scale_and_add, i, (VALUE, double, beta), (IN, double, z), (INOUT, double, x))
{
    x[i] = beta * x[i] + z[i];
}

/* ---- Statistics of m samples of n variables ---- */

PITH_FOR(column_means, j, (VALUE, int, m), (VALUE, int, n), (IN, double, data), (OUT, double, mean))
{
    double sum = 0;
    for (int i = 0; i < m; i++)
        sum += data[i * n + j];
    mean[j] = sum / m;
}

PITH_FOR_2D(covariance, i, j, (VALUE, int, m), (VALUE, int, n), (IN, double, data), (IN, double, mean),
            (OUT, double, c))
{
    if (j < i)
        return;
    double sum = 0;
    for (int k = 0; k < m; k++)
        sum += (data[k * n + i] - mean[i]) * (data[k * n + j] - mean[j]);
    c[i * n + j] = sum / (m - 1);
    c[j * n + i] = sum / (m - 1);
}

PITH_FOR(column_deviations, j, (VALUE, int, m), (VALUE, int, n), (IN, double, data), (IN, double, mean),
         (OUT, double, deviation))
{
    double sum = 0;
    for (int i = 0; i < m; i++) {
        double d = data[i * n + j] - mean[j];
        sum += d * d;
    }
    double sigma = sqrt(sum / m);
    deviation[j] = sigma > 0.1 ? sigma : 1;
}

PITH_FOR_2D(standard_scores, i, j, (VALUE, int, n), (IN, double, data), (IN, double, mean),
            (IN, double, deviation), (OUT, double, z))
{
    z[i * n + j] = (data[i * n + j] - mean[j]) / deviation[j];
}

PITH_FOR_2D(correlation, i, j, (VALUE, int, m), (VALUE, int, n), (IN, double, z), (OUT, double, c))
{
    double sum = 0;
    for (int k = 0; k < m; k++)
        sum += z[k * n + i] * z[k * n + j];
    c[i * n + j] = i == j ? 1 : sum / m;
}

/* ---- Graphs ---- */

/* A step of Floyd and Warshall's method: the shortest paths that may also pass through vertex k. */
PITH_FOR_2D(floyd_warshall, i, j, (VALUE, int, n), (VALUE, int, k), (IN, int32_t, path),
            (OUT, int32_t, shorter))
{
    shorter[i * n + j] = pith_min(path[i * n + j], path[i * n + k] + path[k * n + j]);
}

/* NOLINTEND(bugprone-implicit-widening-of-multiplication-result) */
