/* The transformed kernels at sizes that fill a GPU, with ranges that end within a gang and begin off a line.
 */
#include "pass_kernels.h"
#include "support.h"

/* The check device runs every body as written, and slowly. */
static pith_index scaled(pith_index length)
{
    return test_backend_is("check") ? length / 16 + 4 : length;
}

/* Whole numbers below 1000, so that products and sums are exact. */
static double *whole_numbers(pith_index count, uint64_t seed)
{
    double *values = test_random(count, seed);
    for (pith_index k = 0; k < count; ++k)
        values[k] = (int)(1000 * values[k]);
    return values;
}

static pith_view *counting_up(pith_index count)
{
    float *values = test_zeros(count, sizeof *values);
    for (pith_index k = 0; k < count; ++k)
        values[k] = (float)(k + 1);
    return test_view(PITH_F32, PITH_SHAPE(count), values);
}

static void idle_iterations_change_nothing(void **state)
{
    (void)state;
    const pith_index m = 9, n = scaled(603);
    const double *a = whole_numbers(n * m, 1), *b = whole_numbers(m * n, 2),
                 *before = whole_numbers(n * n, 3);
    pith_view *c = test_view(PITH_F64, PITH_SHAPE(n * n), before);
    assert_ok(lower_product(test_queue, pith_range_2d(2, n, 1, n), m, n,
                            test_view(PITH_F64, PITH_SHAPE(n * m), a),
                            test_view(PITH_F64, PITH_SHAPE(m * n), b), c));
    const double *found = test_read(c);
    for (pith_index i = 0; i < n; ++i) {
        for (pith_index j = 0; j < n; ++j) {
            double expected = before[i * n + j];
            for (pith_index k = 0; k < m && i >= 2 && j >= 1 && j <= i; ++k)
                expected += a[i * m + k] * b[k * n + j];
            if (found[i * n + j] != expected)
                fail_msg("element (%ld, %ld) is wrong", i, j);
        }
    }
}

static void a_recurrence_takes_every_turn(void **state)
{
    (void)state;
    const pith_index n = scaled(2100), turns[] = {1, 32, 33, 34, 101};
    for (size_t t = 0; t < COUNT(turns); ++t) {
        const pith_index m = turns[t];
        const double *x = test_random(m * n, 4);
        double *expected = test_random(m * n, 5);
        pith_view *y = test_view(PITH_F64, PITH_SHAPE(m * n), expected);
        assert_ok(
            running_mean(test_queue, pith_range(0, n), m, n, test_view(PITH_F64, PITH_SHAPE(m * n), x), y));
        for (pith_index at = n; at < m * n; ++at)
            expected[at] = (expected[at - n] + x[at]) / 2;
        assert_memory_equal(test_read(y), expected, (size_t)(m * n) * sizeof *expected);
    }
}

static void uneven_subscripts_are_no_recurrence(void **state)
{
    (void)state;
    enum { N = 10 };
    pith_view *by_key = test_view(PITH_I32, PITH_SHAPE(N), NULL),
              *by_square = test_view(PITH_I32, PITH_SHAPE(N), NULL);
    assert_ok(tally_unevenly(test_queue, pith_range(0, 1), N,
                             test_view(PITH_I32, PITH_SHAPE(N), (int32_t[N]){3, 1, 3, 9, 1, 3}), by_key,
                             by_square));
    assert_memory_equal(test_read(by_key), ((int32_t[N]){4, 2, 0, 3, [9] = 1}), N * sizeof(int32_t));
    assert_memory_equal(test_read(by_square), ((int32_t[N]){[1] = 1, [4] = 1, [9] = 1}), N * sizeof(int32_t));
}

static void a_transpose_keeps_to_its_range(void **state)
{
    (void)state;
    const pith_index m = scaled(1100), n = scaled(1200);
    pith_view *x = counting_up(m * n);
    for (pith_index margin = 0; margin <= 4; margin += 2) {
        pith_view *y = test_view(PITH_F32, PITH_SHAPE(m * n), NULL);
        assert_ok(turned(test_queue, pith_range_2d(margin, m - 1, margin, n - margin), m, n, x, y));
        const float *found = test_read(y);
        for (pith_index j = 0; j < n; ++j)
            for (pith_index i = 0; i < m; ++i)
                if (found[j * m + i] !=
                    (i >= margin && i < m - 1 && j >= margin && j < n - margin ? (float)(i * n + j + 1) : 0))
                    fail_msg("element (%ld, %ld) is wrong with a margin of %ld", j, i, margin);
    }
}

static void what_lies_before_a_range_is_skipped(void **state)
{
    (void)state;
    const pith_index n = scaled(2500003), begin = 37;
    pith_view *y = test_view(PITH_F32, PITH_SHAPE(n), NULL);
    assert_ok(rotated_interior(test_queue, pith_range(begin, n - 1), counting_up(n), y));
    const float *found = test_read(y);
    for (pith_index i = 0; i < n; ++i)
        if (found[i] != (i >= begin && i < n - 1 ? (float)(i + 2) : 0))
            fail_msg("element %ld is wrong", i);
}

