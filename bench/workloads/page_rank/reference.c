#include "workloads/catalog.h"

#include <omp.h>
#include <stdlib.h>

/* sums[j] = the sum over i of links[i, j] * weights[i]. Each thread owns a strip of the columns. */
static void sum_columns(const int32_t *links, pith_index n, const double *weights, double *sums)
{
    const pith_index width = divide_up(n, omp_get_max_threads());
#pragma omp parallel for
    for (pith_index first = 0; first < n; first += width) {
        const pith_index end = first + width < n ? first + width : n;
        for (pith_index j = first; j < end; j++)
            sums[j] = 0;
        for (pith_index i = 0; i < n; i++)
            for (pith_index j = first; j < end; j++)
                sums[j] += links[i * n + j] * weights[i];
    }
}

static double largest(const double *values, pith_index n)
{
    double top = 0;
    for (pith_index j = 0; j < n; j++)
        top = fmax(top, values[j]);
    return top;
}

void page_rank_check(const problem *p, findings *found)
{
    const pith_index n = whole(p, "n_pages");
    const double d = (float)real(p, "damping");
    const int32_t *links = input(p, "links");
    const uint32_t *out_degree = input(p, "out_degree");
    const float *initial = input(p, "rank");
    double *rank = reference_memory(found, 3 * n, sizeof *rank);
    if (!rank)
        return;
    double *weights = rank + n;
    double *sums = weights + n;
    for (pith_index i = 0; i < n; i++) {
        rank[i] = initial[i];
        weights[i] = 1;
    }
    sum_columns(links, n, weights, sums);
    const double tau = (largest(sums, n) + 16) * 0x1p-24 / (1 - d);

    for (pith_index t = 0; t < whole(p, "iterations"); t++) {
        const double top_before = largest(rank, n);
        for (pith_index i = 0; i < n; i++)
            weights[i] = d * rank[i] / out_degree[i];
        sum_columns(links, n, weights, sums);
        double change = 0;
        for (pith_index j = 0; j < n; j++) {
            const double next = sums[j] + (1 - d) / (double)n;
            change = fmax(change, fabs(next - rank[j]));
            rank[j] = next;
        }
        expect_near(found, output(p, "max_change"), t, change, 2 * tau * fmax(top_before, largest(rank, n)));
    }
    const array *ranks = output(p, "rank");
    for (pith_index j = 0; j < n; j++)
        expect_near(found, ranks, j, rank[j], tau * rank[j]);
    free(rank);
}
