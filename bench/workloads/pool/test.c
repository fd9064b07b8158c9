#include "workloads/fixture.h"

static void test_pool(void **state)
{
    (void)state;
#define WINDOW "height=3 width=3 kernel_h=3 kernel_w=3 stride_h=2 stride_w=2"
    problem p = small_problem("pool", WINDOW);
    give_shaped(&p, "dy", PITH_SHAPE(1, 1, 2, 2), NUMBERS(4, 8, 12, 16));
    solve(&p);
    assert_output(&p, "dx", 0, NUMBERS(1, 3, 2, 4, 10, 6, 3, 7, 4));
    problem_release(&p);

    p = small_problem("pool", WINDOW " variant=max_nhwc");
    give_shaped(&p, "dy", PITH_SHAPE(1, 2, 2, 1), NUMBERS(4, 8, 12, 16));
    give_shaped(&p, "x", PITH_SHAPE(1, 3, 3, 1), NUMBERS(1, 7, 2, 3, 5, 7, 6, 4, 0));
    solve(&p);
    assert_memory_equal(input(&p, "y"), ((float[]){7, 7, 6, 7}), 4 * sizeof(float));
    assert_output(&p, "dx", 0, NUMBERS(0, 12, 0, 0, 0, 24, 12, 0, 0));
    problem_release(&p);
}

static void test_pool_boundaries(void **state)
{
    (void)state;
    solve_with("pool", "height=1 width=1 kernel_h=1 kernel_w=1 pad_h=0 pad_w=0");
    solve_with("pool", "height=130 width=300 kernel_h=2 kernel_w=3 stride_h=64 stride_w=64 variant=avg_nhwc");
    solve_with("pool", "batch=1 height=70 width=2 kernel_h=64 stride_h=1 pad_h=63 pad_w=10 exclusive=0");
    solve_with("pool", "batch=1 channels=1 height=9 width=5 kernel_w=64 stride_w=1 pad_w=63");
    solve_with("pool", "batch=1 channels=1 height=9 width=520 kernel_h=2 kernel_w=2 stride_h=3 stride_w=3");
    solve_with("pool",
               "batch=1 channels=33 height=81 kernel_h=5 stride_h=7 pad_h=4 pad_w=0 variant=max_nhwc");
}

static void test_pool_with_other_parameters_fails(void **state)
{
    (void)state;
    assert_check_sees(small_problem("pool", ""), "exclusive", "0", ", not ");
}

static void test_pool_refuses(void **state)
{
    (void)state;
    assert_value_refused("pool", "dy", NAN, "dy[2, 4, 7, 9]");
    assert_unusable(small_problem("pool", "pad_h=11"), "pad_h < kernel_h");
    assert_unusable(small_problem("pool", "width=8"), "kernel_w <= width + 2 * pad_w");
    assert_unusable(small_problem("pool", "variant=avg_nhwc width=1000000 channels=1000000"),
                    "2^30 elements");
}

WORKLOAD_TESTS(pool, cmocka_unit_test(test_pool), cmocka_unit_test(test_pool_boundaries),
               cmocka_unit_test(test_pool_with_other_parameters_fails), cmocka_unit_test(test_pool_refuses));
