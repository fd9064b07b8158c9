/* Reducers, and the fixed order that gives a reduction the same bits on every device. */
#include "fixed_order.h"
#include "reduction_kernels.h"
#include "support.h"

static double *products(const double *x, const double *y, pith_index count)
{
    double *terms = test_zeros(count, sizeof *terms);
    for (pith_index k = 0; k < count; ++k)
        terms[k] = x[k] * y[k];
    return terms;
}

static void a_dot_product_follows_the_fixed_order(void **state)
{
    (void)state;
    const pith_index lengths[] = {1,      255,     1024,          1025,          100003,
                                  262145, 1 << 20, (1 << 20) + 1, (1 << 21) + 7, (1 << 22) + 9001};
    const pith_index longest = lengths[COUNT(lengths) - 1];
    const double *x = test_random(longest, 1), *y = test_random(longest, 2), *terms = products(x, y, longest);
    pith_view *xs = test_view(PITH_F64, PITH_SHAPE(longest), x),
              *ys = test_view(PITH_F64, PITH_SHAPE(longest), y);
    for (size_t k = 0; k < COUNT(lengths); ++k) {
        const pith_index begin = lengths[k] == longest ? 0 : 3;
        double sum = NAN;
        assert_ok(dot(test_queue, pith_range(begin, begin + lengths[k]), &sum, xs, ys));
        assert_same(sum, ordered_sum(terms + begin, lengths[k], false));
    }
}

/* Users store these bits: a release that changes them breaks its promise. */
static void the_bits_are_pinned(void **state)
{
    (void)state;
    enum { N = 3000001 };
    double sum;
    assert_ok(dot(test_queue, pith_range(0, N), &sum, test_view(PITH_F64, PITH_SHAPE(N), test_random(N, 3)),
                  test_view(PITH_F64, PITH_SHAPE(N), test_random(N, 4))));
    assert_same(sum, 0x1.dbd27970a16cp+3);
}

static void two_sums_stay_apart(void **state)
{
    (void)state;
    double ones, twos;
    assert_ok(two_counts(test_queue, pith_range(0, 5000), &ones, &twos));
    assert_same(ones, 5000);
    assert_same(twos, 10000);
}

static void threads_and_schedules_change_nothing(void **state)
{
    (void)state;
    if (!test_backend_is("openmp"))
        skip();
    enum { N = 700001 };
    const double *x = test_random(N, 5);
    const double expected = ordered_sum(products(x, x, N), N, false), by_teams = join_neighbours(x, N, false);
    pith_view *xs = test_view(PITH_F64, PITH_SHAPE(N), x);
    for (int threads = 1; threads <= 9; ++threads) {
        pith_device *device;
        const pith_device_options options = {.threads = threads, .isa = threads % 4 ? NULL : "baseline"};
        assert_ok(pith_device_open_with("openmp", &options, &device));
        pith_policy (*const schedule)(pith_policy, pith_index) = threads % 2 ? pith_dynamic : pith_static;
        double sum;
        assert_ok(
            dot(pith_device_queue(device), schedule(pith_range(0, N), threads % 3 * 5000L), &sum, xs, xs));
        assert_same(sum, expected);
        assert_ok(
            sum_teams(pith_device_queue(device), schedule(pith_league(N, 1), threads % 3), &sum, NULL, xs));
        assert_same(sum, by_teams);
        pith_device_close(device);
    }
}

/* Each league is longer than the last, so that none is left to the calling thread alone. */
static void shares_may_cut_the_tree_anywhere(void **state)
{
    (void)state;
    if (!test_backend_is("openmp"))
        skip();
    enum { N = 700 };
    const double *x = test_random(N, 6);
    pith_view *xs = test_view(PITH_F64, PITH_SHAPE(N), x);
    for (int teams = 2; teams <= N; teams += 1 + teams / 50) {
        pith_device *device;
        assert_ok(pith_device_open_with("openmp", &(pith_device_options){.threads = 8 - teams % 7}, &device));
        double sum;
        assert_ok(sum_teams(pith_device_queue(device), pith_league(teams, 1), &sum, NULL, xs));
        assert_same(sum, join_neighbours(x, teams, false));
        pith_device_close(device);
    }
}

