#include "workloads/fixture.h"

static void expect_damage(const char *settings)
{
    problem p = small_problem("damage", settings);
    give(&p, "bonds", 0, NUMBERS(0, -1, 2, 1, -1, -1, -1, -1, 1, -1));
    give(&p, "family", 0, NUMBERS(4, 3, 5));
    solve(&p);
    assert_output(&p, "intact", 0, NUMBERS(3, 0, 1));
    assert_output(&p, "damage", 1e-15, NUMBERS(0.25, 1, 0.8));
    problem_release(&p);
}

static void test_damage(void **state)
{
    (void)state;
    expect_damage("slots=4 variant=reduce");
    expect_damage("slots=4 variant=tree");
}

static void test_damage_boundaries(void **state)
{
    (void)state;
    solve_with("damage", "n=9 slots=1");
    solve_with("damage", "n=9 slots=1 variant=tree");
    solve_with("damage", "n=1 slots=1024");
    solve_with("damage", "n=9217 slots=1024");
    solve_with("damage", "n=9217 slots=1024 variant=tree");
}

WORKLOAD_TESTS(damage, cmocka_unit_test(test_damage), cmocka_unit_test(test_damage_boundaries));
