#include "harness/verify.h"
#include "workloads/fixture.h"

static void test_projectile(void **state)
{
    (void)state;
    problem p = small_problem("projectile", "");
    give(&p, "launch", 5, NUMBERS(45, 10, 1, 1, 1, 30, 100, NAN, 0, 0, 99, 409, 1, 1, 1, -180, 0, 1, 1, 1));
    expect_answer(&p, "flight", 2e-6,
                  NUMBERS(45, 10, 10.193680, 1.441604, 2.548420, 30, 100, 882.79858, 10.193680, 127.42100, 99,
                          409, 5269.3855, 82.357703, 8317.3977, -180, 0, 0, 0, 0));

    p = small_problem("projectile", "");
    give(&p, "launch", 5, NUMBERS(90, 20, 1, 1, 1));
    solve(&p);
    assert_true(output_at(&p, "flight", 2) < 2e-5);
    assert_true(fabs(output_at(&p, "flight", 3) - 4.077472) < 2e-6);
    assert_true(fabs(output_at(&p, "flight", 4) - 20.387360) < 1e-5);
    problem_release(&p);
}

static void test_projectile_boundaries(void **state)
{
    (void)state;
    solve_with("projectile", "n=1");
    solve_with("projectile", "n=256");
}

static void test_projectile_with_height_times_g_fails(void **state)
{
    (void)state;
    problem p = small_problem("projectile", "");
    solve(&p);
    float *flight = output(&p, "flight")->after.data;
    for (pith_index i = 0; i < whole(&p, "n"); i++)
        flight[5 * i + 4] *= 9.81F * 9.81F;
    assert_outcome(verify(&p), FAILED, "flight[0, 4]");
    problem_release(&p);
}

WORKLOAD_TESTS(projectile, cmocka_unit_test(test_projectile), cmocka_unit_test(test_projectile_boundaries),
               cmocka_unit_test(test_projectile_with_height_times_g_fails));
