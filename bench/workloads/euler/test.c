#include "workloads/fixture.h"

/* Between the waves the exact density is 0.42632 and 0.26557, and the velocity 0.92745. */
static void test_euler_solves_sods_tube(void **state)
{
    (void)state;
    if (test_backend_is("check"))
        skip(); /* it would record six million iterations */
    problem p = small_problem("euler", "nx=400 ny=2 steps=450");
    solve(&p);
    assert_near(output_at(&p, "time", 0), 0.2, 1e-15);
    assert_near(output_at(&p, "state", 232), 0.42632, 1e-3);
    assert_near(output_at(&p, "state", 312), 0.26557, 1e-3);
    assert_near(output_at(&p, "state", 800 + 312) / output_at(&p, "state", 312), 0.92745, 1e-3);
    problem_release(&p);
}

static void test_euler_boundaries(void **state)
{
    (void)state;
    solve_with("euler", "nx=2 ny=2 steps=3");
    solve_with("euler", "nx=5 ny=33 steps=20 variant=blast");
}

static void test_euler_with_other_parameters_fails(void **state)
{
    (void)state;
    assert_check_sees(small_problem("euler", ""), "steps", "7", ", not ");
    assert_check_sees(small_problem("euler", ""), "variant", "blast", ", not ");
}

WORKLOAD_TESTS(euler, cmocka_unit_test(test_euler_solves_sods_tube), cmocka_unit_test(test_euler_boundaries),
               cmocka_unit_test(test_euler_with_other_parameters_fails));
