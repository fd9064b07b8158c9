/* Four of the loops in ISPC. Each function is the loop's body under `foreach`, for part of its range. */

export void gemm_row(uniform int i, uniform int m, uniform int n, uniform double alpha, uniform double beta,
                     const uniform double a[], const uniform double b[], uniform double c[])
{
    foreach (j = 0 ... n) {
        double sum = 0;
        for (uniform int k = 0; k < m; k++)
            sum += a[i * m + k] * b[k * n + j];
        c[i * n + j] = alpha * sum + beta * c[i * n + j];
    }
}

export void tridiagonal_part(uniform int begin, uniform int end, uniform int levels, uniform int n,
                             const uniform double a[], const uniform double b[], const uniform double c[],
                             const uniform double d[], uniform double x[])
{
    foreach (i = begin ... end) {
        double upper[80];
        upper[0] = c[i] / b[i];
        x[i] = d[i] / b[i];
        for (uniform int k = 1; k < levels; k++) {
            double pivot = b[k * n + i] - a[k * n + i] * upper[k - 1];
            upper[k] = c[k * n + i] / pivot;
            x[k * n + i] = (d[k * n + i] - a[k * n + i] * x[(k - 1) * n + i]) / pivot;
        }
        for (uniform int k = levels - 2; k >= 0; k--)
            x[k * n + i] -= upper[k] * x[(k + 1) * n + i];
    }
}

export void escape_time_row(uniform int y, uniform int m, uniform int n, uniform int limit, uniform int steps[])
{
    foreach (x = 0 ... n) {
        double cr = -2 + 2.6d * (double)x / n, ci = -1.2d + 2.4d * (double)y / m;
        double zr = 0, zi = 0;
        int k = 0;
        while (k < limit && zr * zr + zi * zi <= 4) {
            double next = zr * zr - zi * zi + cr;
            zi = 2 * zr * zi + ci;
            zr = next;
            k++;
        }
        steps[y * n + x] = k;
    }
}

export void all_pairs_part(uniform int begin, uniform int end, uniform int n, uniform double softening,
                           const uniform double x[], const uniform double y[], const uniform double z[],
                           const uniform double mass[], uniform double ax[], uniform double ay[],
                           uniform double az[])
{
    foreach (i = begin ... end) {
        double sx = 0, sy = 0, sz = 0;
        for (uniform int j = 0; j < n; j++) {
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
}
