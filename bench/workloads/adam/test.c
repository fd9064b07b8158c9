#include "harness/parameters.h"
#include "harness/verify.h"
#include "workloads/fixture.h"

/* Of one element: p, m, v and g before, and p, m and v after. */
static void expect_adam(const char *settings, const double before[4], const double after[3])
{
    static const char *const names[] = {"p", "m", "v", "g"};
    problem p = small_problem("adam", settings);
    for (int k = 0; k < 4; k++)
        give(&p, names[k], 0, &before[k], 1);
    solve(&p);
    for (int k = 0; k < 3; k++)
        assert_output(&p, names[k], 2e-6, &after[k], 1);
    problem_release(&p);
}

static void test_adam(void **state)
{
    (void)state;
    const double at_rest[] = {0, 0, 0, 0.0256};
    expect_adam("steps=1", at_rest, (double[]){-7.07107e-4, 1e-5, 9.99987e-12});
    expect_adam("steps=1 eps=1e-10", at_rest, (double[]){-9.95037e-4, 1e-5, 9.99987e-12});
    expect_adam("steps=1 variant=outside", at_rest, (double[]){-9.99900e-4, 1e-5, 9.99987e-12});
    expect_adam("steps=3", (double[]){1, 0.5, 0.25, 0.75}, (double[]){0.9978773, 0.3652939, 0.2492508});
}

static void test_adam_boundaries(void **state)
{
    (void)state;
    solve_with("adam", "n=1 steps=1 beta1=0 beta2=0 decay=0 eps=1 grad_scale=65536");
    solve_with("adam", "n=33 steps=10000 lr=0.1 beta1=0.999 decay=1 eps=1e-20 grad_scale=1");
    solve_with("adam", "n=33 steps=10000 eps=1e-20 variant=outside");
}

static void test_adam_with_the_wrong_epsilon_fails(void **state)
{
    (void)state;
    problem p = small_problem("adam", "eps=1e-10");
    solve(&p);
    assert_done(set_parameter(&p, "eps", "1e-8"));
    assert_outcome(verify(&p), FAILED, "p[");
    problem_release(&p);
}

WORKLOAD_TESTS(adam, cmocka_unit_test(test_adam), cmocka_unit_test(test_adam_boundaries),
               cmocka_unit_test(test_adam_with_the_wrong_epsilon_fails));
