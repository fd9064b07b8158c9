/* Resizing, selecting, grouping and the hash map. */
#include "map_kernels.h"
#include "support.h"

static void resizing_keeps_subscripts_and_layout(void **state)
{
    (void)state;
    for (pith_layout layout = PITH_ROW_MAJOR; layout <= PITH_COLUMN_MAJOR; ++layout) {
        pith_view *v;
        assert_ok(pith_view_create_with(test_device, "v", PITH_I32, PITH_SHAPE(0, 3),
                                        &(pith_view_options){.layout = layout}, &v));
        assert_ok(pith_view_resize(&v, PITH_SHAPE(2, 3)));
        assert_ok(pith_view_write(v, PITH_I32, 6, (int32_t[]){1, 2, 3, 4, 5, 6}));
        assert_ok(pith_view_resize(&v, PITH_SHAPE(3, 2)));
        assert_int_equal(pith_view_describe(v)->stride[0], layout == PITH_ROW_MAJOR ? 2 : 1);
        assert_fails(PITH_ERROR_ARGUMENT, pith_view_resize(&v, PITH_SHAPE(6)), "has rank 2");
        assert_fails(PITH_ERROR_ARGUMENT, pith_view_resize(&v, PITH_SHAPE(2, -1)), "negative");
        assert_fails(PITH_ERROR_MEMORY, pith_view_resize(&v, PITH_SHAPE(INT64_MAX / 2, INT64_MAX / 2)),
                     "overflows");
        assert_memory_equal(test_read(test_keep(v)), ((int32_t[]){1, 2, 4, 5, 0, 0}), 6 * sizeof(int32_t));
    }
}

static void parts_are_read_and_written(void **state)
{
    (void)state;
    pith_view *v = test_view(PITH_I32, PITH_SHAPE(2, 3), NULL);
    int32_t row[2];
    assert_ok(pith_view_write_part(v, PITH_SLICES(pith_all(), pith_at(1)), PITH_I32, 2, (int32_t[]){7, 8}));
    assert_ok(pith_view_read_part(v, PITH_SLICES(pith_at(1), pith_span(1, 3)), PITH_I32, 2, row));
    assert_true(row[0] == 8 && row[1] == 0);
    assert_fails(PITH_ERROR_ARGUMENT,
                 pith_view_read_part(v, PITH_SLICES(pith_at(2), pith_all()), PITH_I32, 3, row), "outside");
    assert_fails(PITH_ERROR_ARGUMENT,
                 pith_view_read_part(v, PITH_SLICES(pith_at(1), pith_all()), PITH_I32, 2, row),
                 "has 3 elements");
}

static const pith_index lengths[] = {0, 1, 5003};

static void selection_and_partition_are_stable(void **state)
{
    (void)state;
    for (const pith_index *n = lengths; n < lengths + COUNT(lengths); ++n) {
        const double *random = test_random(*n, 1);
        uint8_t *flags = test_zeros(*n, 1);
        int32_t *expected = test_zeros(*n, sizeof *expected), kept = 0;
        for (int32_t i = 0; i < *n; ++i)
            if ((flags[i] = (uint8_t)(random[i] > 0.4 ? 1 + i % 255 : 0)))
                expected[kept++] = i;
        pith_view *keep = test_view(PITH_U8, PITH_SHAPE(*n), flags),
                  *order = test_view(PITH_I32, PITH_SHAPE(*n), NULL);
        pith_index count;
        assert_ok(pith_select(test_queue, keep, order, &count));
        assert_int_equal(count, kept);
        assert_memory_equal(test_read(order), expected, (size_t)*n * sizeof *expected);
        for (int32_t i = 0, next = kept; i < *n; ++i)
            if (!flags[i])
                expected[next++] = i;
        assert_ok(pith_partition(test_queue, keep, order, &count));
        assert_int_equal(count, kept);
        assert_memory_equal(test_read(order), expected, (size_t)*n * sizeof *expected);
    }
}

