#include "support.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>

static const pith_type key_types[] = {PITH_I32, PITH_U32, PITH_I64, PITH_U64, PITH_F32, PITH_F64};

/* A long double holds every key exactly. */
typedef struct {
    long double key;
    pith_index index;
} entry;

static long double key_at(pith_type type, const void *keys, pith_index i)
{
    switch (type) {
    case PITH_I32:
        return ((const int32_t *)keys)[i];
    case PITH_U32:
        return ((const uint32_t *)keys)[i];
    case PITH_I64:
        return ((const int64_t *)keys)[i];
    case PITH_U64:
        return ((const uint64_t *)keys)[i];
    case PITH_F32:
        return ((const float *)keys)[i];
    default:
        return ((const double *)keys)[i];
    }
}

static int compare_entries(const void *first, const void *second)
{
    const entry *a = first, *b = second;
    const int by_key = isnan(a->key) || isnan(b->key) ? !isnan(b->key) - !isnan(a->key)
                                                      : (a->key > b->key) - (a->key < b->key);
    return by_key ? by_key : a->index > b->index ? 1 : -1;
}

static void *random_bytes(pith_index count, uint64_t seed)
{
    const double *random = test_random(count, seed);
    uint8_t *bytes = test_zeros(count, 1);
    for (pith_index i = 0; i < count; ++i)
        bytes[i] = (uint8_t)(128 * (random[i] + 1));
    return bytes;
}

/* Against qsort, bit for bit. A `value_type` of 0 sorts the keys alone. */
static void expect_sorted(pith_type type, pith_index n, const void *keys, pith_type value_type)
{
    const pith_index key_size = pith_type_size(type), value_size = pith_type_size(value_type);
    const char *values = random_bytes(n * value_size, 99);
    pith_view *key_view = test_view(type, PITH_SHAPE(n), keys);
    pith_view *value_view = value_type ? test_view(value_type, PITH_SHAPE(n), values) : key_view;
    assert_ok(value_type ? pith_sort_by_key(test_queue, key_view, value_view)
                         : pith_sort(test_queue, key_view));

    entry *order = test_zeros(n, sizeof *order);
    for (pith_index i = 0; i < n; ++i)
        order[i] = (entry){key_at(type, keys, i), i};
    qsort(order, (size_t)n, sizeof *order, compare_entries);
    const char *sorted_keys = test_read(key_view), *sorted_values = test_read(value_view);
    for (pith_index i = 0; i < n; ++i) {
        assert_memory_equal(sorted_keys + i * key_size, (const char *)keys + order[i].index * key_size,
                            (size_t)key_size);
        assert_memory_equal(sorted_values + i * value_size, values + order[i].index * value_size,
                            (size_t)value_size);
    }
}

/* Random bytes, of which only the bits in `mask` are kept. */
static void *masked_keys(pith_type type, pith_index n, uint64_t mask)
{
    const pith_index size = pith_type_size(type);
    uint8_t *bytes = random_bytes(n * size, mask);
    for (pith_index i = 0; i < n * size; ++i)
        bytes[i] &= (uint8_t)(mask >> 8 * (i % size));
    return bytes;
}

static void every_key_with_every_value(void **state)
{
    (void)state;
    const pith_type value_types[] = {0, PITH_F32, PITH_I64};
    for (size_t k = 0; k < COUNT(key_types); ++k)
        for (size_t v = 0; v < COUNT(value_types); ++v)
            expect_sorted(key_types[k], 600, masked_keys(key_types[k], 600, UINT64_MAX), value_types[v]);
}

static void lengths_around_tiles_and_spans(void **state)
{
    (void)state;
    const pith_index lengths[] = {0, 1, 2, 32, 33, 287, 288, 289, 1152, 1153, 4097, 8192, 8193};
    for (size_t k = 0; k < COUNT(lengths); ++k)
        expect_sorted(PITH_U32, lengths[k], masked_keys(PITH_U32, lengths[k], 0x3ff), PITH_I32);
}

/* No pass, an odd and an even number, with gaps. The few distinct keys test stability. */
static void shared_digits_are_skipped_correctly(void **state)
{
    (void)state;
    const uint64_t masks[] = {0, 1, 0x0300, 0x8000000000000001, 0x0100010000000100, 0x0101010101010101};
    for (size_t k = 0; k < COUNT(masks); ++k)
        expect_sorted(PITH_I64, 600, masked_keys(PITH_I64, 600, masks[k]), PITH_U64);
}

