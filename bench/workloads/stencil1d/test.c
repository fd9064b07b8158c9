#include "workloads/fixture.h"

static void test_stencil1d(void **state)
{
    (void)state;
    problem p = small_problem("stencil1d", "radius=2");
    give(&p, "x", 0, NUMBERS(3, 1, 4, 1, 5, 9, 2));
    expect_answer(&p, "y", 0, NUMBERS(8, 9, 14, 20, 21));

    p = small_problem("stencil1d", "radius=7");
    give(&p, "x", 0, NUMBERS(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16));
    expect_answer(&p, "y", 0, NUMBERS(28, 36, 45, 55, 66, 78, 91, 105, 120, 135));
}

static void test_stencil1d_boundaries(void **state)
{
    (void)state;
    solve_with("stencil1d", "n=1 radius=1");
    solve_with("stencil1d", "n=3 radius=64");
    solve_with("stencil1d", "n=64 radius=64");
    solve_with("stencil1d", "n=65 radius=64");
    solve_with("stencil1d", "n=3585 radius=64");
}

WORKLOAD_TESTS(stencil1d, cmocka_unit_test(test_stencil1d), cmocka_unit_test(test_stencil1d_boundaries));
