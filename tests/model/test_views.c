/* Making, slicing and inspecting views. */
#include "support.h"

#include <stdalign.h>
#include <string.h>

typedef struct {
    uint8_t red, green, blue;
} pixel;

static void every_type_and_rank_starts_zeroed(void **state)
{
    (void)state;
    const pith_shape shapes[] = {PITH_SHAPE(100003),        PITH_SHAPE(3, 5),
                                 PITH_SHAPE(2, 3, 5),       PITH_SHAPE(2, 3, 1, 5),
                                 PITH_SHAPE(2, 3, 1, 5, 2), PITH_SHAPE(2, 3, 1, 5, 2, 3)};
    for (pith_type type = PITH_I8; type <= PITH_CF64 + 1; ++type) {
        const pith_type element = type > PITH_CF64 ? PITH_TYPE(pixel) : type;
        pith_view *view = test_view(element, shapes[type % 6], NULL);
        const pith_view_info *info = pith_view_describe(view);
        const size_t size = (size_t)pith_type_size(element);
        assert_true(info->type == element && info->shape.rank == type % 6 + 1 && info->contiguous);
        assert_true(info->device == test_device && info->stride[info->shape.rank - 1] == 1);
        assert_memory_equal(test_read(view), test_zeros(info->count, size), (size_t)info->count * size);
    }
}

static void types_have_names_and_sizes(void **state)
{
    (void)state;
    assert_true(PITH_TYPE(double) == PITH_F64 && PITH_TYPE(pith_index) == PITH_I64 &&
                PITH_TYPE(pith_cf32) == PITH_CF32);
    assert_string_equal(pith_type_name(PITH_TYPE(pixel)), "pixel");
    assert_int_equal(pith_type_size(PITH_TYPE(pixel)), 3);
    assert_int_equal(pith_struct_type("struct pixel", 3, 1), PITH_TYPE(pixel));
    assert_int_not_equal(pith_struct_type("voxel", 3, 1), PITH_TYPE(pixel));
    assert_true(pith_struct_type("odd", 6, 4) == 0 && pith_struct_type("wide", 256, 256) == 0 &&
                pith_struct_type(NULL, 1, 1) == 0);
    assert_int_equal(pith_struct_type(memset(test_zeros(1 << 20, 1), 'n', 1 << 20), 1, 1), 0);
    assert_true(pith_type_name(0) == NULL && pith_type_size(99) == 0);
}

static void layouts_set_the_strides(void **state)
{
    (void)state;
    pith_view *view;
    assert_ok(pith_view_create_with(test_device, "f", PITH_F32, PITH_SHAPE(2, 3, 4),
                                    &(pith_view_options){.layout = PITH_COLUMN_MAJOR}, &view));
    assert_memory_equal(pith_view_describe(test_keep(view))->stride, ((pith_index[]){1, 2, 6}), 24);
    assert_true(pith_view_describe(view)->contiguous);
    assert_string_equal(pith_view_describe(view)->label, "f");

    pith_view_options padded = {.layout = PITH_STRIDED, .stride = {8, 1}};
    assert_ok(pith_view_create_with(test_device, "padded", PITH_F32, PITH_SHAPE(3, 5), &padded, &view));
    assert_false(pith_view_describe(test_keep(view))->contiguous);
    assert_fails(PITH_ERROR_ARGUMENT,
                 pith_view_create_with(test_device, "tight", PITH_F32, PITH_SHAPE(3, 9), &padded, &view),
                 "'tight': the stride 8 of dimension 0 must be at least 9");
    padded.stride[1] = -1;
    assert_fails(PITH_ERROR_ARGUMENT,
                 pith_view_create_with(test_device, "back", PITH_F32, PITH_SHAPE(3, 5), &padded, &view),
                 "stride -1");
}