/* Long enough that a GPU takes long tiles, more than it runs at once, and that a CPU's cache does not hold
 * it. */
static void a_long_array(void **state)
{
    (void)state;
    const pith_index n = pith_device_describe(test_device)->is_gpu ? 7000003
                         : test_backend_is("check")                ? 5003
                                                                   : 400009;
    expect_sorted(PITH_F32, n, masked_keys(PITH_F32, n, 0xffff0f0f), PITH_U32);
    expect_sorted(PITH_I64, n * 2 / 3, masked_keys(PITH_I64, n * 2 / 3, 0x8001ff0000ff00ff), PITH_F64);
}

/* A CPU splits long buckets again: here down to equal keys, after an odd and an even number of splits. */
static void long_runs_of_few_keys(void **state)
{
    (void)state;
    const uint64_t masks[] = {0, 0x100, 0x8000000000000001, 0x0000100000100010};
    const pith_index n = pith_device_describe(test_device)->host_memory ? 600011 : 601;
    for (size_t k = 0; k < COUNT(masks); ++k)
        expect_sorted(PITH_I64, n, masked_keys(PITH_I64, n, masks[k]), k % 2 ? PITH_U32 : PITH_U64);
}

/* Most keys tie in their highest digits that vary, in runs of every length and again within the runs. */
static void keys_of_every_magnitude(void **state)
{
    (void)state;
    const pith_index n = test_backend_is("check") ? 601 : 200003;
    uint64_t *wide = masked_keys(PITH_U64, n, UINT64_MAX);
    uint32_t *narrow = masked_keys(PITH_U32, n, UINT64_MAX);
    for (pith_index i = 0; i < n; ++i) {
        wide[i] >>= wide[i] % 64;
        narrow[i] >>= narrow[i] % 32;
    }
    expect_sorted(PITH_F64, n, wide, PITH_I64);
    expect_sorted(PITH_U32, n, narrow, PITH_I32);
}

static void long_values_need_only_a_words_alignment(void **state)
{
    (void)state;
    typedef struct {
        float x, y;
    } point;
    pith_view *words = test_view(PITH_F32, PITH_SHAPE(7), (float[]){9, 1, 2, 3, 4, 5, 6}), *values;
    assert_ok(pith_view_reinterpret(test_slice(words, PITH_SLICES(pith_span(1, 7))), PITH_TYPE(point),
                                    PITH_SHAPE(3), &values));
    assert_ok(pith_sort_by_key(test_queue, test_view(PITH_I32, PITH_SHAPE(3), (int32_t[]){2, 0, 1}), values));
    pith_view_release(values);
    assert_memory_equal(test_read(words), ((float[]){9, 3, 4, 5, 6, 1, 2}), 7 * sizeof(float));
}

static void zeros_are_equal_and_nans_come_last(void **state)
{
    (void)state;
    const double wide[] = {NAN, 0.0,       -0.0,       INFINITY, -NAN, 0x1p-1074,
                           0.0, -INFINITY, -0x1p-1074, NAN,      -1,   -0.0};
    const double sorted[] = {-INFINITY, -1,        -0x1p-1074, 0.0, -0.0, 0.0,
                             -0.0,      0x1p-1074, INFINITY,   NAN, -NAN, NAN};
    pith_view *keys = test_view(PITH_F64, PITH_SHAPE(COUNT(wide)), wide);
    assert_ok(pith_sort(test_queue, keys));
    assert_memory_equal(test_read(keys), sorted, sizeof sorted);

    float narrow[COUNT(wide)];
    for (size_t i = 0; i < COUNT(wide); ++i)
        narrow[i] = (float)wide[i];
    expect_sorted(PITH_F32, COUNT(narrow), narrow, PITH_I32);
}

