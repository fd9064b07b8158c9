#include "workloads/fixture.h"

static void test_haversine(void **state)
{
    (void)state;
    problem p = small_problem("haversine", "");
    give(&p, "pairs", 4,
         NUMBERS(48.2, 16.4, 48.2, 16.4, 0, 0, 0, 90, 0, 179.5, 0, -179.5, 60, 0, 60, 180, 36.12, -86.67,
                 33.94, -118.40));
    expect_answer(&p, "distance", 1e-11,
                  NUMBERS(0, 10007.543398010, 111.194926645, 6671.695598674, 2886.444442838));

    p = small_problem("haversine", "");
    give(&p, "pairs", 4, NUMBERS(90, 0, -90, 0, 37.3, 20, -37.3, -160));
    expect_answer(&p, "distance", 2e-8, NUMBERS(20015.086796021, 20015.086796021));
}

static void test_haversine_boundaries(void **state)
{
    (void)state;
    solve_with("haversine", "n=1");
}

static void test_haversine_in_single_precision_fails(void **state)
{
    (void)state;
    problem p = small_problem("haversine", "");
    solve(&p);
    assert_caught(&p, output(&p, "distance"), 0, (float)output_at(&p, "distance", 0));
    problem_release(&p);
}

WORKLOAD_TESTS(haversine, cmocka_unit_test(test_haversine), cmocka_unit_test(test_haversine_boundaries),
               cmocka_unit_test(test_haversine_in_single_precision_fails));
