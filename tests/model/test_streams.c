/* Ranges long enough that a CPU fetches ahead and stores past its caches. */
#include "runtime/core/backend.h"
#include "stream_kernels.h"
#include "support.h"

enum { N = (1 << 21) + 38 };

static pith_view *sevens(void)
{
    pith_view *view = test_view(PITH_F64, PITH_SHAPE(N), NULL);
    assert_ok(pith_vector_fill(test_queue, view, PITH_REAL(7)));
    return view;
}

static int shrink_cache(void **state)
{
    test_device->info.cache_bytes = 1 << 20;
    *state = test_random(N, 3);
    return 0;
}

static void only_the_range_is_overwritten(void **state)
{
    const double *x = *state;
    pith_view *xs = test_view(PITH_F64, PITH_SHAPE(N), x);
    for (pith_index begin = 3; begin <= 4; ++begin) { /* where a wide store is unaligned, and aligned */
        pith_view *doubled = sevens(), *points = test_view(PITH_TYPE(point), PITH_SHAPE(N), NULL);
        double sum;
        assert_ok(overwrite(test_queue, pith_range(begin, N - 3), &sum, xs, doubled, points));
        const double *twice = test_read(doubled);
        const point *p = test_read(points);
        for (pith_index i = 0; i < N; ++i) {
            const bool inside = i >= begin && i < N - 3;
            if (twice[i] != (inside ? 2 * x[i] : 7) || p[i].x != (inside ? (float)x[i] : 0) ||
                p[i].z != (inside ? 2.0F : 0))
                fail_msg("element %ld is wrong", i);
        }
        /* Its one view is too short to stream. */
        pith_scalar total;
        assert_ok(pith_vector_sum(test_queue, &total, test_slice(xs, PITH_SLICES(pith_span(begin, N - 3)))));
        assert_same(sum, total.re);
    }
}

static void what_a_kernel_leaves_alone_is_kept(void **state)
{
    const double *x = *state;
    pith_view *xs = test_view(PITH_F64, PITH_SHAPE(N), x);
    enum { VIEWS = 5 };
    pith_view *views[VIEWS] = {sevens(), sevens(), sevens(), sevens(), sevens()};
    assert_ok(write_some(test_queue, pith_range(0, N), xs, views[0], views[1], views[2], views[3]));
    assert_ok(leave_early(test_queue, pith_range(0, N), xs, views[4]));
    const double *got[VIEWS];
    for (size_t k = 0; k < VIEWS; ++k)
        got[k] = test_read(views[k]);
    for (pith_index i = 0; i < N; ++i)
        if (got[0][i] != (x[i] > 0 ? 1 : 7) || got[1][i] != (x[i] > 0 ? 7 : 1) || got[2][i] != 8 ||
            got[3][i] != (double)(i ^ 1) || got[4][i] != got[0][i])
            fail_msg("element %ld is wrong", i);
}

static void a_scan_carries_its_total_from_strip_to_strip(void **state)
{
    (void)state;
    pith_view *sums = sevens();
    assert_ok(pith_prefix_sum_exclusive(test_queue, sums, sevens()));
    const double *got = test_read(sums);
    for (pith_index i = 0; i < N; ++i)
        if (got[i] != 7.0 * (double)i)
            fail_msg("element %ld is wrong", i);
}

static void each_row_of_a_box_is_overwritten(void **state)
{
    enum { ROWS = 700, COLUMNS = 1501 };
    const double *x = *state;
    pith_view *y = sevens();
    assert_ok(difference_rows(test_queue, pith_range_2d(1, ROWS - 1, 3, COLUMNS - 2), COLUMNS,
                              test_view(PITH_F64, PITH_SHAPE(N), x), y));
    const double *found = test_read(y);
    for (pith_index at = 0; at < N; ++at) {
        const pith_index i = at / COLUMNS, j = at % COLUMNS;
        const bool inside = i >= 1 && i < ROWS - 1 && j >= 3 && j < COLUMNS - 2;
        if (found[at] != (inside ? x[at + COLUMNS] - x[at - 1] : 7))
            fail_msg("element %ld is wrong", at);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(only_the_range_is_overwritten, shrink_cache),
        cmocka_unit_test_setup(what_a_kernel_leaves_alone_is_kept, shrink_cache),
        cmocka_unit_test_setup(a_scan_carries_its_total_from_strip_to_strip, shrink_cache),
        cmocka_unit_test_setup(each_row_of_a_box_is_overwritten, shrink_cache),
    };
    return test_run_on_device(tests, COUNT(tests));
}
