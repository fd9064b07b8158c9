/* A launch that is certain to leave a view, or to race, is refused. Its nearest right neighbour runs. */
#include "subscript_kernels.h"
#include "support.h"

#define assert_refused(call, cause) assert_fails(PITH_ERROR_ARGUMENT, call, cause)

static const int32_t counting[] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 0};

static pith_view *twelve(void)
{
    return test_view(PITH_I32, PITH_SHAPE(12), counting);
}

static void a_subscript_with_arguments_in_it(void **state)
{
    (void)state;
    pith_view *y = twelve();
    char message[160];
    snprintf(message, sizeof message,
             "subscript_kernels.h:%d: the range reaches y[12], but the view 'tested' has 12 elements",
             STRIDING_LINE);
    assert_refused(store_strided(test_queue, pith_range(0, 12), 1, 1, y), message);
    assert_refused(store_strided(test_queue, pith_range(0, 12), 1, -1, y), "store_strided: ");
    assert_refused(store_strided(test_queue, pith_range(0, 5), -3, 11, y), "y[-1]");
    assert_refused(store_strided(test_queue, pith_range(0, INT64_C(1) << 40), 1, 0, y), "y[1099511627775]");
    assert_refused(
        store_strided(test_queue, pith_range(0, 7), 1, 0, test_slice(y, PITH_SLICES(pith_span(0, 6)))),
        "y[6]");
    assert_ok(store_strided(test_queue, pith_range(50, 50), 1, 0, y));
    assert_memory_equal(test_read(y), counting, sizeof counting);

    const int32_t want[] = {7, 7, 7, 4, 5, 7, 7, 8, 7, 10, 11, 7};
    assert_ok(store_strided(test_queue, pith_range(0, 4), -3, 11, y));
    assert_ok(store_strided(test_queue, pith_range(-100, -98), 1, 100, y));
    assert_memory_equal(test_read(y), want, sizeof want);
}

static void through_a_helper_and_its_loop(void **state)
{
    (void)state;
    int32_t sum;
    assert_refused(sum_rows(test_queue, pith_range(0, 3), 5, &sum, twelve()), "x[14]");
    assert_ok(sum_rows(test_queue, pith_range(0, 3), 4, &sum, twelve()));
    assert_int_equal(sum, 66);
    assert_ok(sum_rows(test_queue, pith_range(0, 99), -1, &sum, twelve()));
    assert_int_equal(sum, 0);
}

static void under_a_guard(void **state)
{
    (void)state;
    int32_t sum;
    assert_refused(sum_neighbours(test_queue, pith_range(0, 99), 14, &sum, twelve()), "x[12]");
    assert_ok(sum_neighbours(test_queue, pith_range(0, 99), 12, &sum, twelve()));
    assert_int_equal(sum, 76);
    assert_ok(find_zero(test_queue, pith_range(0, 12), &sum, twelve()));
    assert_int_equal(sum, 66);
}

static void in_one_dimension_of_several(void **state)
{
    (void)state;
    pith_view *wide = test_view(PITH_I32, PITH_SHAPE(2, 3), counting),
              *tall = test_view(PITH_I32, PITH_SHAPE(3, 2), NULL);
    assert_refused(
        transpose(test_queue, pith_range_2d(0, 2, 0, 3), wide, test_view(PITH_I32, PITH_SHAPE(2, 3), NULL)),
        "index 2 in dimension 0 of 'b', but the view 'tested' has an extent of 2 there");
    assert_ok(transpose(test_queue, pith_range_2d(0, 2, 0, 3), wide, tall));
    assert_memory_equal(test_read(tall), ((int32_t[]){1, 4, 2, 5, 3, 6}), 6 * sizeof(int32_t));
}

static void in_a_league_and_its_scratch(void **state)
{
    (void)state;
    pith_view *x = twelve();
    assert_refused(stage_rows(test_queue, pith_league(5, 2), 3, x, 3), "x[14]");
    assert_refused(stage_rows(test_queue, pith_league(4, 2), 3, x, 2), "staged[2]");
    assert_ok(stage_rows(test_queue, pith_league(4, 2), 3, x, 3));
    assert_memory_equal(test_read(x), ((int32_t[]){3, 2, 1, 6, 5, 4, 9, 8, 7, 0, 11, 10}), sizeof counting);
}

static void a_race_that_the_range_makes_certain(void **state)
{
    (void)state;
    pith_view *x = twelve(), *a = test_view(PITH_I32, PITH_SHAPE(3, 2), counting);
    assert_refused(count_in_first(test_queue, pith_range(5, 7), x), "iterations 5 and 6 of dimension 0 race");
    assert_refused(fold_by_four(test_queue, pith_range(0, 5), x), "iterations 0 and 4 of dimension 0 race");
    assert_refused(add_row_above(test_queue, pith_range_2d(1, 3, 0, 2), a),
                   "iterations 1 and 2 of dimension 0");
    assert_ok(count_in_first(test_queue, pith_range(5, 6), x));
    assert_ok(fold_by_four(test_queue, pith_range(0, 4), x));
    assert_memory_equal(test_read(x), ((int32_t[]){7, 8, 10, 12, 5}), 5 * sizeof(int32_t));
    for (int row = 1; row < 3; ++row)
        assert_ok(add_row_above(test_queue, pith_range_2d(row, row + 1, 0, 2), a));
    assert_memory_equal(test_read(a), ((int32_t[]){1, 2, 4, 6, 9, 12}), 6 * sizeof(int32_t));
}

static pith_view *column_major(pith_shape shape)
{
    pith_view *made;
    assert_ok(pith_view_create_with(test_device, "columns", PITH_I32, shape,
                                    &(pith_view_options){.layout = PITH_COLUMN_MAJOR}, &made));
    return test_keep(made);
}

static void plain_pointers_into_both_layouts(void **state)
{
    (void)state;
    const pith_policy all = pith_range(0, 12);
    pith_view *columns = column_major(PITH_SHAPE(3, 4)), *column = column_major(PITH_SHAPE(12, 1));
    assert_refused(copy_elements(test_queue, all, test_view(PITH_I32, PITH_SHAPE(3, 4), counting), columns),
                   "'from' (view 'tested') is row-major and 'to' (view 'columns') is not");
    assert_ok(copy_elements(test_queue, all, twelve(), columns));
    assert_ok(copy_elements(test_queue, all, columns, column_major(PITH_SHAPE(3, 4))));
    assert_ok(copy_elements(test_queue, all, test_view(PITH_I32, PITH_SHAPE(3, 4), counting), column));
    assert_memory_equal(test_read(column), counting, sizeof counting);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_subscript_with_arguments_in_it),
        cmocka_unit_test(through_a_helper_and_its_loop),
        cmocka_unit_test(under_a_guard),
        cmocka_unit_test(in_one_dimension_of_several),
        cmocka_unit_test(in_a_league_and_its_scratch),
        cmocka_unit_test(a_race_that_the_range_makes_certain),
        cmocka_unit_test(plain_pointers_into_both_layouts),
    };
    return test_run_on_device(tests, COUNT(tests));
}
