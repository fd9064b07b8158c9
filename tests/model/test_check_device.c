/* The check device shows on a CPU the mistakes that only a GPU would punish. */
#include "mistaken_kernels.h"
#include "support.h"

#include <string.h>

static void writes_outside_a_view(void **state)
{
    (void)state;
    pith_view *x = test_view(PITH_F32, PITH_SHAPE(10), NULL);
    assert_fails(PITH_ERROR_KERNEL, write_at(test_queue, pith_range(0, 10), 1, x),
                 "write_at: wrote past the end of 'x' (view 'tested')");
    assert_fails(PITH_ERROR_KERNEL, write_at(test_queue, pith_range(0, 10), 1, x), "past the end");
    assert_fails(PITH_ERROR_KERNEL, write_at(test_queue, pith_range(0, 1), -200, x), "before the start");
    assert_ok(write_at(test_queue, pith_range(0, 10), 0, x));

    pith_view *half = test_slice(test_view(PITH_F32, PITH_SHAPE(10), NULL), PITH_SLICES(pith_span(0, 5)));
    assert_fails(PITH_ERROR_KERNEL, write_at(test_queue, pith_range(0, 6), 0, half), "past the end");
}

static void reads_of_poison(void **state)
{
    (void)state;
    pith_view *raw;
    double sum;
    assert_ok(read_at(test_queue, pith_range(0, 10), &sum, 1, test_view(PITH_F64, PITH_SHAPE(10), NULL)));
    assert_true(isnan(sum));
    assert_ok(pith_view_create_with(test_device, "raw", PITH_F64, PITH_SHAPE(10),
                                    &(pith_view_options){.uninitialized = true}, &raw));
    assert_ok(read_at(test_queue, pith_range(3, 4), &sum, 0, test_keep(raw)));
    assert_true(isnan(sum));
}

static void an_index_outside_its_dimension(void **state)
{
    (void)state;
    char expected[128];
    snprintf(expected, sizeof expected,
             "mistaken_kernels.h:%d: a: index 3 is outside dimension 1, of extent 3", INDEXING_LINE);
    assert_fails(
        PITH_ERROR_KERNEL,
        index_both(test_queue, pith_range_2d(0, 2, 0, 4), test_view(PITH_F32, PITH_SHAPE(4, 3), NULL)),
        expected);
}

static void a_changed_input(void **state)
{
    (void)state;
    pith_view *x = test_view(PITH_F32, PITH_SHAPE(10), NULL);
    assert_fails(PITH_ERROR_KERNEL, change_input(test_queue, pith_range(4, 5), x), "changed its input 'x'");
    assert_fails(PITH_ERROR_KERNEL,
                 change_input(test_queue, pith_range(4, 5), test_slice(x, PITH_SLICES(pith_every(0, 10, 2)))),
                 "changed its input");
}

static void iterations_that_depend_on_each_other(void **state)
{
    (void)state;
    const pith_index lengths[] = {3, 100, 100000};
    for (size_t k = 0; k < COUNT(lengths); ++k) {
        pith_view *x = test_view(PITH_I32, PITH_SHAPE(lengths[k]), NULL);
        assert_ok(rely_on_order(test_queue, pith_range(1, lengths[k]), 1, x));
        assert_int_not_equal(((int32_t *)test_read(x))[lengths[k] - 1], lengths[k] - 1);
    }
}

static void iterations_that_change_one_element(void **state)
{
    (void)state;
    pith_view *counts = test_view(PITH_I32, PITH_SHAPE(100), NULL);
    assert_ok(count_in_bins(test_queue, pith_range(0, 5000), 7, true, counts));
    assert_ok(count_in_bins(test_queue, pith_range(0, 98), 98, false, counts));
    assert_fails(PITH_ERROR_KERNEL, count_in_bins(test_queue, pith_range(0, 2), 1, false, counts),
                 "count_in_bins: two iterations changed counts[2] (view 'tested')");
    assert_fails(PITH_ERROR_KERNEL, count_in_bins(test_queue, pith_range(0, 100000), 7, false, counts),
                 "two iterations changed");
    assert_fails(PITH_ERROR_KERNEL,
                 push_neighbour(test_queue, pith_range_2d(0, 3, 0, 1000), NULL,
                                test_view(PITH_F64, PITH_SHAPE(3, 1001), NULL)),
                 "two iterations changed force[");
}

static void a_missing_barrier(void **state)
{
    (void)state;
    const float values[] = {1, 2, 3, 4, 5, 6, 7}, flipped[] = {7, 6, 5, 4, 3, 2, 1};
    for (int with_barrier = 0; with_barrier < 2; ++with_barrier) {
        pith_view *x = test_view(PITH_F32, PITH_SHAPE(7), values);
        assert_ok(flip(test_queue, pith_league(1, PITH_AUTO), with_barrier, 7, x, 7));
        const float *got = test_read(x);
        int right = 0;
        for (int k = 0; k < 7; ++k)
            right += got[k] == flipped[k];
        assert_int_equal(right == 7, with_barrier);
    }
    assert_fails(PITH_ERROR_KERNEL,
                 flip(test_queue, pith_league(1, 2), true, 7, test_view(PITH_F32, PITH_SHAPE(7), values), 6),
                 "team 0 wrote outside the scratch 'staged'");
}

static void a_collective_that_a_member_skips(void **state)
{
    (void)state;
    assert_fails(PITH_ERROR_KERNEL, diverge(test_queue, pith_league(3, 4), 2, 0), "not every member reached");
    assert_fails(PITH_ERROR_KERNEL, diverge(test_queue, pith_league(3, 4), -1, 4),
                 "names rank 4, in a group of 4");
    assert_ok(diverge(test_queue, pith_league(3, 4), -1, 3));
}

static void a_write_that_every_lane_makes(void **state)
{
    (void)state;
    pith_view *x = test_view(PITH_I32, PITH_SHAPE(1), NULL);
    assert_ok(forget_the_lanes(test_queue, pith_vectorized(pith_league(1, 1), PITH_AUTO), x));
    assert_int_equal(*(int32_t *)test_read(x), 4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(writes_outside_a_view),
        cmocka_unit_test(reads_of_poison),
        cmocka_unit_test(an_index_outside_its_dimension),
        cmocka_unit_test(a_changed_input),
        cmocka_unit_test(iterations_that_depend_on_each_other),
        cmocka_unit_test(iterations_that_change_one_element),
        cmocka_unit_test(a_missing_barrier),
        cmocka_unit_test(a_collective_that_a_member_skips),
        cmocka_unit_test(a_write_that_every_lane_makes),
    };
    return test_run_on_device(tests, COUNT(tests));
}
