/* No contended update is lost, for any type. */
#include "atomic_kernels.h"
#include "support.h"

enum { MILLION = 1000000, FEW = 1001, TEAMS = 7 };

typedef pith_status scratch_kernel(pith_queue *, pith_policy, pith_view *, pith_index);

/* The cells as doubles, with the offset taken off the extremes. */
static void assert_cells(const double *cells, pith_view *tickets, bool with_scratch)
{
    assert_same(cells[ADDED], MILLION);
    assert_same(cells[LEAST], 0);
    assert_same(cells[MOST], FEW - 1);
    assert_same(cells[EXCHANGED] + cells[TAKEN_OUT], FEW * (FEW - 1) / 2.0);
    assert_true(cells[WINNERS] == 1 && cells[CLAIMED] >= 1 && cells[CLAIMED] <= FEW);
    assert_true(cells[STORED] >= 1 && cells[STORED] <= FEW);
    assert_same(cells[FROM_SCRATCH], with_scratch ? TEAMS * 1999 : 0);
    const int32_t *drawn = test_read(tickets);
    for (int k = 0; k < MILLION; ++k)
        if (drawn[k] != 1)
            fail_msg("the old value %d was returned %d times", k, drawn[k]);
}

/* The values pass zero, or the sign bit, so that comparing them as the wrong type shows. */
#define ATOMIC_TEST(T, suffix, offset, in_scratch, bitwise_holds)                                     \
    static void atomics_##suffix(void **state)                                                        \
    {                                                                                                 \
        (void)state;                                                                                  \
        const T start[CELLS] = {[LEAST] = (offset) + 500, [MOST] = (offset) + 500, [ANDED] = 63};     \
        pith_view *cells = test_view(PITH_TYPE(T), PITH_SHAPE(CELLS), start);                         \
        pith_view *tickets = test_view(PITH_I32, PITH_SHAPE(MILLION), NULL);                          \
        scratch_kernel *team_kernel = in_scratch;                                                     \
        assert_ok(contend_##suffix(test_queue, pith_range(0, MILLION), FEW, offset, cells, tickets)); \
        if (team_kernel)                                                                              \
            assert_ok(team_kernel(test_queue, pith_league(TEAMS, PITH_AUTO), cells, 2));              \
        const T *got = test_read(cells);                                                              \
        double widened[CELLS];                                                                        \
        for (int k = 0; k < CELLS; ++k)                                                               \
            widened[k] = (double)(got[k] - (k == LEAST || k == MOST ? (offset) : 0));                 \
        assert_cells(widened, tickets, team_kernel != NULL);                                          \
        assert_true(bitwise_holds);                                                                   \
    }

#define BITS_HOLD(top) (got[ANDED] == 48 && got[ORED] == (top) && got[XORED] == 1000)

ATOMIC_TEST(int32_t, i32, -600, contend_in_scratch_i32, BITS_HOLD(3 << 29))
ATOMIC_TEST(uint32_t, u32, 0x7FFFFF00U, NULL, BITS_HOLD(3U << 29))
ATOMIC_TEST(int64_t, i64, -600, NULL, BITS_HOLD(3L << 61))
ATOMIC_TEST(uint64_t, u64, 0x7FFFFFFFFFFFFF00U, contend_in_scratch_u64, BITS_HOLD(3UL << 61))
ATOMIC_TEST(float, f32, -600.0F, contend_in_scratch_f32, got[ANDED] == 63)
ATOMIC_TEST(double, f64, -600.0, contend_in_scratch_f64, got[ANDED] == 63)

/* The term, the old value or the sum is subnormal; and last, a subnormal value is rounded away. */
static void sums_of_floats_keep_subnormal_numbers(void **state)
{
    (void)state;
    const float terms[] = {0x1p-149F, 0x1p-126F, -0x1p-126F, 0x1p-90F};
    pith_view *sums = test_view(PITH_F32, PITH_SHAPE(4), (float[]){0, 0x1p-130F, 0x1.44p-123F, 0x1p-130F});
    assert_ok(add_terms(test_queue, pith_range(0, 40), test_view(PITH_F32, PITH_SHAPE(4), terms), sums));
    assert_memory_equal(test_read(sums), ((float[]){0xAp-149F, 0xA.1p-126F, 0x1p-129F, 0xAp-90F}), 16);
}

static void an_iteration_sees_its_own_accesses_in_order(void **state)
{
    (void)state;
    pith_view *x = test_view(PITH_F32, PITH_SHAPE(1), NULL), *seen = test_view(PITH_F32, PITH_SHAPE(1), NULL);
    assert_ok(plain_and_atomic(test_queue, pith_range(0, 1), x, x, seen));
    assert_same(*(float *)test_read(seen), 31);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(atomics_i32),
        cmocka_unit_test(atomics_u32),
        cmocka_unit_test(atomics_i64),
        cmocka_unit_test(atomics_u64),
        cmocka_unit_test(atomics_f32),
        cmocka_unit_test(atomics_f64),
        cmocka_unit_test(sums_of_floats_keep_subnormal_numbers),
        cmocka_unit_test(an_iteration_sees_its_own_accesses_in_order),
    };
    return test_run_on_device(tests, COUNT(tests));
}
