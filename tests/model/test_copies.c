/* Copies and fills, between any spaces and layouts. */
#include "support.h"

#include <string.h>

enum { ROWS = 5, COLS = 7, DEPTH = 3, ELEMENTS = ROWS * COLS * DEPTH };

typedef struct {
    int16_t parts[3];
} triple;

typedef enum { ROW_MAJOR, COLUMN_MAJOR, WITH_GAPS, FORMS } form;

static pith_view *make(pith_device *device, pith_type type, form kind, bool pinned)
{
    const pith_view_options options = {.layout = kind == COLUMN_MAJOR ? PITH_COLUMN_MAJOR : PITH_ROW_MAJOR,
                                       .pinned = pinned};
    const pith_shape shape =
        kind == WITH_GAPS ? PITH_SHAPE(ROWS + 1, 2L * COLS, DEPTH) : PITH_SHAPE(ROWS, COLS, DEPTH);
    pith_view *view;
    assert_ok(pith_view_create_with(device, "made", type, shape, &options, &view));
    test_keep(view);
    return kind == WITH_GAPS ? test_slice(view, PITH_SLICES(pith_span(1, ROWS + 1),
                                                            pith_every(1, 2L * COLS, 2), pith_all()))
                             : view;
}

static void a_source_on_the_host_is_free_once_the_copy_returns(void **state)
{
    (void)state;
    enum { BYTES = 1 << 20 };
    const void *values = test_random(BYTES / 8, 1);
    pith_view *from, *to;
    assert_ok(pith_view_create(pith_host(), "from", PITH_U8, PITH_SHAPE(BYTES), &from));
    test_keep(from);
    assert_ok(pith_view_create(test_device, "to", PITH_U8, PITH_SHAPE(BYTES), &to));
    test_keep(to);
    assert_ok(pith_view_write(from, PITH_U8, BYTES, values));
    assert_ok(pith_copy(test_queue, to, from));
    assert_ok(pith_fill(pith_device_queue(pith_host()), from, PITH_U8, &(uint8_t){0}));
    assert_memory_equal(test_read(to), values, BYTES);
}

static void between_every_space_and_layout(void **state)
{
    (void)state;
    pith_device *elsewhere;
    assert_ok(pith_device_open("check", &elsewhere));
    pith_device *const devices[] = {test_device, test_device, pith_host(),
                                    elsewhere}; /* the second for pinned memory */
    const pith_type types[] = {PITH_U8, PITH_F32, PITH_CF64, PITH_TYPE(triple)};
    for (int pair = 0; pair < 4 * 4 * FORMS * FORMS; ++pair) {
        const int from_space = pair % 4, to_space = pair / 4 % 4;
        const pith_type type = types[(pair + pair / 4 + pair / 16) % 4];
        const void *values = test_random(2L * ELEMENTS, (uint64_t)pair);
        pith_view *from = make(devices[from_space], type, (form)(pair / 16 % FORMS), from_space == 1);
        pith_view *to = make(devices[to_space], type, (form)(pair / 16 / FORMS), to_space == 1);
        assert_ok(pith_view_write(from, type, ELEMENTS, values));
        const bool queued = (from_space == 0 || to_space == 0) && pair % 3 != 0;
        assert_ok(queued ? pith_copy(test_queue, to, from) : pith_deep_copy(to, from));
        assert_memory_equal(test_read(to), values, (size_t)(ELEMENTS * pith_type_size(type)));
    }
    pith_device_close(elsewhere);
}

static void gaps_are_left_alone(void **state)
{
    (void)state;
    pith_view *whole = test_view(PITH_I32, PITH_SHAPE(2, 4), (int32_t[]){1, 2, 3, 4, 5, 6, 7, 8});
    assert_ok(pith_view_write(test_slice(whole, PITH_SLICES(pith_all(), pith_span(1, 3))), PITH_I32, 4,
                              (int32_t[]){-1, -2, -3, -4}));
    assert_memory_equal(test_read(whole), ((int32_t[]){1, -1, -2, 4, 5, -3, -4, 8}), 32);
    assert_ok(pith_copy(test_queue, test_slice(whole, PITH_SLICES(pith_all(), pith_at(0))),
                        test_slice(whole, PITH_SLICES(pith_all(), pith_at(3)))));
    assert_memory_equal(test_read(whole), ((int32_t[]){4, -1, -2, 4, 8, -3, -4, 8}), 32);
}

