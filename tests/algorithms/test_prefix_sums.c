#include "support.h"

static const pith_index lengths[] = {0, 1, 1023, 4097, 70001};

static int32_t *random_terms(pith_index count, double largest)
{
    const double *random = test_random(count, 3);
    int32_t *terms = test_zeros(count + 1, sizeof *terms);
    for (pith_index i = 0; i < count; ++i)
        terms[i] = (int32_t)(random[i] * largest);
    return terms;
}

static void narrow_sums_wrap(void **state)
{
    (void)state;
    for (size_t k = 0; k < COUNT(lengths); ++k) {
        const pith_index n = lengths[k];
        const int32_t *terms = random_terms(n, 2e9);
        pith_view *from = test_view(PITH_I32, PITH_SHAPE(n), terms);
        pith_view *inclusive = test_view(PITH_I32, PITH_SHAPE(n), NULL),
                  *exclusive = test_view(PITH_I32, PITH_SHAPE(n), terms);
        assert_ok(pith_prefix_sum_inclusive(test_queue, inclusive, from));
        assert_ok(pith_prefix_sum_exclusive(test_queue, exclusive, exclusive));
        const uint32_t *after = test_read(inclusive), *before = test_read(exclusive);
        uint32_t sum = 0;
        for (pith_index i = 0; i < n; ++i) {
            assert_int_equal(before[i], sum);
            sum += (uint32_t)terms[i];
            assert_int_equal(after[i], sum);
        }
    }
}

static void wide_offsets_end_with_the_total(void **state)
{
    (void)state;
    for (size_t k = 0; k < 2 * COUNT(lengths); ++k) {
        const pith_index n = lengths[k / 2];
        const bool is_signed = k % 2;
        const int32_t *terms = random_terms(n, 2e9);
        pith_view *offsets =
            test_view(is_signed ? PITH_I64 : PITH_U64, PITH_SHAPE(n + 1), test_random(n + 1, 1));
        assert_ok(pith_prefix_sum_exclusive(
            test_queue, offsets, test_view(is_signed ? PITH_I32 : PITH_U32, PITH_SHAPE(n), terms)));
        const int64_t *found = test_read(offsets);
        int64_t sum = 0;
        for (pith_index i = 0; i <= n; ++i) {
            assert_int_equal(found[i], sum);
            sum += is_signed ? terms[i] : (int64_t)(uint32_t)terms[i];
        }
    }
}

/* Small whole numbers, whose sums are exact in any order. */
static void reals_are_summed(void **state)
{
    (void)state;
    enum { N = 9001 };
    const int32_t *terms = random_terms(N, 100);
    float *floats = test_zeros(N, sizeof *floats);
    double *doubles = test_zeros(N, sizeof *doubles);
    for (int i = 0; i < N; ++i)
        doubles[i] = floats[i] = (float)terms[i];
    pith_view *narrow = test_view(PITH_F32, PITH_SHAPE(N), floats),
              *wide = test_view(PITH_F64, PITH_SHAPE(N), NULL);
    assert_ok(pith_prefix_sum_inclusive(test_queue, narrow, narrow));
    assert_ok(pith_prefix_sum_inclusive(test_queue, wide, test_view(PITH_F64, PITH_SHAPE(N), doubles)));
    floats = test_read(narrow);
    doubles = test_read(wide);
    for (int i = 0, sum = 0; i < N; ++i) {
        sum += terms[i];
        assert_true(floats[i] == (float)sum && doubles[i] == sum);
    }
}

static void views_may_overlap(void **state)
{
    (void)state;
    const int64_t values[] = {5, 1, 2, 3};
    pith_view *a = test_view(PITH_I64, PITH_SHAPE(4), values),
              *b = test_view(PITH_I64, PITH_SHAPE(4), values);
    assert_ok(pith_prefix_sum_exclusive(test_queue, a, test_slice(a, PITH_SLICES(pith_span(0, 3)))));
    assert_ok(pith_prefix_sum_exclusive(test_queue, b, test_slice(b, PITH_SLICES(pith_span(1, 4)))));
    assert_memory_equal(test_read(a), ((int64_t[]){0, 5, 6, 8}), sizeof values);
    assert_memory_equal(test_read(b), ((int64_t[]){0, 1, 3, 6}), sizeof values);
}

static void misuse_is_refused(void **state)
{
    (void)state;
    pith_view *three = test_view(PITH_I64, PITH_SHAPE(3), NULL),
              *four = test_view(PITH_I64, PITH_SHAPE(4), NULL);
    pith_view *narrow = test_view(PITH_I32, PITH_SHAPE(3), NULL),
              *bytes = test_view(PITH_U8, PITH_SHAPE(3), NULL);
    assert_fails(PITH_ERROR_ARGUMENT, pith_prefix_sum_inclusive(test_queue, four, three), "has 4 elements");
    assert_fails(PITH_ERROR_ARGUMENT, pith_prefix_sum_exclusive(test_queue, three, four), "has 3 elements");
    assert_fails(PITH_ERROR_ARGUMENT, pith_prefix_sum_inclusive(test_queue, narrow, three), "must hold i64,");
    assert_fails(PITH_ERROR_ARGUMENT, pith_prefix_sum_inclusive(test_queue, bytes, bytes),
                 "i32, u32, i64, u64, f32 or f64");
    assert_fails(PITH_ERROR_ARGUMENT, pith_prefix_sum_inclusive(test_queue, NULL, three), "sums is NULL");
    assert_fails(PITH_ERROR_ARGUMENT, pith_prefix_sum_inclusive(NULL, three, three), "the queue is NULL");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(narrow_sums_wrap),  cmocka_unit_test(wide_offsets_end_with_the_total),
        cmocka_unit_test(reals_are_summed),  cmocka_unit_test(views_may_overlap),
        cmocka_unit_test(misuse_is_refused),
    };
    return test_run_on_device(tests, COUNT(tests));
}
