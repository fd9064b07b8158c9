#include "workloads/fixture.h"

static void expect_complex(const char *settings, double relative)
{
    problem p = small_problem("complex", settings);
    solve(&p);
    assert_output(&p, "passed", 0, NUMBERS(5, 5, 5));
    assert_output(&p, "witness", relative, NUMBERS(15.936551128905, 21.485906654517, 47.310391896364));
    problem_release(&p);
}

static void test_complex(void **state)
{
    (void)state;
    expect_complex("n=3 variant=f32", 1e-6);
    expect_complex("n=3 variant=f64", 1e-13);

    /* Worked out with exact integers from s_1000000 = 300266445314130113. */
    problem p = small_problem("complex", "n=1000001 variant=f64");
    solve(&p);
    assert_true(fabs(output_at(&p, "witness", 1000000) - 16.424162873934) < 1e-11);
    problem_release(&p);
}

static void test_complex_boundaries(void **state)
{
    (void)state;
    solve_with("complex", "n=1 seed=2147483647");
    solve_with("complex", "n=257 variant=f64");
}

WORKLOAD_TESTS(complex, cmocka_unit_test(test_complex), cmocka_unit_test(test_complex_boundaries));