static void single_precision_is_strict(void **state)
{
    (void)state;
    enum { N = 300007 };
    const double *x = test_random(N, 6);
    double *terms = test_zeros(N, sizeof *terms);
    for (int i = 0; i < N; ++i)
        terms[i] = sqrtf(fabsf((float)x[i])) / ((float)x[i] + 3) * (float)x[i];
    float sum;
    assert_ok(strict_float(test_queue, pith_range(0, N), &sum, test_view(PITH_F64, PITH_SHAPE(N), x)));
    assert_same(sum, ordered_sum(terms, N, true));
}

static void planes_and_volumes_follow_their_tiles(void **state)
{
    (void)state;
    const pith_index cases[][6] = {{1, 301, 77, 0, 0, 0},   {1, 5000, 3, 0, 0, 0},  {1, 2, 5000, 0, 0, 0},
                                   {1, 301, 77, 0, 16, 10}, {1, 3, 2, 0, 2, 0},     {31, 17, 45, 0, 0, 0},
                                   {400, 3, 2, 0, 0, 0},    {31, 17, 45, 4, 5, 32}, {9, 300, 50, 2, 0, 700}};
    for (size_t k = 0; k < COUNT(cases); ++k) {
        const pith_index *extent = cases[k], *wish = cases[k] + 3;
        pith_index tile[3], count;
        for (int d = 0; d < 3; ++d)
            tile[d] = wish[d] == PITH_AUTO || wish[d] > extent[d] ? extent[d] : wish[d];
        const double *x = test_random(extent[0] * extent[1] * extent[2], k);
        double sum = NAN;
        if (extent[0] == 1)
            assert_ok(
                sum_2d(test_queue,
                       pith_tiled_2d(pith_range_2d(-3, extent[1] - 3, 4, extent[2] + 4), wish[1], wish[2]),
                       &sum, test_view(PITH_F64, PITH_SHAPE(extent[1], extent[2]), x)));
        else
            assert_ok(sum_3d(test_queue,
                             pith_tiled_3d(pith_range_3d(0, extent[0], 0, extent[1], 0, extent[2]), wish[0],
                                           wish[1], wish[2]),
                             &sum, test_view(PITH_F64, PITH_SHAPE(extent[0], extent[1], extent[2]), x)));
        const double *terms = list_by_tiles(x, extent, tile, &count);
        assert_same(sum, ordered_sum(terms, count, false));
    }
}

static void a_league_is_joined_by_the_same_tree(void **state)
{
    (void)state;
    /* The last is more than a GPU runs in one call. */
    const pith_index leagues[] = {1, 256, 257, 3001, test_backend_is("check") ? 5003 : (1 << 20) + 300};
    const double *x = test_random(leagues[4], 7);
    pith_view *xs = test_view(PITH_F64, PITH_SHAPE(leagues[4]), x);
    for (size_t k = 0; k < COUNT(leagues); ++k) {
        const pith_policy league = pith_vectorized(pith_league(leagues[k], k % 2 ? 3 : 4), 2);
        int team_size;
        double sum = NAN;
        int64_t members = -1;
        assert_ok(pith_league_shape(test_device, league, &team_size, NULL));
        assert_ok(sum_teams(test_queue, league, &sum, &members, xs));
        assert_same(sum, join_neighbours(x, leagues[k], false));
        assert_int_equal(members, leagues[k] * team_size);
    }
}

static void beyond_32_bits(void **state)
{
    (void)state;
    int64_t count = 0;
    assert_ok(count_indices(test_queue, pith_range(0, ((pith_index)1 << 32) + 5), &count));
    assert_int_equal(count, 4294967301);
    if (pith_device_describe(test_device)->is_gpu) { /* more chunks than one call takes */
        assert_ok(count_indices(test_queue, pith_range(-7, (pith_index)5 << 32), &count));
        assert_int_equal(count, ((pith_index)5 << 32) + 7);
    }
}

typedef struct {
    double least;
    float most;
    pith_loc_f64 lowest;
    pith_loc_f32 highest;
} found;