static void subviews_share_memory_and_outlive_the_whole(void **state)
{
    (void)state;
    int32_t values[4][6];
    for (int k = 0; k < 24; ++k)
        values[k / 6][k % 6] = k;
    pith_view *whole;
    assert_ok(pith_view_create(test_device, "whole", PITH_I32, PITH_SHAPE(4, 6), &whole));
    pith_view *column = test_slice(whole, PITH_SLICES(pith_all(), pith_at(2)));
    pith_view *block = test_slice(whole, PITH_SLICES(pith_span(1, 3), pith_every(1, 6, 2)));
    pith_view *row = test_slice(whole, PITH_SLICES(pith_at(3), pith_all()));
    assert_ok(pith_view_write(whole, PITH_I32, 24, values));
    assert_ptr_equal(pith_view_retain(whole), whole);
    pith_view_release(whole);
    pith_view_release(whole);

    assert_memory_equal(test_read(column), ((int32_t[]){2, 8, 14, 20}), 16);
    assert_memory_equal(test_read(block), ((int32_t[]){7, 9, 11, 13, 15, 17}), 24);
    assert_int_equal(*(int32_t *)test_read(test_slice(block, PITH_SLICES(pith_at(1), pith_at(2)))), 17);
    assert_true(pith_view_describe(row)->contiguous && !pith_view_describe(column)->contiguous);
    assert_int_equal(pith_view_describe(test_slice(row, PITH_SLICES(pith_span(6, 6))))->count, 0);

    pith_view *part = row;
    assert_fails(PITH_ERROR_ARGUMENT, pith_view_slice(row, PITH_SLICES(pith_at(6)), &part),
                 "'whole': index 6 is outside");
    assert_null(part);
    assert_fails(PITH_ERROR_ARGUMENT, pith_view_slice(row, PITH_SLICES(pith_span(2, 7)), &part), "[2, 7)");
    assert_fails(PITH_ERROR_ARGUMENT, pith_view_slice(row, PITH_SLICES(pith_span(3, 2)), &part), "[3, 2)");
    assert_fails(PITH_ERROR_ARGUMENT, pith_view_slice(row, PITH_SLICES(pith_every(0, 6, 0)), &part), "step");
    assert_fails(PITH_ERROR_ARGUMENT, pith_view_slice(block, PITH_SLICES(pith_all()), &part), "rank 2");
}

static void bytes_can_be_seen_as_another_type(void **state)
{
    (void)state;
    pith_view *bytes = test_view(PITH_U8, PITH_SHAPE(9), (uint8_t[]){1, 0, 0, 0, 2, 1, 0, 0, 9}), *words;
    assert_ok(pith_view_reinterpret(bytes, PITH_U32, PITH_SHAPE(2, 1), &words));
    assert_memory_equal(test_read(test_keep(words)), ((uint32_t[]){1, 258}), 8);
    assert_fails(PITH_ERROR_ARGUMENT, pith_view_reinterpret(bytes, PITH_U32, PITH_SHAPE(3), &words),
                 "needs 12");
    assert_fails(PITH_ERROR_ARGUMENT,
                 pith_view_reinterpret(test_slice(bytes, PITH_SLICES(pith_span(1, 9))), PITH_U32,
                                       PITH_SHAPE(1), &words),
                 "multiple of 4");
    assert_fails(PITH_ERROR_ARGUMENT,
                 pith_view_reinterpret(test_slice(bytes, PITH_SLICES(pith_every(0, 9, 2))), PITH_U8,
                                       PITH_SHAPE(1), &words),
                 "not contiguous");
}

static void only_host_memory_has_a_host_pointer(void **state)
{
    (void)state;
    const bool on_host = pith_device_describe(test_device)->host_memory;
    pith_view *view = test_view(PITH_F64, PITH_SHAPE(4), NULL), *mirror, *pinned;
    void *data;
    if (on_host)
        assert_ok(pith_view_host_pointer(view, &data));
    else
        assert_fails(PITH_ERROR_ARGUMENT, pith_view_host_pointer(view, &data), "view 'tested' is on");
    if (!test_backend_is("cuda"))
        assert_fails(PITH_ERROR_ARGUMENT, pith_view_cuda_pointer(view, &data), "not on a CUDA device");

    assert_ok(pith_view_mirror(view, pith_host(), &mirror));
    assert_true((test_keep(mirror) == view) == on_host);
    assert_ok(pith_view_host_pointer(mirror, &data));
    assert_ok(pith_deep_copy(mirror, view));

    assert_ok(pith_view_create_with(test_device, "pinned", PITH_F64, PITH_SHAPE(4),
                                    &(pith_view_options){.pinned = true}, &pinned));
    assert_ok(pith_view_host_pointer(test_keep(pinned), &data));
    assert_memory_equal(data, (double[4]){0}, 32);
}