static void a_slice_is_sorted_alone_and_again_without_allocating(void **state)
{
    (void)state;
    pith_view *whole = test_view(PITH_I32, PITH_SHAPE(5), (int32_t[]){9, 3, -1, 2, -9});
    pith_view *middle = test_slice(whole, PITH_SLICES(pith_span(1, 4)));
    pith_device_usage before, after;
    assert_ok(pith_sort(test_queue, middle));
    assert_ok(pith_device_get_usage(test_device, &before));
    assert_ok(pith_sort(test_queue, middle));
    assert_ok(pith_device_get_usage(test_device, &after));
    assert_int_equal(after.allocations, before.allocations);
    assert_memory_equal(test_read(whole), ((int32_t[]){9, -1, 2, 3, -9}), 5 * sizeof(int32_t));
}

enum { THREADS = 4, ROUNDS = 2, THREAD_KEYS = 300 };

static void *sort_again_and_again(void *view)
{
    pith_status status = PITH_OK;
    for (uint64_t turn = 0; turn < ROUNDS && !status; ++turn) {
        status = pith_random_fill_uniform(test_queue, view, (uint64_t)pith_view_describe(view)->count, turn);
        if (!status)
            status = pith_sort(test_queue, view);
    }
    return status ? NULL : view;
}

/* They all borrow work space from it, of different sizes. */
static void threads_may_share_a_queue(void **state)
{
    (void)state;
    pthread_t threads[THREADS];
    pith_view *views[THREADS];
    for (int k = 0; k < THREADS; ++k)
        views[k] = test_view(PITH_U32, PITH_SHAPE((pith_index)(k + 1) * THREAD_KEYS), NULL);
    for (int k = 0; k < THREADS; ++k)
        assert_int_equal(pthread_create(&threads[k], NULL, sort_again_and_again, views[k]), 0);
    void *finished[THREADS];
    for (int k = 0; k < THREADS; ++k)
        pthread_join(threads[k], &finished[k]);
    for (int k = 0; k < THREADS; ++k) {
        const void *together = test_read(views[k]);
        assert_true(finished[k] && sort_again_and_again(views[k]));
        assert_memory_equal(together, test_read(views[k]), (size_t)(k + 1) * THREAD_KEYS * sizeof(uint32_t));
    }
}

static void misuse_is_refused(void **state)
{
    (void)state;
    pith_view *keys = test_view(PITH_I32, PITH_SHAPE(4), (int32_t[]){4, 3, 2, 1});
    assert_fails(PITH_ERROR_ARGUMENT, pith_sort(test_queue, test_view(PITH_CF32, PITH_SHAPE(4), NULL)),
                 "holds cf32");
    assert_fails(PITH_ERROR_ARGUMENT, pith_sort(test_queue, test_view(PITH_I32, PITH_SHAPE(2, 2), NULL)),
                 "rank 2");
    assert_fails(PITH_ERROR_ARGUMENT,
                 pith_sort(test_queue, test_slice(keys, PITH_SLICES(pith_every(0, 4, 2)))), "contiguous");
    assert_fails(PITH_ERROR_ARGUMENT, pith_sort_by_key(test_queue, keys, NULL), "values is NULL");
    assert_fails(PITH_ERROR_ARGUMENT, pith_sort_by_key(test_queue, keys, keys), "overlap");
    assert_fails(PITH_ERROR_ARGUMENT,
                 pith_sort_by_key(test_queue, keys, test_view(PITH_I32, PITH_SHAPE(3), NULL)), "has 3");
    assert_fails(PITH_ERROR_ARGUMENT,
                 pith_sort_by_key(test_queue, keys, test_view(PITH_CF64, PITH_SHAPE(4), NULL)),
                 "4 or 8 bytes");
    assert_memory_equal(test_read(keys), ((int32_t[]){4, 3, 2, 1}), 4 * sizeof(int32_t));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_key_with_every_value),
        cmocka_unit_test(lengths_around_tiles_and_spans),
        cmocka_unit_test(shared_digits_are_skipped_correctly),
        cmocka_unit_test(a_long_array),
        cmocka_unit_test(long_runs_of_few_keys),
        cmocka_unit_test(keys_of_every_magnitude),
        cmocka_unit_test(long_values_need_only_a_words_alignment),
        cmocka_unit_test(zeros_are_equal_and_nans_come_last),
        cmocka_unit_test(a_slice_is_sorted_alone_and_again_without_allocating),
        cmocka_unit_test(threads_may_share_a_queue),
        cmocka_unit_test(misuse_is_refused),
    };
    return test_run_on_device(tests, COUNT(tests));
}
