/* The check device shows on a CPU the mistakes that only a GPU would punish. */
#include "mistaken_kernels.h"
#include "support.h"

#include <string.h>

#define assert_found(call, text) assert_fails(PITH_ERROR_KERNEL, call, text)

/* The numbers from 0 to n - 1, except that element `odd` is `value`. */
static pith_view *places_with(pith_index n, pith_index odd, pith_index value)
{
    int32_t *places = test_zeros(n, sizeof *places);
    for (pith_index i = 0; i < n; ++i)
        places[i] = (int32_t)(i == odd ? value : i);
    return test_view(PITH_I32, PITH_SHAPE(n), places);
}

static pith_view *floats(pith_index n)
{
    return test_view(PITH_F32, PITH_SHAPE(n), NULL);
}

static void assert_said(const char *part)
{
    if (!strstr(pith_error_message(), part))
        fail_msg("\"%s\" lacks \"%s\"", pith_error_message(), part);
}

static void assert_at_line(int line)
{
    char place[64];
    snprintf(place, sizeof place, "mistaken_kernels.h:%d: ", line);
    assert_said(place);
}

static void assert_names_iteration(pith_index i)
{
    char name[64];
    snprintf(name, sizeof name, "iteration %ld ", i);
    assert_said(name);
}

static void a_read_outside_through_a_pointer_and_a_helper(void **state)
{
    (void)state;
    const pith_policy all = pith_range(0, 10);
    double sum;
    assert_found(gather(test_queue, all, &sum, places_with(10, 4, 10), floats(10)),
                 "iteration 4 reads x[10] (view 'tested'), which is outside its 10 elements");
    assert_at_line(ELEMENT_LINE);
    assert_found(gather(test_queue, all, &sum, places_with(10, 4, -1), floats(10)), "reads x[-1]");
    assert_found(gather(test_queue, all, &sum, places_with(10, 4, INT32_MAX), floats(10)),
                 "reads x[2147483647]");
    assert_ok(gather(test_queue, all, &sum, places_with(10, 4, 9), floats(10)));
}

static void a_write_outside_is_not_made(void **state)
{
    (void)state;
    pith_view *whole = floats(10), *half = test_slice(whole, PITH_SLICES(pith_span(0, 5)));
    assert_found(store_at(test_queue, pith_range(0, 5), 0, places_with(5, 2, 5), half),
                 "iteration 2 writes x[5]");
    assert_found(deposit_atomically(test_queue, pith_range(0, 5), -1, places_with(5, 2, 5), half),
                 "writes x[5]");
    assert_same(((float *)test_read(whole))[5], 0);
}

static void an_index_outside_its_dimension(void **state)
{
    (void)state;
    assert_found(index_both(test_queue, pith_range_2d(1, 2, 0, 3), places_with(3, 2, 3),
                            test_view(PITH_F32, PITH_SHAPE(4, 3), NULL)),
                 "a: index 3 is outside dimension 1, of extent 3, in iteration (1, 2)");
    assert_at_line(INDEXING_LINE);
}

static void an_element_outside_an_array_reducer(void **state)
{
    (void)state;
    int32_t bins[4];
    assert_found(count_in_bins(test_queue, pith_range(0, 4), bins, places_with(4, 1, 4)),
                 "index 4 is outside");
    assert_ok(count_in_bins(test_queue, pith_range(0, 4), bins, places_with(4, 1, 3)));
    assert_int_equal(bins[3], 2);
}

static void reads_of_poison(void **state)
{
    (void)state;
    pith_view *raw;
    double sum;
    assert_ok(pith_view_create_with(test_device, "raw", PITH_F32, PITH_SHAPE(10),
                                    &(pith_view_options){.uninitialized = true}, &raw));
    assert_ok(gather(test_queue, pith_range(3, 4), &sum, places_with(10, 0, 0), test_keep(raw)));
    assert_true(isnan(sum));
}

static void a_changed_input(void **state)
{
    (void)state;
    assert_found(change_input(test_queue, pith_range(4, 5), floats(10)),
                 "iteration 4 writes x[4] (view 'tested'), which is IN");
}

static void one_race_among_any_number_of_iterations(void **state)
{
    (void)state;
    const pith_index cases[][3] = {
        {2, 0, 1}, {100, 98, 99}, {5000, 4999, 17}, {300007, 0, 300006}, {300007, 4096, 4097}};
    for (size_t k = 0; k < COUNT(cases); ++k) {
        const pith_index n = cases[k][0], first = cases[k][1], second = cases[k][2];
        assert_ok(deposit(test_queue, pith_range(0, n), places_with(n, 0, 0), floats(n)));
        assert_found(deposit(test_queue, pith_range(0, n), places_with(n, first, second), floats(n)),
                     "use an atomic");
        assert_at_line(DEPOSIT_LINE);
        assert_names_iteration(first);
        assert_names_iteration(second);
    }
}

