#include "harness/elements.h"
#include "workloads/catalog.h"

void expdist_check(const problem *p, findings *found)
{
    const pith_type type = is_variant(p, "f32") ? PITH_F32 : PITH_F64;
    const pith_index n_a = whole(p, "n_a");
    const pith_index n_b = whole(p, "n_b");
    const void *a = input(p, "a");
    const void *b = input(p, "b");
    const void *scale_a = input(p, "scale_a");
    const void *scale_b = input(p, "scale_b");
    /* A million equal terms drift by more than the tolerance in double, so runs are joined in long double. */
    enum { RUN = 1024 };
    long double total = 0;
#pragma omp parallel for
    for (pith_index i = 0; i < n_a; i++) {
        long double row = 0;
        for (pith_index start = 0; start < n_b; start += RUN) {
            double sum = 0;
            for (pith_index j = start; j < start + RUN && j < n_b; j++) {
                double distance2 = pow(number_at(type, a, i) - number_at(type, b, j), 2) +
                                   pow(number_at(type, a, n_a + i) - number_at(type, b, n_b + j), 2);
                sum += exp(-distance2 / (number_at(type, scale_a, i) + number_at(type, scale_b, j)));
            }
            row += sum;
        }
#pragma omp critical(expdist_total)
        total += row;
    }
    const double expected = (double)total;
    expect_near(found, output(p, "cost"), 0, expected, (type == PITH_F32 ? 2e-5 : 1e-11) * expected + 1e-25);
}
