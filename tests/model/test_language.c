/* A kernel's C means the same on every device. */
#include "contracted_kernels.h"
#include "fused_kernels.h"
#include "language_kernels.h"
#include "support.h"

#include <string.h>
#include <unistd.h>

static void names_and_forms_that_devices_disagree_on(void **state)
{
    (void)state;
    pith_view *out = test_view(PITH_F64, PITH_SHAPE(8), NULL);
    assert_ok(awkward_names(test_queue, pith_range(0, 1), true, (float3){-3, 10, {0, 0, 4}}, -100,
                            (pith_cf64){0, 0.5}, UINT64_MAX,
                            test_view(PITH_F64, PITH_SHAPE(2), (double[]){2, 5}), out));
    const double *got = test_read(out),
                 expected[] = {13, 7, 6, 1, -99.5, 15 + 0x1p40 + 15 + (char)200, 15, sqrt(2)};
    for (size_t k = 0; k < COUNT(expected); ++k)
        assert_same(got[k], expected[k]);
}

static void an_integer_has_no_negative_zero(void **state)
{
    (void)state;
    pith_view *out = test_view(PITH_F64, PITH_SHAPE(2), NULL);
    assert_ok(through_integers(test_queue, pith_range(0, 1), -0.5, out));
    assert_memory_equal(test_read(out), ((double[]){0, 0}), sizeof(double[2]));
}

static void negation_gives_the_right_signs(void **state)
{
    (void)state;
    pith_view *zero = test_view(PITH_F64, PITH_SHAPE(1), NULL),
              *wrapped = test_view(PITH_I64, PITH_SHAPE(1), NULL);
    assert_ok(negate(test_queue, pith_range(0, 1), INT16_MIN, zero, wrapped));
    assert_memory_equal(test_read(zero), &(double){0}, sizeof(double));
    assert_memory_equal(test_read(wrapped), &(int64_t){INT16_MIN}, sizeof(int64_t));
}

static void bit_functions(void **state)
{
    (void)state;
    pith_view *out = test_view(PITH_U64, PITH_SHAPE(9), NULL);
    assert_ok(bits(test_queue, pith_range(0, 1), 0x0030000001000007, out));
    assert_memory_equal(
        test_read(out),
        ((uint64_t[]){604, 1007, 0x01000006, 0x0030000001000006, 0x81000007, 0x8030000001000007, 0x07300107,
                      0x0030000002000015, 0x400921FB54442D18}),
        72);
    assert_ok(bits(test_queue, pith_range(0, 1), 0, out));
    assert_int_equal(((uint64_t *)test_read(out))[1], 6432);
}

static void one_body_for_real_and_complex(void **state)
{
    (void)state;
    const pith_policy one = pith_range(0, 1);
    pith_view *reals = test_view(PITH_F32, PITH_SHAPE(6), NULL),
              *parts = test_view(PITH_F32, PITH_SHAPE(4), NULL);
    assert_ok(arithmetic_f32(test_queue, one, 6, -4, reals, parts));
    assert_memory_equal(test_read(reals), ((float[]){2, 10, -24, -1.5F, -6, 12}), 24);
    assert_memory_equal(test_read(parts), ((float[]){4, 6, 0, 0}), 16);

    pith_view *wide = test_view(PITH_CF64, PITH_SHAPE(6), NULL),
              *wide_parts = test_view(PITH_F64, PITH_SHAPE(4), NULL);
    assert_ok(arithmetic_cf64(test_queue, one, (pith_cf64){-5, 10}, (pith_cf64){3, 4}, wide, wide_parts));
    assert_memory_equal(test_read(wide), ((double[]){-2, 14, -8, 6, -55, 10, 1, 2, 5, 10, -10, 20}), 96);
    assert_memory_equal(test_read(wide_parts), ((double[]){5, -5, 10, 1}), 32);

    /* The squares of these overflow. */
    pith_view *narrow = test_view(PITH_CF32, PITH_SHAPE(6), NULL);
    assert_ok(arithmetic_cf32(test_queue, one, (pith_cf32){0xAp100F, 0x5p100F},
                              (pith_cf32){0x4p100F, -0x3p100F}, narrow, parts));
    assert_memory_equal(&((pith_cf32 *)test_read(narrow))[3], ((float[]){1, 2}), 8);
    assert_same(*(float *)test_read(parts), 0x5p100);
}

