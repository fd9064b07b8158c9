/* A team kernel is right for every number of members and lanes. */
#include "support.h"
#include "team_kernels.h"

#include <string.h>

enum { TEAMS = 5 };

/* Members and lanes: within a warp and beyond, powers of two and not, and more than any device has. */
static const int shapes[][2] = {
    {1, 1}, {2, 1}, {3, 4}, {7, 1}, {32, 1}, {45, 2}, {PITH_AUTO, PITH_AUTO}, {PITH_AUTO, 1}, {100000, 1}};

static pith_policy league_of(size_t k, int *members, int *lanes)
{
    const int resident = k % 2 ? INT32_MAX : PITH_AUTO; /* no result depends on it */
    const pith_policy league =
        pith_resident(pith_vectorized(pith_league(TEAMS, shapes[k][0]), shapes[k][1]), resident);
    assert_ok(pith_league_shape(test_device, league, members, lanes));
    return league;
}

static void assert_members_agree(pith_policy league, int members, int lanes, pith_index end)
{
    const pith_index threads = (pith_index)members * lanes;
    pith_view *seen = test_view(PITH_TYPE(witness), PITH_SHAPE(TEAMS * threads), NULL);
    pith_view *prefixes = test_view(PITH_I64, PITH_SHAPE(TEAMS, end), NULL);
    assert_ok(
        among_members(test_queue, league, end, seen, prefixes, test_view(PITH_I32, PITH_SHAPE(TEAMS), NULL)));

    const int64_t *before = test_read(prefixes);
    int64_t sum = 0;
    double real_sum = 0;
    for (pith_index j = 3; j < end; sum += j++) {
        real_sum += j % 5 ? 1.0 / (double)j : 0;
        for (int team = 0; team < TEAMS; ++team)
            assert_int_equal(before[team * end + j], sum);
    }
    const witness *all = test_read(seen);
    for (pith_index k = 0; k < TEAMS * threads; ++k) {
        const witness *one = &all[k];
        assert_true(one->league_rank == k / threads && one->league_size == TEAMS);
        assert_true(one->team_size == members && one->vector_length == lanes);
        assert_true(one->sum == sum && one->scanned == sum && one->singles == 1);
        assert_true(one->joined == members * (members + 1) / 2 && one->told == 99 + members);
        assert_int_equal(one->highest.index, end == 3 ? -1 : end < 50 ? end - 1 : 49);
        assert_same(one->real_sum, all->real_sum);
    }
    assert_true(fabs(all->real_sum - real_sum) < 1e-13);
}

static void collectives_among_members(void **state)
{
    (void)state;
    for (size_t k = 0; k < COUNT(shapes); ++k) {
        int members, lanes;
        const pith_policy league = league_of(k, &members, &lanes);
        if (members > 8 && strcmp(pith_device_describe(test_device)->target, "Oclgrind") == 0)
            continue; /* it would take a minute */
        assert_members_agree(league, members, lanes, 3);
        assert_members_agree(league, members, lanes, 5);
        assert_members_agree(league, members, lanes, 311);
    }
}

static void collectives_among_lanes(void **state)
{
    (void)state;
    enum { ROWS = 41 };
    for (size_t k = 0; k < 7; k += 2) {
        int members, lanes;
        const pith_policy league = league_of(k, &members, &lanes);
        pith_view *prefixes = test_view(PITH_I64, PITH_SHAPE(TEAMS, ROWS, ROWS), NULL);
        pith_view *totals = test_view(PITH_I64, PITH_SHAPE(TEAMS, ROWS), NULL);
        assert_ok(among_lanes(test_queue, league, ROWS, prefixes, totals, (pith_index)members * ROWS));
        const int64_t *through = test_read(prefixes), *total = test_read(totals);
        for (int64_t line = 0; line < (int64_t)TEAMS * ROWS; ++line) {
            const int64_t row = line % ROWS;
            assert_int_equal(total[line], row * (row - 1));
            for (int64_t j = 0; j < ROWS; ++j)
                assert_int_equal(through[line * ROWS + j], j < row ? j * (j + 1) / 2 : 0);
        }
    }
}

static void assert_votes(pith_policy league, pith_index threads, int lanes, int bits)
{
    const double *random = test_random(threads, 2);
    uint32_t *words = test_zeros(threads, sizeof *words);
    for (pith_index k = 0; k < threads; ++k)
        words[k] = (uint32_t)(0x1p31 * (random[k] + 1)) & 0x8000000D;
    pith_view *odd = test_view(PITH_U32, PITH_SHAPE(threads), NULL);
    pith_view *alike = test_view(PITH_U32, PITH_SHAPE(threads), NULL);
    assert_ok(vote(test_queue, league, bits, test_view(PITH_U32, PITH_SHAPE(threads), words), odd, alike));
    const uint32_t *ballots = test_read(odd), *matches = test_read(alike);
    for (pith_index k = 0; k < threads; ++k) {
        uint32_t ballot = 0, match = 0;
        for (int lane = 0; lane < lanes; ++lane) {
            const uint32_t word = words[k - k % lanes + lane];
            ballot |= word % 2 << lane;
            match |= (uint32_t)((word ^ words[k]) % (1UL << bits) == 0) << lane;
        }
        assert_int_equal(ballots[k], ballot);
        assert_int_equal(matches[k], match);
    }
}

static void lanes_vote(void **state)
{
    (void)state;
    const int bits[] = {0, 3, 32};
    for (size_t k = 0; k < 7; k += 2) {
        int members, lanes;
        const pith_policy league = league_of(k, &members, &lanes);
        for (size_t b = 0; b < COUNT(bits); ++b)
            assert_votes(league, (pith_index)TEAMS * members * lanes, lanes, bits[b]);
    }
}