static found extremes_of(pith_index begin, pith_index count, const double *x)
{
    found all = {7, 7, {7, 7}, {7, 7}};
    assert_ok(extremes(test_queue, pith_range(begin, begin + count), begin,
                       test_view(PITH_F64, PITH_SHAPE(count), x), &all.least, &all.most, &all.lowest,
                       &all.highest));
    assert_same(all.lowest.value, all.least);
    assert_same(all.highest.value, all.most);
    return all;
}

static void assert_found(found all, double least, pith_index lowest, double most, pith_index highest)
{
    assert_same(all.least, least);
    assert_int_equal(all.lowest.index, lowest);
    assert_same(all.most, most);
    assert_int_equal(all.highest.index, highest);
}

static void extremes_skip_nan_and_prefer_the_lowest_index(void **state)
{
    (void)state;
    assert_found(extremes_of(0, 2, (double[]){-3, -2}), -3, 0, -2, 1);
    assert_found(extremes_of(10, 5, (double[]){NAN, 4, NAN, 1, NAN}), 1, 13, 4, 11);
    assert_found(extremes_of(0, 2, (double[]){NAN, NAN}), INFINITY, -1, -INFINITY, -1);
    assert_found(extremes_of(-1, 3, (double[]){INFINITY, INFINITY, INFINITY}), INFINITY, -1, INFINITY, -1);
    assert_found(extremes_of(-5, 3, (double[]){-INFINITY, -INFINITY, -INFINITY}), -INFINITY, -5, -INFINITY,
                 -5);

    enum { N = 50000 };
    double *x = test_random(N, 8);
    x[0] = x[256] = x[N - 1] = NAN;
    x[49000] = x[30001] = x[30002] = -2;
    x[1279] = x[1024] = x[40000] = 2;
    assert_found(extremes_of(0, N, x), -2, 30001, 2, 1024);

    double sum;
    pith_view *xs = test_view(PITH_F64, PITH_SHAPE(N), x);
    assert_ok(dot(test_queue, pith_range(1, N - 1), &sum, xs, xs));
    assert_true(isnan(sum));
}

typedef struct {
    bool all_odd;
    int any_negative;
    uint8_t common;
    int64_t some;
    int16_t least;
    uint32_t most;
    uint64_t product;
    pith_loc_i32 highest;
} summary;

static void assert_integers(const int32_t *x, pith_index count)
{
    summary got = {0}, want = {true, 0, 255, 0, INT16_MAX, 0, 1, {INT32_MIN, -1}};
    for (pith_index i = 0; i < count; ++i) {
        want.all_odd &= x[i] % 2 != 0;
        want.any_negative |= x[i] < 0;
        want.common &= (uint8_t)x[i];
        want.some |= x[i];
        want.least = (int16_t)(x[i] < want.least ? x[i] : want.least);
        want.most = (uint32_t)x[i] > want.most ? (uint32_t)x[i] : want.most;
        want.product *= (uint64_t)x[i];
        want.highest = x[i] > want.highest.value ? (pith_loc_i32){x[i], i} : want.highest;
    }
    assert_ok(integers(test_queue, pith_range(0, count), test_view(PITH_I32, PITH_SHAPE(count), x),
                       &got.all_odd, &got.any_negative, &got.common, &got.some, &got.least, &got.most,
                       &got.product, &got.highest));
    assert_true(got.all_odd == want.all_odd && got.any_negative == want.any_negative);
    assert_true(got.common == want.common && got.some == want.some && got.product == want.product);
    assert_true(got.least == want.least && got.most == want.most);
    assert_true(got.highest.value == want.highest.value && got.highest.index == want.highest.index);
}

static void integer_and_logical_reducers(void **state)
{
    (void)state;
    enum { N = 9001 };
    int32_t *x = test_zeros(N, sizeof *x);
    for (int i = 0; i < N; ++i)
        x[i] = i * 37 % 1000 * 8 + 5;
    assert_integers(x, 0);
    assert_integers(x, N);
    x[8000] = -300;
    assert_integers(x, N);
}