static void gathered_atomics_all_arrive(void **state)
{
    (void)state;
    const pith_index m = scaled(1301), n = scaled(1003);
    const int sizes[] = {1, 251, 2000, 100000}; /* the last is too large for copies */
    for (size_t s = 0; s < COUNT(sizes); ++s) {
        int32_t *expected = test_zeros(sizes[s], sizeof *expected);
        expected[0] = 5;
        pith_view *counts = test_view(PITH_I32, PITH_SHAPE(sizes[s]), expected);
        assert_ok(count_residues(test_queue, pith_range_2d(1, m, 3, n), sizes[s], counts));
        for (pith_index i = 1; i < m; ++i)
            for (pith_index j = 3; j < n; ++j)
                ++expected[(3 * i + j) % sizes[s]];
        assert_memory_equal(test_read(counts), expected, (size_t)sizes[s] * sizeof *expected);
    }
}

static void staged_records_keep_what_is_not_stored(void **state)
{
    (void)state;
    const pith_index n = scaled(300007), words = sizeof(particle) / sizeof(double);
    particle *expected = (particle *)test_random(n * words, 6);
    pith_view *all = test_view(PITH_TYPE(particle), PITH_SHAPE(n), expected), *marks = counting_up(7 * n);
    assert_ok(drift(test_queue, pith_range(3, n - 2), all, marks));
    for (pith_index i = 3; i < n - 2; ++i)
        for (int d = 0; d < 2; ++d)
            expected[i].x[d] += expected[i].v[d] /= expected[i].mass;
    assert_memory_equal(test_read(all), expected, (size_t)n * sizeof *expected);
    const float *found = test_read(marks);
    for (pith_index at = 0; at < 7 * n; ++at)
        if (found[at] != (float)(at % 7 > 0 && at / 7 >= 3 && at / 7 < n - 2 ? at % 7 : at + 1))
            fail_msg("mark %ld is wrong", at);
}

static void changing_sizes_do_not_keep_compiling(void **state)
{
    (void)state;
    const pith_index m = scaled(260), narrowest = scaled(300), rounds = 24;
    pith_view *x = counting_up(m * (narrowest + rounds)), *y = counting_up(m * (narrowest + rounds));
    pith_device_usage before, after;
    assert_ok(pith_device_get_usage(test_device, &before));
    for (pith_index n = narrowest; n < narrowest + rounds; ++n) {
        assert_ok(rotated(test_queue, pith_range_2d(0, m, 0, n), n, x, y));
        const float *found = test_read(y);
        for (pith_index at = 0; at < m * n; ++at)
            if (found[at] != (float)(at - at % n + (at + 1) % n + 1))
                fail_msg("element %ld is wrong in rows of %ld", at, n);
    }
    assert_ok(pith_device_get_usage(test_device, &after));
    assert_in_range(after.compilations + after.cache_loads - before.compilations - before.cache_loads, 0, 3);
}

static void a_helper_may_return_what_its_loop_left(void **state)
{
    (void)state;
    pith_view *powers = test_view(PITH_I32, PITH_SHAPE(1000), NULL);
    assert_ok(round_up(test_queue, pith_range(0, 1000), powers));
    const int32_t *found = test_read(powers);
    for (uint32_t i = 0; i < 1000; ++i)
        assert_int_equal(found[i], 1 << (31 - __builtin_clz(2 * i + 1)));
}

static void each_outcome_of_a_parameters_test_has_its_body(void **state)
{
    (void)state;
    const pith_index n = scaled(70001);
    for (int k = 0; k < 4; ++k) {
        const int keeps = k % 2, mode = k / 2 + 1;
        pith_view *y = counting_up(n);
        assert_ok(blend(test_queue, pith_range(1, n), keeps, mode, counting_up(n), y));
        const float *found = test_read(y);
        for (pith_index i = 0; i < n; ++i) {
            const pith_index term = (2 + keeps) * (i + 1) - (i % 3 > 0 && mode == 2);
            const pith_index expected = (i % 3 > 0 && mode != 2 ? term : i + 1) + keeps * term;
            if (found[i] != (float)(i == 0 ? 1 : expected))
                fail_msg("element %ld is wrong in case %d", i, k);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(idle_iterations_change_nothing),
        cmocka_unit_test(a_recurrence_takes_every_turn),
        cmocka_unit_test(uneven_subscripts_are_no_recurrence),
        cmocka_unit_test(a_helper_may_return_what_its_loop_left),
        cmocka_unit_test(each_outcome_of_a_parameters_test_has_its_body),
        cmocka_unit_test(a_transpose_keeps_to_its_range),
        cmocka_unit_test(what_lies_before_a_range_is_skipped),
        cmocka_unit_test(gathered_atomics_all_arrive),
        cmocka_unit_test(staged_records_keep_what_is_not_stored),
        cmocka_unit_test(changing_sizes_do_not_keep_compiling),
    };
    return test_run_on_device(tests, COUNT(tests));
}
