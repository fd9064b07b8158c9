#include "workloads/fixture.h"

static void expect_stream(const char *settings, const char *name, const double *expected, pith_index count)
{
    problem p = small_problem("stream", settings);
    give(&p, "b", 0, NUMBERS(1, 2, 3));
    give(&p, "c", 0, NUMBERS(4, 5, 6));
    expect_answer(&p, name, 0, expected, count);
}

static void test_stream(void **state)
{
    (void)state;
    expect_stream("variant=copy", "a", NUMBERS(1, 2, 3));
    expect_stream("variant=scale scalar=0.5", "a", NUMBERS(0.5, 1, 1.5));
    expect_stream("variant=add", "a", NUMBERS(5, 7, 9));
    expect_stream("variant=triad scalar=0.5", "a", NUMBERS(3, 4.5, 6));
    expect_stream("variant=dot", "sum", NUMBERS(32));
}

static void test_stream_boundaries(void **state)
{
    (void)state;
    solve_with("stream", "n=1");
    solve_with("stream", "n=1 variant=dot");
    solve_with("stream", "n=257 scalar=-1e308");
}

static void test_stream_dot_without_a_block_fails(void **state)
{
    (void)state;
    enum { BLOCK = 256, FIRST = 1000000 };
    problem p = small_problem("stream", "variant=dot n=4000037");
    solve(&p);
    const double *b = input(&p, "b");
    const double *c = input(&p, "c");
    double block = 0;
    for (int i = FIRST; i < FIRST + BLOCK; i++)
        block += b[i] * c[i];
    assert_caught(&p, output(&p, "sum"), 0, output_at(&p, "sum", 0) - block);
    problem_release(&p);
}

static double dot_on(problem *p, const char *name, int threads)
{
    pith_device *device = NULL;
    assert_ok(pith_device_open_with(name, &(pith_device_options){.threads = threads}, &device));
    assert_int_equal(run_trial(p, device, (trial_options){.repetitions = 1}).verdict, VERDICT_PASS);
    pith_device_close(device);
    return output_at(p, "sum", 0);
}

static void test_stream_dot_has_the_same_bits_everywhere(void **state)
{
    (void)state;
    static const char *const settings[] = {"variant=dot n=255", "variant=dot", "variant=dot n=3000017"};
    for (int k = 0; k < 3; k++) {
        problem p = small_problem("stream", settings[k]);
        solve(&p);
        double here = output_at(&p, "sum", 0);
        assert_true(dot_on(&p, "serial", 0) == here);
        for (int threads = 1; threads <= 7; threads += 2)
            assert_true(dot_on(&p, "openmp", threads) == here);
        problem_release(&p);
    }
}

WORKLOAD_TESTS(stream, cmocka_unit_test(test_stream), cmocka_unit_test(test_stream_boundaries),
               cmocka_unit_test(test_stream_dot_without_a_block_fails),
               cmocka_unit_test(test_stream_dot_has_the_same_bits_everywhere));