static void only_a_file_that_asks_is_contracted(void **state)
{
    (void)state;
    const double a = 1 + 0x1p-30, c = -(1 + 0x1p-29);
    pith_view *out = test_view(PITH_F64, PITH_SHAPE(1), NULL);
    assert_ok(must_not_fuse(test_queue, pith_range(0, 1), a, c, out));
    assert_same(*(double *)test_read(out), 0);
    assert_ok(may_fuse(test_queue, pith_range(0, 1), a, c, out));
    const double got = *(double *)test_read(out);
    assert_true(got == 0x1p-60 || (got == 0 && !test_backend_is("cuda")));
}

static void a_file_that_fuses_products_does_so_in_one_way(void **state)
{
    (void)state;
    const double a = 1 + 0x1p-30, c = 1 + 0x1p-29, tail = 0x1p-60;
    const double expected[] = {tail, -tail, tail, -tail, tail, -tail, 0, 0, 0x1p-24, 0};
    pith_view *out = test_view(PITH_F64, PITH_SHAPE(COUNT(expected)), NULL);
    assert_ok(must_fuse(test_queue, pith_range(0, 1), a, a, c, 1 + 0x1p-12F, out));
    assert_memory_equal(test_read(out), expected, sizeof expected);
}

static void an_assertion_in_a_helper_fails_once_with_its_line(void **state)
{
    (void)state;
    double values[3 * 2 * 2 * 1 * 2 * 3] = {0}, sum = -1;
    values[23] = 5;
    values[71] = 7;
    pith_view *a = test_view(PITH_F64, PITH_SHAPE(3, 2, 2, 1, 2, 3), values),
              *result = test_view(PITH_F64, PITH_SHAPE(1), NULL);
    assert_ok(sum_corners(test_queue, pith_range(0, 3), &sum, a));
    assert_same(sum, 12);

    values[47] = -1;
    assert_ok(pith_view_write(a, PITH_F64, COUNT(values), values));
    assert_fails(PITH_ERROR_KERNEL, sum_corners(test_queue, pith_range(0, 3), &sum, a),
                 "assertion failed: x >= 0 && \"a \\\"weight\\\"\"");
    char place[64];
    snprintf(place, sizeof place, "language_kernels.h:%d: ", ASSERTION_LINE);
    assert_non_null(strstr(pith_error_message(), place));
    assert_non_null(strstr(pith_error_message(), "sum_corners: "));
    assert_same(sum, 12);
    assert_ok(pith_queue_fence(test_queue));

    const pith_status launched = sum_corners_into(test_queue, pith_range(0, 3), result, a);
    assert_fails(PITH_ERROR_KERNEL, launched ? launched : pith_device_fence(test_device), "assertion failed");
    assert_ok(sum_corners(test_queue, pith_range(2, 3), &sum, a));
    assert_same(sum, 7);
}

static void a_kernel_prints(void **state)
{
    (void)state;
    char heard[64] = "";
    FILE *capture = tmpfile();
    assert_non_null(capture);
    fflush(stdout);
    const int saved = dup(STDOUT_FILENO);
    dup2(fileno(capture), STDOUT_FILENO);
    const pith_status launched = speak(test_queue, pith_range(5000000000, 5000000001), 1.5F),
                      fenced = pith_queue_fence(test_queue);
    fflush(stdout);
    dup2(saved, STDOUT_FILENO);
    close(saved);
    const ssize_t length = pread(fileno(capture), heard, sizeof heard - 1, 0);
    fclose(capture);
    assert_true(!launched && !fenced && length > 0);
    assert_string_equal(heard, "kernel says 5000000000 and 1.50\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_and_forms_that_devices_disagree_on),
        cmocka_unit_test(an_integer_has_no_negative_zero),
        cmocka_unit_test(negation_gives_the_right_signs),
        cmocka_unit_test(bit_functions),
        cmocka_unit_test(one_body_for_real_and_complex),
        cmocka_unit_test(only_a_file_that_asks_is_contracted),
        cmocka_unit_test(a_file_that_fuses_products_does_so_in_one_way),
        cmocka_unit_test(an_assertion_in_a_helper_fails_once_with_its_line),
        cmocka_unit_test(a_kernel_prints),
    };
    return test_run_on_device(tests, COUNT(tests));
}