static void complex_and_custom_reducers(void **state)
{
    (void)state;
    pith_cf64 sum;
    pith_cf32 product;
    assert_ok(complex_numbers(test_queue, pith_range(0, 3003), &sum, &product));
    assert_true(sum.re == 3003 * 1501 && sum.im == -6006);
    assert_true(product.re == 0 && product.im == -1);

    histogram counts;
    assert_ok(tally(test_queue, pith_range(0, 1000 * BINS + 2), &counts));
    assert_int_equal(counts.seen, 1);
    for (int k = 0; k < BINS; ++k)
        assert_int_equal(counts.bins[k], 1000 + (k < 2));
}

static void nothing_to_reduce_gives_the_identity(void **state)
{
    (void)state;
    double sum = 5;
    int64_t members = 5;
    pith_view *none = test_view(PITH_F64, PITH_SHAPE(0), NULL);
    assert_ok(dot(test_queue, pith_range(0, 0), &sum, none, none));
    assert_same(sum, 0);
    sum = 5;
    assert_ok(
        sum_2d(test_queue, pith_range_2d(0, 5, 2, 2), &sum, test_view(PITH_F64, PITH_SHAPE(5, 0), NULL)));
    assert_same(sum, 0);
    sum = 5;
    assert_ok(sum_teams(test_queue, pith_vectorized(pith_league(0, 4), 2), &sum, &members, none));
    assert_true(sum == 0 && members == 0);
    assert_found(extremes_of(0, 0, NULL), INFINITY, -1, -INFINITY, -1);
}

static void results_can_stay_on_the_device(void **state)
{
    (void)state;
    enum { N = 5000 };
    const double *x = test_random(N, 9);
    pith_view *xs = test_view(PITH_F64, PITH_SHAPE(N), x),
              *sums = test_view(PITH_F64, PITH_SHAPE(3), (double[]){7, 7, 7});
    assert_ok(dot_into(test_queue, pith_range(0, N), test_slice(sums, PITH_SLICES(pith_at(2))), xs, xs));
    assert_ok(dot_into(test_queue, pith_range(0, 0), test_slice(sums, PITH_SLICES(pith_at(0))), xs, xs));
    assert_memory_equal(test_read(sums), ((double[]){0, 7, ordered_sum(products(x, x, N), N, false)}),
                        3 * sizeof(double));

    pith_view *counts = test_view(PITH_TYPE(histogram), PITH_SHAPE(1), NULL);
    assert_ok(tally_into(test_queue, pith_range(0, 3 * (pith_index)BINS), counts));
    assert_int_equal(((histogram *)test_read(counts))->bins[BINS - 1], 3);

    const pith_policy range = pith_range(0, N);
    assert_fails(PITH_ERROR_ARGUMENT, dot_into(test_queue, range, sums, xs, xs), "one element");
    assert_fails(PITH_ERROR_ARGUMENT, dot_into(test_queue, range, counts, xs, xs), "holds histogram");
    assert_fails(PITH_ERROR_ARGUMENT,
                 dot_into(test_queue, range, test_slice(xs, PITH_SLICES(pith_at(9))), xs, xs), "overlap");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_dot_product_follows_the_fixed_order),
        cmocka_unit_test(the_bits_are_pinned),
        cmocka_unit_test(shares_may_cut_the_tree_anywhere),
        cmocka_unit_test(two_sums_stay_apart),
        cmocka_unit_test(threads_and_schedules_change_nothing),
        cmocka_unit_test(single_precision_is_strict),
        cmocka_unit_test(planes_and_volumes_follow_their_tiles),
        cmocka_unit_test(a_league_is_joined_by_the_same_tree),
        cmocka_unit_test(beyond_32_bits),
        cmocka_unit_test(extremes_skip_nan_and_prefer_the_lowest_index),
        cmocka_unit_test(integer_and_logical_reducers),
        cmocka_unit_test(complex_and_custom_reducers),
        cmocka_unit_test(nothing_to_reduce_gives_the_identity),
        cmocka_unit_test(results_can_stay_on_the_device),
    };
    return test_run_on_device(tests, COUNT(tests));
}
