#include "workloads/fixture.h"

static void expect_norm(const char *settings, double norm, const double *x, pith_index count)
{
    problem p = small_problem("norm2", settings);
    if (x)
        give(&p, "x", 0, x, count);
    expect_answer(&p, "norm", 1e-7, NUMBERS(norm));
}

static void test_norm2(void **state)
{
    (void)state;
    expect_norm("", 5, NUMBERS(3, -4));
    expect_norm("", 5e20, NUMBERS(3e20, 4e20));
    expect_norm("", 5e20, NUMBERS(0, 0, 0, 3e20, 4e20));
    expect_norm("", 0, NUMBERS(0, 0, 0, 0, 0));
    expect_norm("n=7", 9.539392, NULL, 0);
    expect_norm("n=524288", 2610.6940, NULL, 0);
    expect_norm("n=33554432", 20885.583, NULL, 0);
}

static void test_norm2_boundaries(void **state)
{
    (void)state;
    solve_with("norm2", "n=1");
    solve_with("norm2", "n=4");
}

static void test_norm2_without_a_block_fails(void **state)
{
    (void)state;
    enum { BLOCK = 256, FIRST = 1000000 };
    problem p = small_problem("norm2", "n=4000037");
    solve(&p);
    const float *x = input(&p, "x");
    double block = 0;
    for (int i = FIRST; i < FIRST + BLOCK; i++)
        block += x[i] * x[i];
    assert_caught(&p, output(&p, "norm"), 0, sqrt(pow(output_at(&p, "norm", 0), 2) - block));
    problem_release(&p);
}

WORKLOAD_TESTS(norm2, cmocka_unit_test(test_norm2), cmocka_unit_test(test_norm2_boundaries),
               cmocka_unit_test(test_norm2_without_a_block_fails));