static void the_callers_memory_comes_back(void **state)
{
    (void)state;
    alignas(16) double mine[6] = {1, 2, 3, 4, 5, 6};
    pith_view *view;
    void *data;
    assert_ok(pith_view_wrap(pith_host(), "mine", PITH_F64, PITH_SHAPE(2, 3),
                             &(pith_view_options){.layout = PITH_COLUMN_MAJOR}, mine, &view));
    assert_memory_equal(test_read(view), ((double[]){1, 3, 5, 2, 4, 6}), 48);
    assert_ok(pith_view_host_pointer(view, &data));
    assert_ptr_equal(data, mine);
    pith_view_release(view);

    assert_fails(PITH_ERROR_ARGUMENT,
                 pith_view_wrap(pith_host(), "odd", PITH_CF64, PITH_SHAPE(1), NULL, mine + 1, &view),
                 "multiple of 16");
    assert_fails(PITH_ERROR_ARGUMENT,
                 pith_view_wrap(pith_host(), "none", PITH_F64, PITH_SHAPE(1), NULL, NULL, &view), "is NULL");
    if (!pith_device_describe(test_device)->host_memory)
        assert_fails(PITH_ERROR_ARGUMENT,
                     pith_view_wrap(test_device, "mine", PITH_F64, PITH_SHAPE(6), NULL, mine, &view),
                     "view 'mine'");
}

static void impossible_views_are_refused_and_cost_nothing(void **state)
{
    (void)state;
    pith_device_usage before, after;
    assert_ok(pith_device_get_usage(test_device, &before));
    pith_view *view;
    assert_fails(PITH_ERROR_ARGUMENT, pith_view_create(test_device, "a", PITH_F64, PITH_SHAPE(3, -1), &view),
                 "'a': the extent -1");
    assert_fails(PITH_ERROR_MEMORY,
                 pith_view_create(test_device, "b", PITH_F64, PITH_SHAPE(INT64_MAX / 4), &view), "overflows");
    assert_fails(PITH_ERROR_MEMORY,
                 pith_view_create(test_device, "c", PITH_U8, PITH_SHAPE(1L << 32, 1L << 32), &view),
                 "overflows");
    assert_fails(PITH_ERROR_MEMORY, pith_view_create(test_device, "d", PITH_U8, PITH_SHAPE(1L << 50), &view),
                 "'d': 1125899906842624 bytes do not fit");
    assert_fails(PITH_ERROR_ARGUMENT, pith_view_create(test_device, "e", 0, PITH_SHAPE(1), &view),
                 "not an element type");
    assert_fails(PITH_ERROR_ARGUMENT,
                 pith_view_create(test_device, "f", PITH_U8, (pith_shape){.rank = 7}, &view), "rank");
    assert_null(view);

    assert_ok(pith_view_create(test_device, "fine", PITH_U8, PITH_SHAPE(1000), &view));
    assert_ok(pith_device_get_usage(test_device, &after));
    assert_true(after.allocations == before.allocations + 1 && after.used_bytes == before.used_bytes + 1000);
    pith_view_release(view);
    assert_ok(pith_device_get_usage(test_device, &after));
    assert_int_equal(after.used_bytes, before.used_bytes);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_type_and_rank_starts_zeroed),
        cmocka_unit_test(types_have_names_and_sizes),
        cmocka_unit_test(layouts_set_the_strides),
        cmocka_unit_test(subviews_share_memory_and_outlive_the_whole),
        cmocka_unit_test(bytes_can_be_seen_as_another_type),
        cmocka_unit_test(only_host_memory_has_a_host_pointer),
        cmocka_unit_test(the_callers_memory_comes_back),
        cmocka_unit_test(impossible_views_are_refused_and_cost_nothing),
    };
    return test_run_on_device(tests, COUNT(tests));
}
