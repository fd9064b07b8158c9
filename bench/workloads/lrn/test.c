#include "workloads/fixture.h"

static problem three_channels(const char *settings, const double *x, pith_index count)
{
    problem p = small_problem("lrn", settings);
    give_shaped(&p, "x", PITH_SHAPE(1, 3, 1, 1, 1), x, count);
    return p;
}

static void test_lrn(void **state)
{
    (void)state;
    problem p = three_channels("window=3 alpha=3", NUMBERS(1, 2, 3));
    solve(&p);
    assert_output(&p, "y", 1e-6, NUMBERS(0.26084743, 0.26239862, 0.41450066));
    problem_release(&p);

    p = three_channels("window=3 alpha=3 variant=backward", NUMBERS(1, 2, 3));
    give_shaped(&p, "dy", PITH_SHAPE(1, 3, 1, 1, 1), NUMBERS(1, -1, 2));
    solve(&p);
    assert_output(&p, "dx", 3e-6, NUMBERS(0.22187544, -0.38678644, 0.08858865));
    problem_release(&p);

    assert_unusable(small_problem("lrn", "window=4"), "an odd window");
    assert_unusable(three_channels("", NUMBERS(1, INFINITY, 3)), "x[0, 1, 0, 0, 0] is inf");
    assert_check_sees(small_problem("lrn", "alpha=0"), "alpha", "0.000122", "y[");
    assert_check_sees(small_problem("lrn", "window=3 alpha=1.2 variant=backward"), "window", "5", "dx[");
}

static void test_lrn_boundaries(void **state)
{
    (void)state;
    solve_with("lrn", "batch=1 channels=1 depth=1 height=1 width=1");
    solve_with("lrn", "batch=1 channels=67 depth=1 height=1 width=513 variant=backward");
    solve_with("lrn", "window=15 channels=67 alpha=100 k=0.01 beta=2");
    solve_with("lrn", "window=15 channels=67 alpha=100 k=0.01 beta=2 variant=backward");
    solve_with("lrn", "window=1 alpha=0 k=100 beta=0 variant=backward");

    problem p =
        three_channels("window=15 alpha=100 k=0.01 beta=2 variant=backward", NUMBERS(1e8, -1e-30, -1e8));
    give_shaped(&p, "dy", PITH_SHAPE(1, 3, 1, 1, 1), NUMBERS(1e-8, 1e8, 1e8));
    solve(&p);
    problem_release(&p);
}

WORKLOAD_TESTS(lrn, cmocka_unit_test(test_lrn), cmocka_unit_test(test_lrn_boundaries));
