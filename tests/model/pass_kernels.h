/* A kernel for each pass that the random ones reach only at sizes too small for it. The comments are what
 * --explain must say of their lines; tests/compiler/test_explain.py holds it to them. */
#include <pith/kernel.h>

PITH_FOR_2D(lower_product, i, j, (VALUE, pith_index, m), (VALUE, pith_index, n), (IN, double, a),
            (IN, double, b), (INOUT, double, c))
{
    if (j > i) /* CPU: without this test */
        return;
    for (pith_index k = 0; k < m; k++)               /* CPU, GPU: of each of 4 rows run in step */
        c[i * n + j] += a[i * m + k] * b[k * n + j]; /* CPU, GPU: stays in a variable */
}

PITH_FOR(running_mean, j, (VALUE, pith_index, m), (VALUE, pith_index, n), (IN, double, x), (INOUT, double, y))
{
    for (pith_index i = 1; i < m; i++)                          /* GPU: loads for 32 turns */
        y[i * n + j] = (y[(i - 1) * n + j] + x[i * n + j]) / 2; /* CPU, GPU: the next turn takes */
}

PITH_FOR_2D(turned, i, j, (VALUE, pith_index, m), (VALUE, pith_index, n), (IN, float, x), (OUT, float, y))
{
    y[j * m + i] = x[i * n + j];
}

PITH_FOR_2D(rotated, i, j, (VALUE, pith_index, n), (IN, float, x), (OUT, float, y))
{
    y[i * n + j] = x[i * n + (j + 1) % n]; /* CPU: once for each run */
}

/* Its name is the one above and that of a version of it. */
PITH_FOR(rotated_interior, i, (IN, float, x), (OUT, float, y))
{
    y[i] = x[i + 1];
}

PITH_FOR_2D(count_residues, i, j, (VALUE, int, bins), (INOUT, int32_t, counts))
{
    pith_atomic_add(&counts[(3 * i + j) % bins], 1); /* CPU, GPU: go to copies */
}

PITH_FOR(first_in_bin, i, (IN, int32_t, bin), (INOUT, int32_t, counts), (OUT, int32_t, tickets))
{
    tickets[i] = pith_atomic_add(&counts[bin[i]], 1);
    pith_atomic_add(&counts[0], 1); /* CPU, GPU: stay atomic */
}

PITH_FOR(by_cases, i, (IN, int32_t, kind), (OUT, int32_t, y))
{
    switch (kind[i]) { /* CPU, GPU: no pass handles a switch */
    case 0:
        y[i] = 1;
        break;
    default:
        y[i] = 2;
    }
}

typedef struct particle {
    double x[2], mass, v[2];
} particle;

PITH_FOR(drift, i, (INOUT, particle, all),
         (OUT, float, marks)) /* GPU: records of 'marks' pass through scratch */
{
    for (int d = 0; d < 2; d++) {
        all[i].v[d] /= all[i].mass;
        all[i].x[d] += all[i].v[d];
    }
    for (int k = 1; k < 7; k++)
        marks[7 * i + k] = (float)k;
}

/* Neither subscript moves evenly, so no turn may count on what the last one stored. */
PITH_FOR(tally_unevenly, i, (VALUE, int, n), (IN, int32_t, keys), (INOUT, int32_t, by_key),
         (INOUT, int32_t, by_square))
{
    for (pith_index j = 0; j < n; j++)
        by_key[i * n + keys[j]] = by_key[i * n + keys[j]] + 1;
    for (pith_index j = 1; j * j < n; j++)
        by_square[i * n + j * j] = by_square[i * n + j * j - j] + 1;
}

/* One declaration and a loop look like a `for`, but this variable outlives its loop. */
static inline int power_above(int n)
{
    int power = 1;
    while (power <= n)
        power *= 2;
    return power;
}

PITH_FOR(round_up, i, (OUT, int32_t, powers))
{
    powers[i] = power_above((int)i);
}

/* The first test is made twice, and the second lies within one that differs between iterations. */
PITH_FOR(blend, i, (VALUE, bool, keeps), (VALUE, int, mode), (IN, float, x), (INOUT, float, y))
{
    float term = 2 * x[i];
    if (keeps) /* CPU: this test is made before the body */
        term += y[i];
    if (i % 3 > 0) {
        if (mode == 2) /* CPU: this test is made before the body */
            term -= x[0];
        else
            y[i] = term;
    }
    if (keeps)
        y[i] += term;
}
