/* Pointers, helpers, tables and headers need no marks, and a FIXED value can size an array. */
#include "plain_c_kernels.h"
#include "support.h"

static void one_helper_serves_every_kind_of_memory(void **state)
{
    (void)state;
    const int32_t x[] = {1, 9, 2, 3, 8, 4, 6, 5};
    const int32_t want[] = {19231, 32912, 75320, 23573, 84650, 56483, 75320, 23573};
    pith_view *said = test_view(PITH_I32, PITH_SHAPE(8), NULL);
    assert_ok(describe_each_memory(test_queue, pith_league(2, 3), test_view(PITH_I32, PITH_SHAPE(8), x), said,
                                   ROW));
    assert_memory_equal(test_read(said), want, sizeof want);
}

static void one_pointer_serves_two_views(void **state)
{
    (void)state;
    const int32_t even[] = {0, 2, 4}, odd[] = {1, 3}, want[] = {0, 1, 2, 3, 4};
    pith_view *y = test_view(PITH_I32, PITH_SHAPE(5), NULL);
    assert_ok(pick_a_view(test_queue, pith_range(0, 5), test_view(PITH_I32, PITH_SHAPE(3), even),
                          test_view(PITH_I32, PITH_SHAPE(2), odd), y));
    assert_memory_equal(test_read(y), want, sizeof want);
}

static void what_the_standard_headers_declare(void **state)
{
    (void)state;
    const body bodies[] = {{'a', 1}, {'b', 6.5}};
    const int64_t want[LIBRARY_FACTS] = {8, 24, 0x401A000000000000, 7000000008, 9, 72, 812, 5, 36};
    pith_view *facts = test_view(PITH_I64, PITH_SHAPE(LIBRARY_FACTS), NULL);
    assert_ok(use_the_headers(test_queue, pith_range(0, 1), -7,
                              test_view(PITH_TYPE(body), PITH_SHAPE(2), bodies), facts));
    const int64_t *got = test_read(facts);
    for (int k = 0; k < LIBRARY_FACTS; ++k)
        assert_int_equal(got[k], want[k]);
}

static void a_fixed_value_sizes_an_array(void **state)
{
    (void)state;
    enum { N = 100 };
    int32_t counting[N + 7];
    for (int i = 0; i < N + 7; ++i)
        counting[i] = i;
    pith_view *x = test_view(PITH_I32, PITH_SHAPE(N + 7), counting),
              *y = test_view(PITH_I32, PITH_SHAPE(N), NULL);
    const int widths[] = {8, 2, 3, 8};
    for (size_t k = 0; k < COUNT(widths); ++k) {
        const int width = widths[k];
        assert_ok(sum_windows(test_queue, pith_range(0, N), width, k % 2, x, y));
        const int32_t *got = test_read(y);
        for (int i = 0; i < N; ++i)
            assert_int_equal(k % 2 ? -got[i] : got[i], width * i + width * (width - 1) / 2);
    }
    assert_fails(PITH_ERROR_ARGUMENT, sum_windows(test_queue, pith_range(0, N), 4, false, x, y),
                 "sum_windows: 'width' is 4, which is not ONE_OF(2, 3, 8)");
    assert_fails(PITH_ERROR_ARGUMENT, sum_windows(test_queue, pith_range(1, N + 1), 8, false, x, y),
                 "x[107]");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_helper_serves_every_kind_of_memory),
        cmocka_unit_test(one_pointer_serves_two_views),
        cmocka_unit_test(what_the_standard_headers_declare),
        cmocka_unit_test(a_fixed_value_sizes_an_array),
    };
    return test_run_on_device(tests, COUNT(tests));
}
