#include "workloads/fixture.h"

static void expect_softmax(const char *settings)
{
    const double a = 0.09003057;
    const double b = 0.24472847;
    const double c = 0.66524096;
    const double third = 1.0 / 3;
    problem p = small_problem("softmax", settings);
    give(&p, "x", 3, NUMBERS(1, 2, 3, 1001, 1002, 1003, -1003, -1002, -1001, 7, 7, 7, -3e38, 3e38, 0));
    expect_answer(&p, "y", 1e-6, NUMBERS(a, b, c, a, b, c, a, b, c, third, third, third, 0, 1, 0));

    p = small_problem("softmax", settings);
    give(&p, "x", 1, NUMBERS(-5, 1e30));
    expect_answer(&p, "y", 0, NUMBERS(1, 1));
}

static void test_softmax(void **state)
{
    (void)state;
    expect_softmax("variant=team");
    expect_softmax("variant=row");
}

static void test_softmax_boundaries(void **state)
{
    (void)state;
    solve_with("softmax", "rows=1 cols=1");
    solve_with("softmax", "rows=9 cols=1024");
    solve_with("softmax", "rows=3 cols=1025");
    solve_with("softmax", "rows=2 cols=65536");
    solve_with("softmax", "rows=2 cols=65536 variant=row");
}

WORKLOAD_TESTS(softmax, cmocka_unit_test(test_softmax), cmocka_unit_test(test_softmax_boundaries));
