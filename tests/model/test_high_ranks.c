/* Ranges of four to six dimensions. */
#include "fixed_order.h"
#include "high_rank_kernels.h"
#include "support.h"

static pith_policy range_of(pith_shape shape)
{
    const pith_index *n = shape.extent;
    if (shape.rank == 4)
        return pith_range_4d(-2, n[0] - 2, -1, n[1] - 1, 0, n[2], 1, n[3] + 1);
    if (shape.rank == 5)
        return pith_range_5d(-2, n[0] - 2, -1, n[1] - 1, 0, n[2], 1, n[3] + 1, 2, n[4] + 2);
    return pith_range_6d(-2, n[0] - 2, -1, n[1] - 1, 0, n[2], 1, n[3] + 1, 2, n[4] + 2, 3, n[5] + 3);
}

static pith_status visit(pith_shape shape, pith_view *x)
{
    return (shape.rank == 4   ? visit_4d
            : shape.rank == 5 ? visit_5d
                              : visit_6d)(test_queue, range_of(shape), x);
}

static void each_index_is_visited_once_and_summed_in_row_major_order(void **state)
{
    (void)state;
    const pith_shape shapes[] = {PITH_SHAPE(3, 5, 7, 67),        PITH_SHAPE(301, 263, 1, 1),
                                 PITH_SHAPE(2, 0, 3, 4),         PITH_SHAPE(5, 2, 9, 3, 33),
                                 PITH_SHAPE(1, 1, 1, 1, 1),      PITH_SHAPE(3, 4, 5, 6, 7, 11),
                                 PITH_SHAPE(7, 1, 13, 1, 17, 1), PITH_SHAPE(0, 2, 2, 2, 2, 2)};
    for (size_t k = 0; k < 2 * COUNT(shapes); ++k) {
        const pith_shape shape = shapes[k / 2];
        pith_index count = 1;
        for (int d = 0; d < shape.rank; ++d)
            count *= shape.extent[d];
        const double *terms = test_random(count, k);
        pith_view *x;
        assert_ok(pith_view_create_with(
            test_device, "x", PITH_F64, shape,
            &(pith_view_options){.layout = k % 2 ? PITH_COLUMN_MAJOR : PITH_ROW_MAJOR}, &x));
        assert_ok(pith_view_write(test_keep(x), PITH_F64, count, terms));

        double sum = 7;
        assert_ok((shape.rank == 4   ? sum_4d
                   : shape.rank == 5 ? sum_5d
                                     : sum_6d)(test_queue, range_of(shape), &sum, x));
        assert_same(sum, ordered_sum(terms, count, false));
        assert_ok(visit(shape, x));
        const double *got = test_read(x);
        for (pith_index i = 0; i < count; ++i)
            assert_same(got[i], 2 * terms[i]);
    }
}

static void a_range_must_fit_its_kernel_and_its_view(void **state)
{
    (void)state;
    pith_view *x = test_view(PITH_F64, PITH_SHAPE(2, 2, 2, 2, 2, 2), NULL);
    for (int d = 0; d < 6; ++d) {
        pith_shape longer = PITH_SHAPE(2, 2, 2, 2, 2, 2);
        char cause[64];
        ++longer.extent[d];
        snprintf(cause, sizeof cause, "index 2 in dimension %d of 'x'", d);
        assert_fails(PITH_ERROR_ARGUMENT, visit(longer, x), cause);
    }
    assert_fails(PITH_ERROR_ARGUMENT, visit_6d(test_queue, range_of(PITH_SHAPE(2, 2, 2, 2, 2)), x),
                 "visit_6d");
    assert_fails(PITH_ERROR_ARGUMENT, visit_6d(test_queue, pith_range_3d(0, 1, 0, 1, 0, 1), x), "visit_6d");
    const pith_index huge = 1 << 16;
    assert_fails(PITH_ERROR_ARGUMENT, visit(PITH_SHAPE(huge, huge, huge, huge, 1, 1), x), "visit_6d");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_index_is_visited_once_and_summed_in_row_major_order),
        cmocka_unit_test(a_range_must_fit_its_kernel_and_its_view),
    };
    return test_run_on_device(tests, COUNT(tests));
}
