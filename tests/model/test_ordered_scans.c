/* A scan's join need not commute. */
#include "ordered_scan_kernels.h"
#include "support.h"

static void over_a_range(void **state)
{
    (void)state;
    const pith_index lengths[] = {0, 1, 33, 1025, 4097, 300001, (1 << 22) + 2051};
    for (size_t k = 0; k < COUNT(lengths); ++k) {
        const pith_index n = lengths[k];
        pith_view *shifts = test_view(PITH_U32, PITH_SHAPE(n), NULL);
        affine total, want = affine_identity();
        assert_ok(compose(test_queue, pith_range(0, n), &total, shifts));
        const uint32_t *got = test_read(shifts);
        for (pith_index i = 0; i < n; ++i) {
            want = affine_join(want, affine_term(i));
            if (got[i] != want.shift)
                fail_msg("element %ld of %ld is wrong", i, n);
        }
        assert_memory_equal(&total, &want, sizeof want);
    }
}

static void among_members_and_lanes(void **state)
{
    (void)state;
    const int shapes[][2] = {{1, 1}, {7, 1}, {100, 1}, {1, 4}, {1, 32}};
    const pith_index lengths[] = {0, 5, 1031};
    for (size_t k = 0; k < COUNT(shapes) * COUNT(lengths); ++k) {
        const int *shape = shapes[k / COUNT(lengths)];
        const pith_index n = lengths[k % COUNT(lengths)];
        pith_view *by_members = test_view(PITH_U32, PITH_SHAPE(n + 1), NULL),
                  *by_lanes = test_view(PITH_U32, PITH_SHAPE(n + 1), NULL);
        assert_ok(compose_in_teams(test_queue, pith_vectorized(pith_league(1, shape[0]), shape[1]), n,
                                   by_members, by_lanes));
        const uint32_t *members = test_read(by_members), *lanes = test_read(by_lanes);
        affine want = affine_identity();
        for (pith_index j = 0; j <= n; want = affine_join(want, affine_term(j++)))
            if (members[j] != want.shift || lanes[j] != want.shift)
                fail_msg("element %ld of %ld is wrong with %d members of %d lanes", j, n, shape[0], shape[1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(over_a_range),
        cmocka_unit_test(among_members_and_lanes),
    };
    return test_run_on_device(tests, COUNT(tests));
}
