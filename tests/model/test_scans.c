/* Scans over a range. */
#include "fixed_order.h"
#include "scan_kernels.h"
#include "support.h"

static void exclusive_and_inclusive_in_one_pass(void **state)
{
    (void)state;
    const pith_index lengths[] = {0, 1, 1023, 1025, 4097, 300001, (1 << 22) + 2051};
    for (size_t k = 0; k < COUNT(lengths); ++k) {
        const pith_index n = lengths[k];
        const double *noise = test_random(n, k);
        int32_t *x = test_zeros(n, sizeof *x), highest = 7, want_highest = INT32_MIN;
        for (pith_index i = 0; i < n; ++i)
            x[i] = (int32_t)(noise[i] * 1e6 + (double)i);
        pith_view *before = test_view(PITH_I64, PITH_SHAPE(n), NULL),
                  *so_far = test_view(PITH_I32, PITH_SHAPE(n), NULL);
        int64_t total = 7, want_total = 0;
        assert_ok(offsets(test_queue, pith_range(-9, n - 9), -9, &total, &highest,
                          test_view(PITH_I32, PITH_SHAPE(n), x), before, so_far));

        const int64_t *sums = test_read(before);
        const int32_t *maxima = test_read(so_far);
        for (pith_index i = 0; i < n; want_total += x[i++]) {
            want_highest = x[i] > want_highest ? x[i] : want_highest;
            if (sums[i] != want_total || maxima[i] != want_highest)
                fail_msg("element %ld of %ld is wrong", i, n);
        }
        assert_true(total == want_total && highest == want_highest);
    }
}

static void a_real_scan_is_accurate_and_repeatable(void **state)
{
    (void)state;
    enum { N = 400009 };
    const double *x = test_random(N, 1), *first = NULL;
    for (int threads = 1; threads <= 5; ++threads) {
        pith_device *device;
        pith_view *xs, *total;
        assert_ok(pith_device_open_with(NULL, &(pith_device_options){.threads = threads}, &device));
        assert_ok(pith_view_create(device, "x", PITH_F64, PITH_SHAPE(N), &xs));
        assert_ok(pith_view_create(device, "total", PITH_F64, PITH_SHAPE(1), &total));
        assert_ok(pith_view_write(test_keep(xs), PITH_F64, N, x));
        const pith_policy range = threads % 2 ? pith_range(0, N) : pith_dynamic(pith_range(0, N), 1);
        assert_ok(accumulate_into(pith_device_queue(device), range, test_keep(total), xs));
        first = first ? first : test_read(xs);
        assert_memory_equal(test_read(xs), first, N * sizeof(double));
        assert_true(fabs(*(double *)test_read(total) - first[N - 1]) < 1e-10);
        pith_device_close(device);
    }
    long double sum = 0;
    for (int i = 0; i < N; ++i)
        assert_true(fabsl(first[i] - (sum += x[i])) < 1e-10);
}

/* The lengths end at, and just off, the tiles of every device. */
static void real_scans_have_the_stated_order(void **state)
{
    (void)state;
    const pith_index lengths[] = {0, 1, 7, 1023, 1024, 2048, 2049, 65536, 300001, (1 << 21) + 4099};
    for (size_t k = 0; k < COUNT(lengths) - test_backend_is("check"); ++k) {
        const pith_index n = lengths[k];
        double *x = test_random(n, k), total, totals[16];
        float narrow_total;
        for (pith_index i = 0; i < n; ++i)
            x[i] = (float)x[i] * (double)(1L << i % 40);
        pith_view *terms = test_view(PITH_F64, PITH_SHAPE(n), x),
                  *before = test_view(PITH_F64, PITH_SHAPE(n), NULL),
                  *narrow = test_view(PITH_F32, PITH_SHAPE(n), NULL);
        const double *expected = ordered_scan(x, n, false), *rounded = ordered_scan(x, n, true);
        assert_ok(sums_before(test_queue, pith_range(5, n + 5), &total, terms, before));
        assert_memory_equal(test_read(before), expected, (size_t)n * sizeof *expected);
        assert_same(total, expected[n]);
        assert_ok(narrow_sums_before(test_queue, pith_range(5, n + 5), &narrow_total, terms, narrow));
        const float *found = test_read(narrow);
        for (pith_index i = 0; i < n; ++i)
            assert_same(found[i], rounded[i]);
        assert_same(narrow_total, rounded[n]);
        assert_ok(wide_sums_before(test_queue, pith_range(5, n + 5), totals, terms, before));
        assert_memory_equal(test_read(before), expected, (size_t)n * sizeof *expected);
        assert_same(totals[15], expected[n]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(exclusive_and_inclusive_in_one_pass),
        cmocka_unit_test(real_scans_have_the_stated_order),
        cmocka_unit_test(a_real_scan_is_accurate_and_repeatable),
    };
    return test_run_on_device(tests, COUNT(tests));
}
