/* A kernel means on every device what it means to the C compiler. */
#include "meaning_kernels.h"
#include "support.h"

#include <unistd.h>

static void expressions_and_macros(void **state)
{
    (void)state;
    int64_t want[FACTS];
    pith_view *facts = test_view(PITH_I64, PITH_SHAPE(FACTS), NULL);
    volatile int one = 1;
    find_facts(want, one, INFINITY);
    assert_ok(report_facts(test_queue, pith_range(0, 1), 1, INFINITY, facts));
    const int64_t *got = test_read(facts);
    for (int k = 0; k < FACTS; ++k)
        if (got[k] != want[k])
            fail_msg("fact %d is %ld, and %ld in C", k, got[k], want[k]);
}

static void layout_of_values_and_elements(void **state)
{
    (void)state;
    enum { N = 67 };
    packed_record records[N];
    bool flags[N];
    for (int i = 0; i < N; ++i) {
        records[i] = (packed_record){(char)i, i, false, {-1, -1}};
        flags[i] = i % 3 == 0;
    }
    pith_view *changed = test_view(PITH_TYPE(packed_record), PITH_SHAPE(N), records),
              *halves = test_view(PITH_TYPE(half_packed), PITH_SHAPE(N), NULL),
              *new_flags = test_view(PITH_TYPE(bool), PITH_SHAPE(N), flags);
    assert_ok(update_records(test_queue, pith_range(0, N), true, (packed_record){'s', 0.25, true, {8, 9}},
                             NORTH, (half_packed){true, 5000000000, EAST}, changed, halves, new_flags));
    const half_packed *got = test_read(halves);
    for (int i = 0; i < N; ++i) {
        records[i].mass += 0.25;
        records[i].path[i % 2] = 9;
        records[i].is_alive = flags[i];
        flags[i] = i & 2;
        assert_true(got[i].is_set && got[i].count == 5000000000 + i && got[i].way == WEST);
    }
    assert_memory_equal(test_read(changed), records, sizeof records);
    assert_memory_equal(test_read(new_flags), flags, sizeof flags);
}

static void operands_run_from_left_to_right(void **state)
{
    (void)state;
    int32_t arguments, initialisers;
    assert_ok(evaluate_in_order(test_queue, pith_range(0, 1), &arguments, &initialisers));
    assert_int_equal(arguments, 123);
    assert_int_equal(initialisers, 456);
}

static void formats_of_printf(void **state)
{
    (void)state;
    char heard[256] = "", want[256];
    const int n = -300;
    snprintf(want, sizeof want, EVERY_FORMAT(n, 1.5));
    FILE *capture = tmpfile();
    assert_non_null(capture);
    fflush(stdout);
    const int saved = dup(STDOUT_FILENO);
    dup2(fileno(capture), STDOUT_FILENO);
    const pith_status launched = print_every_format(test_queue, pith_range(0, 1), n, 1.5),
                      fenced = pith_queue_fence(test_queue);
    fflush(stdout);
    dup2(saved, STDOUT_FILENO);
    close(saved);
    const ssize_t length = pread(fileno(capture), heard, sizeof heard - 1, 0);
    fclose(capture);
    assert_true(!launched && !fenced && length > 0);
    assert_string_equal(heard, want);
}

static void the_least_short_is_its_own_negative(void **state)
{
    (void)state;
    pith_view *y = test_view(PITH_I32, PITH_SHAPE(3), NULL);
    assert_ok(negate_shorts(test_queue, pith_range(0, 1),
                            test_view(PITH_I16, PITH_SHAPE(1), &(int16_t){INT16_MIN}), y));
    assert_memory_equal(test_read(y), ((int32_t[]){INT16_MIN, INT16_MIN, INT16_MIN}), 3 * sizeof(int32_t));
}

static void neither_zero_is_below_the_other(void **state)
{
    (void)state;
    const double expected[3][4] = {{0, 0, 0, 0}, {-0.0, -0.0, 0, 0}, {-0.0, -0.0, -1, -1}};
    pith_view *y = test_view(PITH_F64, PITH_SHAPE(12), NULL);
    assert_ok(clip_at_zero(test_queue, pith_range(0, 3),
                           test_view(PITH_F64, PITH_SHAPE(3), (double[]){0, -0.0, -1}), y));
    assert_memory_equal(test_read(y), expected, sizeof expected);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(expressions_and_macros),
        cmocka_unit_test(layout_of_values_and_elements),
        cmocka_unit_test(operands_run_from_left_to_right),
        cmocka_unit_test(formats_of_printf),
        cmocka_unit_test(the_least_short_is_its_own_negative),
        cmocka_unit_test(neither_zero_is_below_the_other),
    };
    return test_run_on_device(tests, COUNT(tests));
}
