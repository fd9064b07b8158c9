#include "workloads/fixture.h"

static void expect_reversal(const char *settings, const double *expected, pith_index count)
{
    problem p = small_problem("reverse", settings);
    give(&p, "data", 0, NUMBERS(7, -2, 0, 9, 4));
    expect_answer(&p, "data", 0, expected, count);
}

static void test_reverse(void **state)
{
    (void)state;
    expect_reversal("passes=1", NUMBERS(4, 9, 0, -2, 7));
    expect_reversal("passes=2", NUMBERS(7, -2, 0, 9, 4));
    expect_reversal("passes=3", NUMBERS(4, 9, 0, -2, 7));

    double descending[256];
    for (int i = 0; i < 256; i++)
        descending[i] = 255 - i;
    problem p = small_problem("reverse", "n=256 passes=101");
    expect_answer(&p, "data", 0, descending, 256);
}

static void test_reverse_boundaries(void **state)
{
    (void)state;
    solve_with("reverse", "n=1 passes=1");
    solve_with("reverse", "n=4096 passes=3");
}

WORKLOAD_TESTS(reverse, cmocka_unit_test(test_reverse), cmocka_unit_test(test_reverse_boundaries));
