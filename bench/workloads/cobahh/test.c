#include "workloads/fixture.h"

static void test_cobahh(void **state)
{
    (void)state;
    problem p = small_problem("cobahh", "");
    give(&p, "v", 0, NUMBERS(-0.065, -0.050));
    give(&p, "m", 0, NUMBERS(0.05, 0.2));
    give(&p, "h", 0, NUMBERS(0.6, 0.5));
    give(&p, "n", 0, NUMBERS(0.3, 0.4));
    give(&p, "ge", 0, NUMBERS(4e-8, 0));
    give(&p, "gi", 0, NUMBERS(2e-7, 0));
    give(&p, "last_spike", 0, NUMBERS(0.007, 0.0071));
    solve(&p);
    assert_output(&p, "v", 1e-5, NUMBERS(-0.0656465, -0.0491734));
    assert_output(&p, "m", 1e-5, NUMBERS(0.0220093, 0.167195));
    assert_output(&p, "h", 1e-5, NUMBERS(0.614392, 0.507031));
    assert_output(&p, "n", 1e-5, NUMBERS(0.281709, 0.389566));
    assert_output(&p, "ge", 1e-5, NUMBERS(3.27492e-8, 0));
    assert_output(&p, "gi", 1e-5, NUMBERS(1.98010e-7, 0));
    assert_output(&p, "not_refractory", 0, NUMBERS(1, 0));
    problem_release(&p);
}

static void test_cobahh_boundaries(void **state)
{
    (void)state;
    solve_with("cobahh", "neurons=1 t=0 tau_e=1");
    solve_with("cobahh", "neurons=5000 dt=1e-5 t=0.01 tau_e=1e-4");
    solve_with("cobahh", "neurons=5000 t=0.1 tau_e=1e-4");
}

/* Where a rate is 0 / 0, beside those potentials, and where exponentials overflow. */
static void test_cobahh_at_awkward_potentials(void **state)
{
    (void)state;
    problem p = small_problem("cobahh", "");
    give(&p, "v", 0, NUMBERS(-0.050, -0.048, -0.023, -0.05000001, -0.04799999, -0.02300001, -1, 1));
    solve_and_release(&p);
}

static void test_cobahh_refuses(void **state)
{
    (void)state;
    assert_unusable(small_problem("cobahh", "dt=1e-5 t=0.0101"), "t <= 1000 * dt");
    assert_unusable(given(small_problem("cobahh", ""), "v", 0, NUMBERS(0, 0, 0, -65)), "v[3] is -65");
    assert_unusable(given(small_problem("cobahh", ""), "h", 0, NUMBERS(0, 1.5, 0, 0)), "h[1] is 1.5");
    assert_unusable(given(small_problem("cobahh", ""), "gi", 0, NUMBERS(-1, 0, 0, 0)), "gi[0] is -1");
}

WORKLOAD_TESTS(cobahh, cmocka_unit_test(test_cobahh), cmocka_unit_test(test_cobahh_boundaries),
               cmocka_unit_test(test_cobahh_at_awkward_potentials), cmocka_unit_test(test_cobahh_refuses));
