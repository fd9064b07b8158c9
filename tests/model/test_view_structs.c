/* A struct of views is one parameter. */
#include "support.h"
#include "view_struct_kernels.h"

#include <string.h>

static const double densities[] = {1, 2, 3, 4, 5, 6};

static gas_views make_gas(void)
{
    gas_views made = {
        .scale = 3, .weight = test_view(PITH_F32, PITH_SHAPE(2), (float[]){10, 100}), .dx = 0.5};
    made.rho = test_view(PITH_F64, PITH_SHAPE(2, 3), densities);
    assert_ok(pith_view_create_with(test_device, "mass", PITH_F64, PITH_SHAPE(2, 3),
                                    &(pith_view_options){.layout = PITH_COLUMN_MAJOR}, &made.mass));
    test_keep(made.mass);
    return made;
}

static void helpers_take_it_by_value_and_by_address(void **state)
{
    (void)state;
    const gas_views g = make_gas();
    const double want[] = {15, 30, 45, 600, 750, 900};
    assert_ok(weigh(test_queue, pith_range_2d(0, 2, 0, 3), g));
    assert_memory_equal(test_read(g.mass), want, sizeof want);
    double total;
    assert_ok(total_mass(test_queue, pith_league(2, 2), g, &total));
    assert_same(total, 780);
}

static void a_field_that_is_not_named_may_be_absent(void **state)
{
    (void)state;
    const gas_views from = {.rho = make_gas().rho},
                    to = {.rho = test_view(PITH_F64, PITH_SHAPE(2, 3), NULL), .dx = 10};
    const double want[] = {111, 112, 113, 114, 115, 116};
    assert_ok(copy_density(test_queue, pith_range_2d(0, 2, 0, 3), from, 100, to));
    assert_memory_equal(test_read(to.rho), want, sizeof want);
    assert_fails(PITH_ERROR_ARGUMENT, weigh(test_queue, pith_range_2d(0, 2, 0, 3), from), "g.weight");
}

static void a_field_is_checked_as_a_view_is(void **state)
{
    (void)state;
    gas_views g = make_gas();
    assert_fails(PITH_ERROR_ARGUMENT, weigh(test_queue, pith_range_2d(0, 2, 0, 4), g),
                 "index 3 in dimension 1 of 'g.rho'");
    assert_fails(PITH_ERROR_ARGUMENT, copy_density(test_queue, pith_range_2d(0, 2, 0, 3), g, 0, g), "to.rho");
    g.weight = test_view(PITH_F64, PITH_SHAPE(2), NULL);
    assert_fails(PITH_ERROR_ARGUMENT, weigh(test_queue, pith_range_2d(0, 2, 0, 3), g), "g.weight");
}

static void sixty_views_arrive_in_their_order(void **state)
{
    (void)state;
    enum { FIELDS = 60 };
    pith_view *fields[FIELDS], *y = test_view(PITH_I64, PITH_SHAPE(FIELDS), NULL);
    for (int k = 0; k < FIELDS; ++k) {
        int32_t digits[FIELDS] = {0};
        digits[k] = 1;
        fields[k] = test_view(PITH_I32, PITH_SHAPE(FIELDS), digits);
    }
    many_views halves[2];
    _Static_assert(sizeof halves == sizeof fields, "a launcher takes one pointer for each view");
    memcpy(halves, fields, sizeof halves);
    assert_ok(read_sixty_views(test_queue, pith_range(0, FIELDS), halves[0], halves[1], y));
    const int64_t *got = test_read(y);
    for (int k = 0; k < FIELDS; ++k)
        assert_int_equal(got[k], INT64_C(1) << k);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(helpers_take_it_by_value_and_by_address),
        cmocka_unit_test(a_field_that_is_not_named_may_be_absent),
        cmocka_unit_test(a_field_is_checked_as_a_view_is),
        cmocka_unit_test(sixty_views_arrive_in_their_order),
    };
    return test_run_on_device(tests, COUNT(tests));
}
