#include "draw_kernels.h"
#include "support.h"

enum { N = 10007, MANY = 400000 };

static const uint64_t seed = 0x0123456789abcdef, stream = 0xfedcba9800000007;

static draws *on_the_host(void)
{
    draws *made = test_zeros(N, sizeof *made);
    for (uint64_t i = 0; i < N; ++i)
        made[i] = draws_at(seed, stream, i);
    return made;
}

/* The known answers that Philox's authors publish. */
static void philox_gives_the_known_answers(void **state)
{
    (void)state;
    const uint32_t expected[3][4] = {{0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8},
                                     {0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd},
                                     {0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1}};
    const pith_random_block found[] = {
        pith_philox(0, 0, 0), pith_philox(UINT64_MAX, UINT64_MAX, UINT64_MAX),
        pith_philox(0x299f31d0a4093822, 0x0370734413198a2e, 0x85a308d3243f6a88)};
    assert_memory_equal(found, expected, sizeof expected);
    assert_int_equal(pith_random_u32(0, 0, 3), 0x9b00dbd8);
    assert_int_equal(pith_random_u64(0, 0, 1), 0x9b00dbd8bc57ac4c);
    assert_same(pith_random_uniform_f32(0, 0, 1), 0xe169c5 * 0x1p-24);
    assert_same(pith_random_uniform_f64(0, 0, 0), (double)(0xe169c58d6627e8d5 >> 11) * 0x1p-53);
}

/* Users store results that depend on every bit of these. */
static void the_normal_stream_is_pinned(void **state)
{
    (void)state;
    const draws *made = on_the_host();
    uint64_t narrow = 0, wide = 0;
    for (int i = 0; i < N; ++i) {
        narrow = 31 * narrow + pith_f32_bits(made[i].normal32);
        wide = 31 * wide + pith_f64_bits(made[i].normal64);
    }
    assert_int_equal(narrow ^ wide, 0x4e5603e1b100be46);
}

static void expect_box_muller(double found, long double positive, long double turn, uint64_t draw,
                              double epsilon)
{
    const long double radius = sqrtl(-2 * logl(positive)), angle = 2 * acosl(-1) * turn;
    assert_true(fabsl(found - radius * (draw % 2 ? sinl(angle) : cosl(angle))) <= 3 * epsilon * radius);
}

static void normals_follow_the_formula(void **state)
{
    (void)state;
    const draws *made = on_the_host();
    for (uint64_t i = 0; i < N - 1; ++i) {
        const draws *pair = &made[i - i % 2];
        const float positive = ((float)(pair->bits32 >> 1) + 0.5F) * 0x1p-31F;
        expect_box_muller(made[i].normal32, positive, pair[1].uniform32, i, FLT_EPSILON);
        expect_box_muller(made[i].normal64, pair->uniform64 + 0x1p-53, pair[1].uniform64, i, DBL_EPSILON);
    }
}

static void extreme_bits_give_finite_draws(void **state)
{
    (void)state;
    const pith_random_block zeros = {{0}}, ones = {{UINT32_MAX, UINT32_MAX, UINT32_MAX, UINT32_MAX}};
    assert_true(pith_uniform_f32_(ones, 0) < 1 && pith_uniform_f64_(ones, 0) < 1);
    assert_true(pith_normal_f32_(ones, 0) == 0 && pith_normal_f64_(ones, 0) == 0);
    expect_box_muller(pith_normal_f32_(zeros, 0), 0x1p-32, 0, 0, FLT_EPSILON);
    expect_box_muller(pith_normal_f64_(zeros, 0), 0x1p-53, 0, 0, DBL_EPSILON);
}

static void a_kernel_draws_what_the_host_does(void **state)
{
    (void)state;
    pith_view *out = test_view(PITH_TYPE(draws), PITH_SHAPE(N), NULL);
    assert_ok(draw_each_kind(test_queue, pith_range(0, N), seed, stream, out));
    assert_memory_equal(test_read(out), on_the_host(), N * sizeof(draws));
}

/* In a slice that is aligned and in one that is not, neither of whole blocks. */
static void expect_filled(pith_type type, bool normal, size_t field, pith_index draw_bytes)
{
    const draws *made = on_the_host();
    const pith_index size = pith_type_size(type), count = 3001, bytes = count * size;
    for (pith_index first = 0; first < 2; ++first) {
        pith_view *whole = test_view(type, PITH_SHAPE(count + 2), NULL);
        pith_view *part = test_slice(whole, PITH_SLICES(pith_span(first, first + count)));
        assert_ok(
            (normal ? pith_random_fill_normal : pith_random_fill_uniform)(test_queue, part, seed, stream));
        const char *found = (char *)test_read(whole) + first * size;
        for (pith_index i = 0; i < bytes / draw_bytes; ++i)
            assert_memory_equal(found + i * draw_bytes, (const char *)&made[i] + field, (size_t)draw_bytes);
        assert_memory_equal(found + bytes, (char[16]){0}, (size_t)size);
    }
}

static void fills_give_the_same_draws(void **state)
{
    (void)state;
    expect_filled(PITH_I32, false, offsetof(draws, bits32), 4);
    expect_filled(PITH_U64, false, offsetof(draws, bits64), 8);
    expect_filled(PITH_F32, false, offsetof(draws, uniform32), 4);
    expect_filled(PITH_F64, false, offsetof(draws, uniform64), 8);
    expect_filled(PITH_CF64, false, offsetof(draws, uniform64), 8);
    expect_filled(PITH_F32, true, offsetof(draws, normal32), 4);
    expect_filled(PITH_CF32, true, offsetof(draws, normal32), 4);
    expect_filled(PITH_F64, true, offsetof(draws, normal64), 8);
    assert_ok(pith_random_fill_normal(test_queue, test_view(PITH_F64, PITH_SHAPE(0), NULL), seed, stream));
    assert_fails(PITH_ERROR_ARGUMENT,
                 pith_random_fill_normal(test_queue, test_view(PITH_I32, PITH_SHAPE(1), NULL), 0, 0),
                 "holds i32");
}

/* Kolmogorov and Smirnov's test, which a true normal fails once in a thousand seeds. */
static void normals_have_the_right_distribution(void **state)
{
    (void)state;
    pith_view *view = test_view(PITH_F64, PITH_SHAPE(MANY), NULL), *sorted;
    assert_ok(pith_random_fill_normal(test_queue, view, 1, 0));
    assert_ok(pith_view_mirror(view, pith_host(), &sorted));
    assert_ok(pith_deep_copy(test_keep(sorted), view));
    assert_ok(pith_sort(pith_device_queue(pith_host()), sorted));
    const double *x = test_read(sorted);
    for (int i = 0; i < MANY; ++i)
        assert_true(fabs(erfc(-x[i] / sqrt(2)) / 2 - (i + 0.5) / MANY) < 1.95 / sqrt(MANY));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(philox_gives_the_known_answers),
        cmocka_unit_test(the_normal_stream_is_pinned),
        cmocka_unit_test(normals_follow_the_formula),
        cmocka_unit_test(extreme_bits_give_finite_draws),
        cmocka_unit_test(a_kernel_draws_what_the_host_does),
        cmocka_unit_test(fills_give_the_same_draws),
        cmocka_unit_test(normals_have_the_right_distribution),
    };
    return test_run_on_device(tests, COUNT(tests));
}
