#include "workloads/catalog.h"

static void check_dot(const problem *p, findings *found)
{
    const pith_index n = whole(p, "n");
    const double *b = input(p, "b");
    const double *c = input(p, "c");
    long double total = 0;
    double tolerance = 0;
#pragma omp parallel reduction(+ : tolerance)
    {
        long double sum = 0;
        long double lost = 0; /* Kahan's compensation */
#pragma omp for
        for (pith_index i = 0; i < n; i++) {
            long double product = (long double)b[i] * c[i];
            long double term = product - lost;
            long double next = sum + term;
            lost = (next - sum) - term;
            sum = next;
            tolerance += (double)(1e-14L * fabsl(product));
        }
#pragma omp critical
        total += sum;
    }
    expect_near(found, output(p, "sum"), 0, (double)total, tolerance);
}

void stream_check(const problem *p, findings *found)
{
    if (is_variant(p, "dot")) {
        check_dot(p, found);
        return;
    }
    const pith_index n = whole(p, "n");
    const long double s = real(p, "scalar");
    const double *b = input(p, "b");
    const double *c = input(p, "c");
    const array *a = output(p, "a");

    /* Each of the four is a weighted sum of b and c. */
    const long double of_b = is_variant(p, "scale") ? s : 1;
    const long double of_c = is_variant(p, "triad") ? s : is_variant(p, "add");
    const long double error = is_variant(p, "copy") ? 0 : 0x1p-51L * (1 + fabsl(s));
#pragma omp parallel for
    for (pith_index i = 0; i < n; i++)
        expect_near(found, a, i, (double)(of_b * b[i] + of_c * c[i]),
                    (double)(error * fabs(b[i]) + error * fabs(c[i])));
}
