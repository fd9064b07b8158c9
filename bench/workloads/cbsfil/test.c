#include "workloads/fixture.h"

static void test_cbsfil(void **state)
{
    (void)state;
    problem p = small_problem("cbsfil", "");
    give(&p, "image", 3, NUMBERS(1, 2, 3, 4, 5, 6));
    solve(&p);
    assert_output(&p, "image", 1e-5, NUMBERS(0.148784, 1.403065, 2.628155, 4.477926, 5.733155, 6.911615));
    problem_release(&p);

    p = small_problem("cbsfil", "");
    give(&p, "image", 1, NUMBERS(1));
    solve(&p);
    assert_output(&p, "image", 1e-5, NUMBERS(0.861561));
    problem_release(&p);

    p = small_problem("cbsfil", "");
    ((float *)give_zeros(&p, "image", PITH_SHAPE(41, 41)))[20 * 41 + 20] = 1;
    solve(&p);
    for (int i = 0; i < 41 * 41; i++)
        assert_near(output_at(&p, "image", i),
                    3 * pow(sqrt(3) - 2, fabs(i % 41 - 20.0) + fabs(floor(i / 41.0) - 20)), 3e-6);
    problem_release(&p);

    p = small_problem("cbsfil", "");
    float *constant = give_zeros(&p, "image", PITH_SHAPE(12, 150));
    for (int i = 0; i < 12 * 150; i++)
        constant[i] = 7;
    solve(&p);
    for (int i = 0; i < 12 * 150; i++)
        assert_near(output_at(&p, "image", i), 7, 2e-5);
    problem_release(&p);
}

static void test_cbsfil_boundaries(void **state)
{
    (void)state;
    solve_with("cbsfil", "width=65535 height=1");
    solve_with("cbsfil", "width=11 height=65");
    solve_with("cbsfil", "width=128 height=76");
}

static void test_cbsfil_in_place(void **state)
{
    (void)state;
    solve_with("cbsfil", "width=65536 height=1");
    solve_with("cbsfil", "width=11 height=5959");
    solve_with("cbsfil", "width=1024 height=65");
    solve_with("cbsfil", "width=301 height=219");
    solve_with("cbsfil", "width=2052 height=131"); /* tiles meet at corners */
}

static void test_cbsfil_refuses(void **state)
{
    (void)state;
    assert_value_refused("cbsfil", "image", 3e38, "image[202, 300]");
}

WORKLOAD_TESTS(cbsfil, cmocka_unit_test(test_cbsfil), cmocka_unit_test(test_cbsfil_boundaries),
               cmocka_unit_test(test_cbsfil_in_place), cmocka_unit_test(test_cbsfil_refuses));