static void assert_reverses(pith_policy league, pith_index n)
{
    const double *x = test_random(TEAMS * n, 1);
    pith_view *xs = test_view(PITH_F64, PITH_SHAPE(TEAMS, n), x);
    assert_ok(reverse_through_scratch(test_queue, league, n, 3, n, xs));
    const double *got = test_read(xs);
    for (pith_index k = 0; k < TEAMS * n; ++k)
        assert_same(got[k], x[k / n * n + n - 1 - k % n]);
}

static void scratch_is_aligned_and_shared(void **state)
{
    (void)state;
    const int sizes[] = {1, 7, 32, PITH_AUTO};
    for (size_t k = 0; k < COUNT(sizes); ++k)
        assert_reverses(pith_league(TEAMS, sizes[k]), 301);
}

static void all_of_the_scratch_and_no_more(void **state)
{
    (void)state;
    const pith_index most = pith_device_describe(test_device)->scratch_bytes / 8 - 1;
    const pith_policy league = pith_league(TEAMS, PITH_AUTO);
    assert_reverses(league, most);
    pith_view *x = test_view(PITH_F64, PITH_SHAPE(TEAMS), NULL);
    assert_fails(PITH_ERROR_MEMORY, reverse_through_scratch(test_queue, league, 1, 3, most + 1, x),
                 "the scratch 'staged'");
    assert_fails(PITH_ERROR_MEMORY, reverse_through_scratch(test_queue, league, 1, 3, INT64_MAX, x),
                 "the scratch 'staged'");
    assert_fails(PITH_ERROR_ARGUMENT, reverse_through_scratch(test_queue, league, 1, -1, 1, x),
                 "negative size");
}

static void a_size_is_a_wish(void **state)
{
    (void)state;
    const pith_device_info *info = pith_device_describe(test_device);
    int members, lanes;
    assert_ok(pith_league_shape(test_device, pith_league(1, 7), &members, &lanes));
    assert_true(members == (info->max_team_size == 1 ? 1 : 7) && lanes == 1);
    assert_ok(
        pith_league_shape(test_device, pith_vectorized(pith_league(1, INT32_MAX), 3), &members, &lanes));
    assert_true(lanes == (info->max_vector_length > 1 ? 2 : 1) && members * lanes == info->max_team_size);

    pith_view *sums = test_view(PITH_I64, PITH_SHAPE(64), NULL);
    assert_fails(PITH_ERROR_ARGUMENT, count_teams(test_queue, pith_league(1, -1), sums), "team size -1");
    assert_fails(PITH_ERROR_ARGUMENT, count_teams(test_queue, pith_vectorized(pith_league(1, 1), -2), sums),
                 "vector length -2");
    assert_fails(PITH_ERROR_ARGUMENT, count_teams(test_queue, pith_league(-1, 1), sums), "number of teams");
    assert_fails(PITH_ERROR_ARGUMENT, count_teams(test_queue, pith_resident(pith_league(1, 1), -3), sums),
                 "resident threads, -3");
    assert_ok(count_teams(test_queue, pith_league(0, 1), sums));
    assert_memory_equal(test_read(sums), (int64_t[64]){0}, 64 * sizeof(int64_t));
}

static void a_league_larger_than_a_grid(void **state)
{
    (void)state;
    const pith_index teams = test_backend_is("check") ? 20011 : (1 << 22) + 77;
    pith_view *sums = test_view(PITH_I64, PITH_SHAPE(64), NULL);
    assert_ok(count_teams(test_queue, pith_dynamic(pith_league(teams, 2), 1000), sums));
    int64_t *left = test_read(sums);
    for (pith_index team = 0; team < teams; ++team)
        left[team % 64] -= team;
    assert_memory_equal(left, (int64_t[64]){0}, 64 * sizeof(int64_t));
}

static void a_stream_writes_its_elements_and_no_others(void **state)
{
    (void)state;
    pith_view *rows = test_view(PITH_I16, PITH_SHAPE(STREAMED, 2L * STREAMED), NULL);
    assert_ok(stream_rows(test_queue, pith_vectorized(pith_league(STREAMED, 2), 4), rows));
    const int16_t *got = test_read(rows);
    for (int t = 0; t < STREAMED; ++t)
        for (int k = -(t % 32); k < 2 * STREAMED - t % 32; ++k)
            assert_int_equal(*got++, k >= 0 && k < t ? 1000 + k : 0);
}

static void an_unrolled_loop_visits_each_index_once(void **state)
{
    (void)state;
    enum { SIDE = 12, ROWS = 7, COLUMNS = 9 };
    pith_view *x = test_view(PITH_I32, PITH_SHAPE(TEAMS, SIDE, SIDE), NULL);
    assert_ok(visit_unrolled(test_queue, pith_vectorized(pith_league(TEAMS, 3), 4), ROWS, COLUMNS, x));
    const int32_t *visits = test_read(x);
    for (int k = 0; k < TEAMS * SIDE * SIDE; ++k) {
        const int row = k / SIDE % SIDE, column = k % SIDE;
        assert_int_equal(visits[k], row < ROWS && column < COLUMNS && row != column);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(collectives_among_members),
        cmocka_unit_test(collectives_among_lanes),
        cmocka_unit_test(an_unrolled_loop_visits_each_index_once),
        cmocka_unit_test(lanes_vote),
        cmocka_unit_test(scratch_is_aligned_and_shared),
        cmocka_unit_test(all_of_the_scratch_and_no_more),
        cmocka_unit_test(a_stream_writes_its_elements_and_no_others),
        cmocka_unit_test(a_size_is_a_wish),
        cmocka_unit_test(a_league_larger_than_a_grid),
    };
    return test_run_on_device(tests, COUNT(tests));
}