static void cell_lists_hold_each_element_in_order(void **state)
{
    (void)state;
    enum { CELLS = 700 };
    for (const pith_index *n = lengths; n < lengths + COUNT(lengths); ++n) {
        const double *random = test_random(*n, 2);
        int32_t *cells = test_zeros(*n, sizeof *cells);
        for (pith_index i = 0; i < *n; ++i)
            cells[i] = (int32_t)(random[i] * random[i] * CELLS) / 3 * 3;
        pith_view *starts = test_view(PITH_I32, PITH_SHAPE(CELLS + 1), NULL),
                  *order = test_view(PITH_I32, PITH_SHAPE(*n), NULL);
        assert_ok(pith_group_by_key(test_queue, test_view(PITH_I32, PITH_SHAPE(*n), cells), starts, order));
        const int32_t *first = test_read(starts), *listed = test_read(order);
        assert_true(first[0] == 0 && first[CELLS] == *n);
        for (int c = 0; c < CELLS; ++c)
            for (int32_t k = first[c]; k < first[c + 1]; ++k)
                assert_true(cells[listed[k]] == c && (k == first[c] || listed[k] > listed[k - 1]));
    }
    assert_fails(PITH_ERROR_ARGUMENT,
                 pith_group_by_key(test_queue, test_view(PITH_I32, PITH_SHAPE(2), (int32_t[]){0, 3}),
                                   test_view(PITH_I32, PITH_SHAPE(4), NULL),
                                   test_view(PITH_I32, PITH_SHAPE(2), NULL)),
                 "element 1");
}

static void gathering_moves_any_type(void **state)
{
    (void)state;
    typedef struct {
        int16_t parts[3];
    } triple;
    const triple given[] = {{{1, 2, 3}}, {{4, 5, 6}}, {{7, 8, 9}}}, expected[] = {given[2], given[0]};
    pith_view *from = test_view(PITH_TYPE(triple), PITH_SHAPE(3), given),
              *to = test_view(PITH_TYPE(triple), PITH_SHAPE(2), NULL);
    pith_view *order = test_view(PITH_I32, PITH_SHAPE(3), (int32_t[]){2, 0, 3});
    assert_ok(pith_gather(test_queue, to, from, order));
    assert_memory_equal(test_read(to), expected, sizeof expected);
    assert_fails(PITH_ERROR_ARGUMENT, pith_gather(test_queue, from, from, order), "overlaps");
    const pith_status at_once = pith_gather(test_queue, from, to, order);
    assert_fails(PITH_ERROR_KERNEL, at_once ? at_once : pith_queue_fence(test_queue), "index < count");
}

static void assert_visits(pith_view *map, pith_view *visits, pith_index distinct, int each)
{
    pith_view *found = test_view(PITH_I32, PITH_SHAPE(2 * distinct), NULL);
    assert_ok(look_up(test_queue, pith_range(0, 2 * distinct), map, visits, found));
    const int32_t *seen = test_read(found);
    for (pith_index k = 0; k < 2 * distinct; ++k)
        assert_int_equal(seen[k], k < distinct ? each : -1);
}

static void a_map_fills_and_grows(void **state)
{
    (void)state;
    enum { FEW = 64, MANY = 3000 };
    pith_view *map, *visits;
    pith_index refused, keys;
    bool was_full;
    assert_ok(pith_map_create(test_device, "map", FEW, &map));
    assert_ok(pith_view_create(test_device, "visits", PITH_I32, PITH_SHAPE(pith_map_slots(map)), &visits));
    assert_ok(count_visits(test_queue, pith_range(0, 50L * FEW), &refused, FEW, map, visits));
    assert_ok(pith_map_count(test_queue, map, &keys, &was_full));
    assert_true(refused == 0 && keys == FEW && !was_full);
    assert_ok(pith_map_grow(test_queue, &map, &visits, 0));
    assert_visits(map, visits, FEW, 50);

    int growths = 0;
    for (was_full = true; was_full; growths += was_full) {
        assert_ok(pith_fill(test_queue, visits, PITH_I32, &(int32_t){0}));
        assert_ok(count_visits(test_queue, pith_range(0, MANY), &refused, MANY, map, visits));
        assert_ok(pith_map_count(test_queue, map, &keys, &was_full));
        assert_true(was_full == (refused > 0) && keys == MANY - refused);
        assert_ok(pith_map_grow(test_queue, &map, &visits, 4 * keys));
    }
    assert_true(growths > 0);
    assert_visits(map, visits, MANY, 1);
    assert_ok(pith_map_clear(test_queue, test_keep(map)));
    assert_ok(pith_map_count(test_queue, map, &keys, NULL));
    assert_int_equal(keys, 0);
    assert_fails(PITH_ERROR_ARGUMENT, pith_map_clear(test_queue, test_keep(visits)), "must hold u64");
    assert_fails(PITH_ERROR_ARGUMENT, pith_map_create(test_device, "map", -1, &map), "capacity");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(resizing_keeps_subscripts_and_layout),
        cmocka_unit_test(parts_are_read_and_written),
        cmocka_unit_test(selection_and_partition_are_stable),
        cmocka_unit_test(cell_lists_hold_each_element_in_order),
        cmocka_unit_test(gathering_moves_any_type),
        cmocka_unit_test(a_map_fills_and_grows),
    };
    return test_run_on_device(tests, COUNT(tests));
}
