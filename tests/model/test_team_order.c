/* Sums and scans of reals in a team have one order, whatever its size and its lanes. */
#include "fixed_order.h"
#include "support.h"
#include "team_order_kernels.h"

static const int64_t lengths[] = {0, 1, 2, 3, 31, 96, 129, 255, 256, 257, 1000, 1025};
enum { TEAMS = COUNT(lengths), LONGEST = 1025 };

/* Members and lanes. Some divide a reduction's lanes, some do not, and some are more. */
static const int shapes[][2] = {{1, 1},  {3, 1},   {4, 4},   {32, 1},  {2, 32},
                                {96, 2}, {256, 1}, {300, 1}, {1024, 1}};

typedef struct {
    double *terms;
    pith_view *x, *lengths;
} inputs;

static inputs make_inputs(void)
{
    double *terms = test_random(LONGEST + 1, 3);
    float *narrow = test_zeros(LONGEST + 1, sizeof *narrow);
    for (int j = 0; j <= LONGEST; ++j)
        terms[j] = narrow[j] = (float)(terms[j] * (1 << j % 11));
    return (inputs){terms + 1, test_view(PITH_F32, PITH_SHAPE(LONGEST + 1), narrow),
                    test_view(PITH_I64, PITH_SHAPE(TEAMS), lengths)};
}

static pith_policy league_of(const int shape[2])
{
    return pith_vectorized(pith_league(TEAMS, shape[0]), shape[1]);
}

static void expect_one_order(__typeof__(among_members) *kernel)
{
    const inputs in = make_inputs();
    for (size_t s = 0; s < COUNT(shapes); ++s) {
        pith_view *results = test_view(PITH_F32, PITH_SHAPE(2, TEAMS), NULL),
                  *prefixes = test_view(PITH_F32, PITH_SHAPE(TEAMS, LONGEST), NULL);
        assert_ok(kernel(test_queue, league_of(shapes[s]), in.lengths, in.x, results, prefixes));
        const float *totals = test_read(results), *found = test_read(prefixes);
        for (pith_index t = 0; t < TEAMS; ++t) {
            const double *expected = ordered_scan(in.terms, lengths[t], true);
            assert_same(totals[t], sum_in_lanes(in.terms, lengths[t], true));
            assert_same(totals[TEAMS + t], expected[lengths[t]]);
            for (pith_index j = 0; j < lengths[t]; ++j)
                assert_same(found[t * LONGEST + j], expected[j]);
        }
    }
}

static void members_keep_the_order(void **state)
{
    (void)state;
    expect_one_order(among_members);
}

static void lanes_keep_the_order(void **state)
{
    (void)state;
    expect_one_order(among_lanes);
}

static void a_league_keeps_the_order(void **state)
{
    (void)state;
    const inputs in = make_inputs();
    double sums[TEAMS], count = 0;
    for (int t = 0; t < TEAMS; count += (double)lengths[t++])
        sums[t] = sum_in_lanes(in.terms, lengths[t], true);
    for (size_t s = 0; s < COUNT(shapes); ++s) {
        float sum, both[2];
        assert_ok(over_league(test_queue, league_of(shapes[s]), &sum, both, in.lengths, in.x));
        assert_same(sum, join_neighbours(sums, TEAMS, true));
        assert_same(both[0], count);
        assert_same(both[1], sum);
    }
}

static void members_may_still_part(void **state)
{
    (void)state;
    float sum;
    assert_ok(with_parting_members(test_queue, pith_league(5, 64), &sum));
    assert_same(sum, 10);
}

static void members_that_may_part_keep_an_order(void **state)
{
    (void)state;
    const inputs in = make_inputs();
    double sums[TEAMS] = {0};
    for (int t = 0; t < TEAMS; ++t)
        for (pith_index j = 0; j < lengths[t]; ++j)
            sums[t] = (float)sums[t] + (float)in.terms[j];
    for (size_t s = 0; s < COUNT(shapes); ++s) {
        float sum;
        assert_ok(decided_in_private(test_queue, league_of(shapes[s]), &sum, in.lengths, in.x));
        assert_same(sum, join_neighbours(sums, TEAMS, true));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(members_keep_the_order),
        cmocka_unit_test(lanes_keep_the_order),
        cmocka_unit_test(a_league_keeps_the_order),
        cmocka_unit_test(members_may_still_part),
        cmocka_unit_test(members_that_may_part_keep_an_order),
    };
    return test_run_on_device(tests, COUNT(tests));
}
