#include "workloads/fixture.h"

#include <string.h>

static void expect_sweep(const char *settings, const char *black, const char *white)
{
    problem p = small_problem("ising", settings);
    give(&p, "black", 3, NUMBERS(1, 1, -1, 1, -1, 1, 1, 1, 1, -1, 1, 1));
    give(&p, "white", 3, NUMBERS(1, -1, 1, 1, 1, 1, -1, 1, 1, 1, 1, -1));
    if (is_variant(&p, "frozen"))
        give(&p, "uniform", 3, NUMBERS(0.1, 0.1, 0.1, 0.1, 0.1, 0.1, 0.1, 0.1, 0.1, 0.1, 0.1, 0.1));
    solve(&p);
    for (int i = 0; i < 12; i++) {
        assert_same(output_at(&p, "black", i), black[i] == '+' ? 1 : -1);
        assert_same(output_at(&p, "white", i), white[i] == '+' ? 1 : -1);
    }
    problem_release(&p);
}

/* In a lattice of equal spins a flip takes a number below p(4). */
static void expect_first_spin(float number, double spin)
{
    problem p = small_problem("ising", "sweeps=1");
    memset(give_zeros(&p, "black", PITH_SHAPE(2, 4)), 1, 8);
    memset(give_zeros(&p, "white", PITH_SHAPE(2, 4)), 1, 8);
    give(&p, "uniform", 4, NUMBERS(number, 0.5, 0.5, 0.5, 0.5, 0.5, 0.5, 0.5));
    solve(&p);
    assert_same(output_at(&p, "black", 0), spin);
    problem_release(&p);
}

static void test_ising(void **state)
{
    (void)state;
    expect_sweep("sweeps=1", "+-+-++---+--", "-+----+----+");
    expect_sweep("sweeps=1 variant=philox", "+++++++-++-+", "++++-++-++-+");
    const float p4 = (float)(17 - 12 * sqrt(2));
    expect_first_spin(p4, 1);
    expect_first_spin(nextafterf(p4, 0), -1);
}

static void test_ising_boundaries(void **state)
{
    (void)state;
    solve_with("ising", "rows=2 cols=2 alpha=100");
    solve_with("ising", "rows=6 cols=2 variant=philox rng_seed=0");
    solve_with("ising", "rows=2 cols=8 alpha=0.05");
    solve_with("ising", "rows=6 cols=2056");
    solve_with("ising", "rows=4 cols=65536 sweeps=2 variant=philox rng_seed=4294967295");
}

static void test_ising_reaches_its_magnetisation(void **state)
{
    (void)state;
    if (test_backend_is("check"))
        skip(); /* it would record 800000 iterations */
    problem p = small_problem("ising", "variant=philox alpha=0.8 sweeps=200");
    memset(give_zeros(&p, "black", PITH_SHAPE(128, 64)), 1, 8192);
    memset(give_zeros(&p, "white", PITH_SHAPE(128, 64)), 1, 8192);
    solve(&p);
    assert_same(sum_of(&p, "black") + sum_of(&p, "white"), 15636);
    problem_release(&p);
}

static void test_ising_with_other_parameters_fails(void **state)
{
    (void)state;
    assert_check_sees(small_problem("ising", ""), "alpha", "1.01", ", not ");
    assert_check_sees(small_problem("ising", "variant=philox"), "rng_seed", "1235", ", not ");
}

static void test_ising_refuses(void **state)
{
    (void)state;
    assert_value_refused("ising", "black", 2, "black[37, 26] is 2");
    assert_value_refused("ising", "white", 0, "white[37, 26] is 0");
    assert_value_refused("ising", "uniform", -0.5, "uniform[37, 26] is -0.5");
    assert_unusable(small_problem("ising", "rows=3"), "even rows and cols");
    assert_unusable(small_problem("ising", "cols=7"), "even rows and cols");
}

WORKLOAD_TESTS(ising, cmocka_unit_test(test_ising), cmocka_unit_test(test_ising_boundaries),
               cmocka_unit_test(test_ising_reaches_its_magnetisation),
               cmocka_unit_test(test_ising_with_other_parameters_fails),
               cmocka_unit_test(test_ising_refuses));