static void overlapping_views_copy_as_if_through_a_buffer(void **state)
{
    (void)state;
    enum { N = 100000 };
    const double *values = test_random(N, 1);
    pith_view *whole = test_view(PITH_F64, PITH_SHAPE(N), values);
    assert_ok(pith_copy(test_queue, test_slice(whole, PITH_SLICES(pith_span(3, N))),
                        test_slice(whole, PITH_SLICES(pith_span(0, N - 3)))));
    assert_ok(pith_deep_copy(whole, whole));
    assert_memory_equal((double *)test_read(whole) + 3, values, (N - 3) * sizeof(double));
}

static void fills_of_any_type_and_layout(void **state)
{
    (void)state;
    const pith_type types[] = {PITH_I8, PITH_U16, PITH_F32, PITH_F64, PITH_CF64, PITH_TYPE(triple)};
    const char *value = (const char *)test_random(2, 2);
    for (size_t k = 0; k < COUNT(types) * FORMS; ++k) {
        const size_t size = (size_t)pith_type_size(types[k / FORMS]);
        pith_view *view = make(test_device, types[k / FORMS], (form)(k % FORMS), false);
        assert_ok(pith_fill(test_queue, view, types[k / FORMS], value));
        const char *got = test_read(view);
        for (size_t element = 0; element < ELEMENTS; ++element)
            assert_memory_equal(got + element * size, value, size);
    }
    pith_view *whole = test_view(PITH_CF32, PITH_SHAPE(4), NULL);
    assert_ok(pith_fill(test_queue, test_slice(whole, PITH_SLICES(pith_every(1, 4, 2))), PITH_CF32,
                        &(pith_cf32){1, 2}));
    assert_memory_equal(test_read(whole), ((float[]){0, 0, 1, 2, 0, 0, 1, 2}), 32);
}

static void empty_views_work(void **state)
{
    (void)state;
    pith_view *none = test_view(PITH_F64, PITH_SHAPE(3, 0), NULL), *mirror;
    assert_ok(pith_fill(test_queue, none, PITH_F64, &(double){1}));
    assert_ok(pith_view_mirror(none, pith_host(), &mirror));
    assert_ok(pith_deep_copy(test_keep(mirror), none));
    assert_ok(pith_copy(test_queue, none, mirror));
    assert_ok(pith_view_read(none, PITH_F64, 0, NULL));
    assert_int_equal(pith_view_describe(mirror)->count, 0);
}

static void a_mismatch_changes_nothing(void **state)
{
    (void)state;
    const float values[] = {1, 2, 3, 4, 5, 6};
    pith_view *kept = test_view(PITH_F32, PITH_SHAPE(2, 3), values), *on_host;
    assert_fails(PITH_ERROR_ARGUMENT, pith_deep_copy(kept, test_view(PITH_F32, PITH_SHAPE(3, 2), NULL)),
                 "shape (3, 2), to view 'tested', of shape (2, 3)");
    assert_fails(PITH_ERROR_ARGUMENT, pith_copy(test_queue, kept, test_view(PITH_F32, PITH_SHAPE(6), NULL)),
                 "shape (6)");
    assert_fails(PITH_ERROR_ARGUMENT, pith_deep_copy(kept, test_view(PITH_I32, PITH_SHAPE(2, 3), NULL)),
                 "of i32");
    assert_fails(PITH_ERROR_ARGUMENT, pith_fill(test_queue, kept, PITH_F64, &(double){0}),
                 "holds f32, not f64");
    assert_fails(PITH_ERROR_ARGUMENT, pith_fill(test_queue, kept, PITH_F32, NULL), "NULL");
    assert_fails(PITH_ERROR_ARGUMENT, pith_view_write(kept, PITH_F32, 5, values), "6 elements, not 5");
    assert_memory_equal(test_read(kept), values, sizeof values);

    if (!pith_device_describe(test_device)->host_memory) {
        assert_ok(pith_view_mirror(kept, pith_host(), &on_host));
        assert_fails(PITH_ERROR_ARGUMENT, pith_fill(test_queue, test_keep(on_host), PITH_F32, values),
                     "is in host memory");
        assert_fails(PITH_ERROR_ARGUMENT, pith_copy(test_queue, on_host, on_host), "can use neither");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_source_on_the_host_is_free_once_the_copy_returns),
        cmocka_unit_test(between_every_space_and_layout),
        cmocka_unit_test(gaps_are_left_alone),
        cmocka_unit_test(overlapping_views_copy_as_if_through_a_buffer),
        cmocka_unit_test(fills_of_any_type_and_layout),
        cmocka_unit_test(empty_views_work),
        cmocka_unit_test(a_mismatch_changes_nothing),
    };
    return test_run_on_device(tests, COUNT(tests));
}
