/* Each element of an array reducer has the bits that a reducer of its own would have. */
#include "array_reducer_kernels.h"
#include "fixed_order.h"
#include "support.h"

static const pith_index lengths[] = {0, 1, 255, 4097, 70001};

static void sums_over_a_range(void **state)
{
    (void)state;
    for (size_t k = 0; k < COUNT(lengths); ++k) {
        const pith_index n = lengths[k];
        const double *terms = test_random(COLUMNS * n, k);
        pith_view *x = test_view(PITH_F64, PITH_SHAPE(COLUMNS, n), terms),
                  *kept = test_view(PITH_F64, PITH_SHAPE(COLUMNS), NULL);
        double sums[COLUMNS + 1] = {7, 7, 7, 7, 7, 7};
        assert_ok(sum_columns(test_queue, pith_range(0, n), 1, sums, x));
        assert_same(sums[0], ordered_sum(terms, n, false));
        assert_same(sums[1], 7);
        assert_ok(sum_columns(test_queue, pith_range(0, n), COLUMNS, sums, x));
        for (int c = 0; c < COLUMNS; ++c)
            assert_same(sums[c], ordered_sum(terms + c * n, n, false));
        assert_same(sums[COLUMNS], 7);
        assert_ok(sum_columns_into(test_queue, pith_range(0, n), COLUMNS, kept, x));
        assert_memory_equal(test_read(kept), sums, COLUMNS * sizeof *sums);
        assert_fails(PITH_ERROR_ARGUMENT,
                     sum_columns_into(test_queue, pith_range(0, n), COLUMNS,
                                      test_view(PITH_F64, PITH_SHAPE(COLUMNS - 1), NULL), x),
                     "'sums'");
    }
}

static void sums_over_a_league(void **state)
{
    (void)state;
    enum { N = 1031 };
    const double *terms = test_random(COLUMNS * (pith_index)N, 1);
    double sums[COLUMNS], last;
    assert_ok(sum_columns_in_teams(test_queue, pith_league(N, 3), sums, &last,
                                   test_view(PITH_F64, PITH_SHAPE(COLUMNS, N), terms)));
    assert_same(sums[COLUMNS - 1], last);
    for (pith_index c = 0; c < COLUMNS; ++c)
        assert_same(sums[c], join_neighbours(terms + c * N, N, false));
}

static void other_modes_and_elements_without_terms(void **state)
{
    (void)state;
    enum { N = 3001 };
    const double *values = test_random(4 * (pith_index)N, 2);
    pith_view *x = test_view(PITH_F64, PITH_SHAPE(4, N), values);
    int16_t highest[3];
    bool seen[3];
    pith_loc_f64 lowest[3];
    assert_ok(classify(test_queue, pith_range_2d(0, 2, 0, N), highest, seen, lowest, x));
    for (pith_index i = 0; i < 2; ++i) {
        const double *row = values + i * N;
        int low = 0, high = 0;
        for (int j = 0; j < N; ++j) {
            low = row[j] < row[low] ? j : low;
            high = row[j] > row[high] ? j : high;
        }
        assert_true(seen[i] && highest[i] == (int16_t)(1000 * row[high]) && lowest[i].index == low);
        assert_same(lowest[i].value, row[low]);
    }
    assert_true(!seen[2] && highest[2] == INT16_MIN && lowest[2].index == -1);
    assert_fails(PITH_ERROR_ARGUMENT,
                 classify(test_queue, pith_range_2d(0, 4, 0, N), highest, seen, lowest, x),
                 "the range reaches highest[3]");
}

static void reducers_of_the_largest_size(void **state)
{
    (void)state;
    enum { N = 9001 };
    int32_t got[MOST_COUNTERS], want[MOST_COUNTERS] = {0};
    for (int i = 0; i < N; ++i)
        ++want[i * i % MOST_COUNTERS];
    assert_ok(count_residues(test_queue, pith_range(0, N), got));
    assert_memory_equal(got, want, sizeof want);
}

static void a_scan_of_several_counts(void **state)
{
    (void)state;
    for (size_t k = 0; k < COUNT(lengths); ++k) {
        pith_view *ranks = test_view(PITH_I32, PITH_SHAPE(lengths[k]), NULL),
                  *kept = test_view(PITH_I32, PITH_SHAPE(3), NULL);
        int32_t counts[3], want[3] = {0};
        assert_ok(rank_in_class(test_queue, pith_range(0, lengths[k]), counts, ranks));
        const int32_t *got = test_read(ranks);
        for (pith_index i = 0; i < lengths[k]; ++i)
            assert_int_equal(got[i], want[i * i % 7 % 3]++);
        assert_memory_equal(counts, want, sizeof want);
        assert_ok(rank_in_class_into(test_queue, pith_range(0, lengths[k]), kept, ranks));
        assert_memory_equal(test_read(kept), want, sizeof want);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sums_over_a_range),
        cmocka_unit_test(sums_over_a_league),
        cmocka_unit_test(other_modes_and_elements_without_terms),
        cmocka_unit_test(reducers_of_the_largest_size),
        cmocka_unit_test(a_scan_of_several_counts),
    };
    return test_run_on_device(tests, COUNT(tests));
}
