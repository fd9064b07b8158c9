#include "workloads/fixture.h"

static void expect_overlaps(const char *variant, double relative)
{
    problem p = small_problem("expdist", variant);
    give(&p, "a", 2, NUMBERS(0, 1, 0, 2));
    give(&p, "b", 3, NUMBERS(0, 1, 3, 0, 0, 2));
    give(&p, "scale_a", 0, NUMBERS(1, 2));
    give(&p, "scale_b", 0, NUMBERS(1, 3, 2));
    solve(&p);
    assert_output(&p, "cost", relative, NUMBERS(2.798008519935));
    problem_release(&p);

    /* Equal terms, on which a running sum drifts most. Only a GPU has the time for the published size. */
    const pith_index n = pith_device_describe(test_device)->is_gpu ? 16384 : 700;
    double *ones = test_zeros(2 * n, sizeof *ones);
    for (pith_index i = 0; i < 2 * n; i++)
        ones[i] = 1;
    p = small_problem("expdist", variant);
    give(&p, "a", n, ones, 2 * n);
    give(&p, "b", n, test_zeros(2 * n, sizeof(double)), 2 * n);
    give(&p, "scale_a", 0, ones, n);
    give(&p, "scale_b", 0, ones, n);
    solve(&p);
    assert_output(&p, "cost", relative, NUMBERS((double)(n * n) / M_E));
    problem_release(&p);
}

static void test_expdist(void **state)
{
    (void)state;
    expect_overlaps("variant=f32", 5e-6);
    expect_overlaps("variant=f64", 1e-12);
}

static void test_expdist_boundaries(void **state)
{
    (void)state;
    solve_with("expdist", "n_a=1 n_b=1");
    solve_with("expdist", "n_a=128 n_b=129 variant=f64");
    solve_with("expdist", "n_a=1 n_b=40000");
    solve_with("expdist", "n_a=40000 n_b=1 variant=f64");
}

static void test_expdist_refuses(void **state)
{
    (void)state;
    assert_unusable(given(small_problem("expdist", ""), "scale_a", 0, NUMBERS(1, 0, 1, 1)),
                    "scale_a[1] is 0");
    assert_unusable(given(small_problem("expdist", "variant=f64"), "scale_b", 0, NUMBERS(1, 1, -2, 1)),
                    "scale_b[2] is -2");
}

WORKLOAD_TESTS(expdist, cmocka_unit_test(test_expdist), cmocka_unit_test(test_expdist_boundaries),
               cmocka_unit_test(test_expdist_refuses));
