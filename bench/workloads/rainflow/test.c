#include "workloads/fixture.h"

static problem histories(const double *offsets, pith_index bounds, const double *samples, pith_index count)
{
    problem p = small_problem("rainflow", "length_unit=50");
    give(&p, "offsets", 0, offsets, bounds);
    give(&p, "history", 0, samples, count);
    return p;
}

static void expect_records(const problem *p, pith_index row, const double *records, pith_index count)
{
    for (pith_index k = 0; k < count; k++)
        assert_true(output_at(p, "records", 3 * row + k) == records[k]);
}

static void test_rainflow(void **state)
{
    (void)state;
    problem p = histories(NUMBERS(0, 9, 18, 21),
                          NUMBERS(-2, 1, -3, 5, -1, 3, -4, 4, -2, 0, 1, 1, 4, 4, 2, 4, 3, 0, 3, 3, 3));
    solve(&p);
    assert_output(&p, "num_records", 0, NUMBERS(7, 3, 1));
    expect_records(&p, 0,
                   NUMBERS(0.5, 3, -0.5, 0.5, 4, -1, 1, 4, 1, 0.5, 8, 1, 0.5, 9, 0.5, 0.5, 8, 0, 0.5, 6, 1));
    expect_records(&p, 9, NUMBERS(1, 2, 3, 0.5, 4, 2, 0.5, 4, 2, 0, 0, 0));
    expect_records(&p, 18, NUMBERS(0.5, 0, 3, 0, 0, 0));
    assert_true(p.workload->cost(&p).bytes == 8 * 21 + 24 * 11 + 12 * 3);
    problem_release(&p);

    solve_with("rainflow", "num_histories=1 length_unit=2 max_units=1");
    solve_with("rainflow", "num_histories=900 length_unit=3 max_units=100 levels=2");
    solve_with("rainflow", "length_unit=43 levels=0");
}

static void test_rainflow_keeps_a_dying_oscillation(void **state)
{
    (void)state;
    enum { LENGTH = 500 };
    double samples[LENGTH];
    for (int j = 0; j < LENGTH; j++)
        samples[j] = j % 2 ? j - LENGTH : LENGTH - j;
    problem p = histories(NUMBERS(0, LENGTH), samples, LENGTH);
    solve(&p);
    assert_output(&p, "num_records", 0, NUMBERS(LENGTH - 1));
    problem_release(&p);
}

/* One sample then closes every cycle, and each later one half a cycle: more than a lane has room to stage. */
static void test_rainflow_emits_many_records_at_once(void **state)
{
    (void)state;
    enum { DYING = 201, LENGTH = 300 };
    double samples[LENGTH];
    for (int j = 0; j < LENGTH; j++)
        samples[j] = (j % 2 ? -1 : 1) * (j < DYING ? DYING - j : 2 * j);
    problem p = histories(NUMBERS(0, LENGTH), samples, LENGTH);
    solve(&p);
    assert_output(&p, "num_records", 0, NUMBERS(199));
    problem_release(&p);
}

static void test_rainflow_refuses(void **state)
{
    (void)state;
    assert_unusable(histories(NUMBERS(1, 3), NUMBERS(1, 2, 3)), "offsets[0] is 1");
    assert_unusable(histories(NUMBERS(0, 2, 3), NUMBERS(1, 2, 3)), "offsets[2] is 3, but must be from 4");
    assert_unusable(histories(NUMBERS(0, 9, 3), NUMBERS(1, 2, 3)), "offsets[2] is 3");
    assert_unusable(histories(NUMBERS(0, -2, 3), NUMBERS(1, 2, 3)), "offsets[1] is -2");
    assert_unusable(histories(NUMBERS(0, 4), NUMBERS(1, 2, 3)), "(offsets[num_histories]) = (4)");
    assert_unusable(histories(NUMBERS(0, 501), test_zeros(501, sizeof(double)), 501), "a length of 2 to 500");
    assert_unusable(histories(NUMBERS(0, 2), NUMBERS(1, NAN)), "history[1] is nan");
    assert_unusable(small_problem("rainflow", "levels=1"), "levels other than 1");
    assert_unusable(small_problem("rainflow", "length_unit=65536 max_units=32768"), "max_units < 2^31");
}

WORKLOAD_TESTS(rainflow, cmocka_unit_test(test_rainflow),
               cmocka_unit_test(test_rainflow_keeps_a_dying_oscillation),
               cmocka_unit_test(test_rainflow_emits_many_records_at_once),
               cmocka_unit_test(test_rainflow_refuses));
