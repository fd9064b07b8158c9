#include "workloads/fixture.h"

static problem images(const char *settings, pith_shape shape, const double *values, pith_index count)
{
    problem p = small_problem("channelsum", settings);
    give_shaped(&p, "x", shape, values, count);
    return p;
}

static void expect_sums(problem p, const double *sums, pith_index channels, const double *squares,
                        pith_index count)
{
    solve(&p);
    assert_output(&p, "sum", 0, sums, channels);
    assert_output(&p, "sumsq", 0, squares, count);
    problem_release(&p);
}

static void test_channelsum(void **state)
{
    (void)state;
    static const double ramp[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11};
    expect_sums(images("variant=nchw", PITH_SHAPE(2, 2, 1, 3), ramp, 12), NUMBERS(24, 42), NUMBERS(154, 352));
    expect_sums(images("variant=nhwc", PITH_SHAPE(2, 1, 3, 2), ramp, 12), NUMBERS(30, 36), NUMBERS(220, 286));
    assert_unusable(images("", PITH_SHAPE(1, 1, 1, 2), NUMBERS(255, 256)), "x[0, 0, 0, 1] is 256");
    assert_unusable(images("variant=nhwc", PITH_SHAPE(1, 1, 1, 1), NUMBERS(-1)), "x[0, 0, 0, 0] is -1");

    solve_with("channelsum", "batch=1 channels=1 height=1 width=1");
    solve_with("channelsum", "batch=1 channels=1 height=1 width=1 variant=nhwc");
    solve_with("channelsum", "batch=1 channels=2049 height=9 width=11 variant=nhwc");
}

static void test_channelsum_beyond_32_bits(void **state)
{
    (void)state;
    enum { VALUES = 2 * 224 * 224 };
    double *white = test_zeros(VALUES, sizeof *white);
    for (int i = 0; i < VALUES; i++)
        white[i] = 255;
    expect_sums(images("variant=nchw", PITH_SHAPE(2, 1, 224, 224), white, VALUES), NUMBERS(25589760),
                NUMBERS(6525388800));
    expect_sums(images("variant=nhwc", PITH_SHAPE(2, 224, 224, 1), white, VALUES), NUMBERS(25589760),
                NUMBERS(6525388800));
    /* Each of these planes is several partial sums. */
    solve_with("channelsum", "batch=4 channels=2 height=500 width=500");
}

WORKLOAD_TESTS(channelsum, cmocka_unit_test(test_channelsum),
               cmocka_unit_test(test_channelsum_beyond_32_bits));