static void races_in_other_patterns(void **state)
{
    (void)state;
    assert_found(forget_an_index(test_queue, pith_range_4d(0, 2, 0, 2, 2, 3, 4, 5), places_with(3, 0, 0),
                                 test_view(PITH_F32, PITH_SHAPE(3, 3, 5), NULL)),
                 "iteration (0, 1, 2, 4)");
    assert_said("iteration (1, 0, 2, 4)");
    pith_view *y = test_view(PITH_I32, PITH_SHAPE(9000), NULL);
    assert_ok(scatter_totals(test_queue, pith_range(0, 9000), NULL, places_with(9000, 0, 0), y));
    assert_found(scatter_totals(test_queue, pith_range(0, 9000), NULL, places_with(9000, 8000, 3), y),
                 "y[3]");
    assert_names_iteration(8000);
    assert_names_iteration(3);
}

static void what_may_share_an_element(void **state)
{
    (void)state;
    const pith_policy all = pith_range(0, 10);
    pith_view *twice = places_with(10, 3, 8), *z = test_view(PITH_CF32, PITH_SHAPE(10), NULL);
    assert_ok(deposit_atomically(test_queue, all, -1, twice, floats(10)));
    assert_found(deposit_atomically(test_queue, all, 3, twice, floats(10)), "x[8]");
    assert_found(deposit_atomically(test_queue, all, 8, twice, floats(10)), "x[8]");
    assert_ok(store_at(test_queue, all, 0, twice, floats(10)));
    assert_found(store_at(test_queue, all, 1, twice, floats(10)), "x[8]");
    assert_ok(change_one_part(test_queue, all, twice, z));
    assert_found(change_one_part(test_queue, all, places_with(10, 2, 8), z), "z[8]");
}

static void a_race_between_two_names_for_one_view(void **state)
{
    (void)state;
    pith_view *x = floats(20), *even = test_slice(x, PITH_SLICES(pith_every(0, 20, 2))),
              *odd = test_slice(x, PITH_SLICES(pith_every(1, 20, 2)));
    assert_ok(pull(test_queue, pith_range(0, 10), places_with(10, 0, 0), x, x));
    assert_ok(pull(test_queue, pith_range(0, 10), places_with(10, 3, 8), even, odd));
    assert_found(pull(test_queue, pith_range(0, 10), places_with(10, 3, 8), x, x), "[8]");
    assert_names_iteration(3);
    assert_names_iteration(8);
}

/* Oclgrind runs this too, to show that it finds a race. */
static void a_missing_barrier(void **state)
{
    (void)state;
    const float values[] = {1, 2, 3, 4, 5, 6, 7}, flipped[] = {7, 6, 5, 4, 3, 2, 1};
    const pith_policy one = pith_league(1, PITH_AUTO);
    pith_view *x = test_view(PITH_F32, PITH_SHAPE(7), values);
    assert_ok(flip(test_queue, one, true, 7, places_with(7, 0, 0), x, 7));
    assert_memory_equal(test_read(x), flipped, sizeof flipped);
    const pith_status launched = flip(test_queue, one, false, 7, places_with(7, 0, 0), x, 7);
    assert_ok(pith_queue_fence(test_queue));
    assert_found(launched, "or a barrier between them");
    assert_said("(scratch), which member ");
}

static void a_write_outside_scratch(void **state)
{
    (void)state;
    assert_found(flip(test_queue, pith_league(1, 2), true, 7, places_with(7, 3, 7), floats(7), 7),
                 "member 1 of team 0 writes staged[7] (scratch), which is outside its 7 elements");
}

static void a_collective_that_a_member_skips(void **state)
{
    (void)state;
    assert_found(diverge(test_queue, pith_league(3, 4), 2, 0), "not every member reached");
    assert_found(diverge(test_queue, pith_league(3, 4), -1, 4), "names rank 4, in a group of 4");
    assert_ok(diverge(test_queue, pith_league(3, 4), -1, 3));
}

static void races_between_lanes_and_between_teams(void **state)
{
    (void)state;
    pith_view *x = test_view(PITH_I32, PITH_SHAPE(3), NULL);
    assert_ok(count_members(test_queue, pith_league(1, 3), x));
    assert_found(count_members(test_queue, pith_vectorized(pith_league(1, 1), 2), x),
                 "lane 0 of member 0 of team 0");
    assert_said("lane 1 of member 0 of team 0");
    assert_found(count_members(test_queue, pith_league(2, 3), x), "of team 0");
    assert_said("of team 1");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_read_outside_through_a_pointer_and_a_helper),
        cmocka_unit_test(a_write_outside_is_not_made),
        cmocka_unit_test(an_index_outside_its_dimension),
        cmocka_unit_test(an_element_outside_an_array_reducer),
        cmocka_unit_test(reads_of_poison),
        cmocka_unit_test(a_changed_input),
        cmocka_unit_test(one_race_among_any_number_of_iterations),
        cmocka_unit_test(races_in_other_patterns),
        cmocka_unit_test(what_may_share_an_element),
        cmocka_unit_test(a_race_between_two_names_for_one_view),
        cmocka_unit_test(a_missing_barrier),
        cmocka_unit_test(a_write_outside_scratch),
        cmocka_unit_test(a_collective_that_a_member_skips),
        cmocka_unit_test(races_between_lanes_and_between_teams),
    };
    return test_run_on_device(tests, COUNT(tests));
}
