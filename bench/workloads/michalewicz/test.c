#include "workloads/fixture.h"

static void expect_michalewicz(double f, const double *point, pith_index dim)
{
    problem p = small_problem("michalewicz", "");
    give(&p, "x", dim, point, dim);
    expect_answer(&p, "minimum", 3e-6, NUMBERS(f));
}

static void test_michalewicz(void **state)
{
    (void)state;
    expect_michalewicz(-1.0009766, NUMBERS(M_PI / 2, M_PI / 2));
    expect_michalewicz(-1.8013034, NUMBERS(2.202906, 1.570796));
    expect_michalewicz(-4.687658, NUMBERS(2.202906, 1.570796, 1.284992, 1.923058, 1.720470));
    expect_michalewicz(0.650409, NUMBERS(3.85));
}

static void test_michalewicz_boundaries(void **state)
{
    (void)state;
    solve_with("michalewicz", "n=1 dim=1");
    solve_with("michalewicz", "n=257 dim=32");
}

WORKLOAD_TESTS(michalewicz, cmocka_unit_test(test_michalewicz),
               cmocka_unit_test(test_michalewicz_boundaries));
