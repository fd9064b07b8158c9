/* Every device gives the math functions the same bits. */
#include "native_kernels.h"
#include "runtime/core/hash.h"
#include "samples.h"
#include "strict_kernels.h"
#include "support.h"

#include <float.h>

enum { BATCHES = 2 };

/* The host's results say where a device differs, and the digest that the host has not moved. */
static uint64_t digest_of(bool is_float, evaluator *kernel)
{
    static batch found, expected;
    uint64_t digest = 0;
    int wrong = 0;
    for (int k = 0; k < BATCHES * FUNCTION_COUNT; ++k) {
        found.place = k / BATCHES;
        found.is_float = is_float;
        draw_arguments(&found, k % BATCHES);
        expected = found;
        evaluate(&found, test_device, kernel);
        evaluate(&expected, pith_host(), kernel);
        int at = 0;
        while (at < SAMPLES && pith_f64_bits(found.z[at]) == pith_f64_bits(expected.z[at]))
            ++at;
        if (at < SAMPLES && ++wrong)
            print_error("%s(%a, %a) is %a, and %a on the host\n", functions[found.place].name, found.x[at],
                        found.y[at], found.z[at], expected.z[at]);
        digest = XXH3_64bits_withSeed(found.z, sizeof found.z, digest);
    }
    assert_int_equal(wrong, 0);
    return digest;
}

static void floats_have_their_stored_bits(void **state)
{
    (void)state;
    assert_int_equal(digest_of(true, strict_f32), 0xA74522F0E489BC06);
}

static void doubles_have_their_stored_bits(void **state)
{
    (void)state;
    assert_int_equal(digest_of(false, strict_f64), 0x2A1C5C13CC6AB1B3);
}

/* OpenCL allows its loosest functions 16 units in the last place. */
static void native_functions_are_close_but_not_the_same(void **state)
{
    (void)state;
    static batch own, native;
    int differing = 0;
    for (int k = 0; k < 2 * FUNCTION_COUNT; ++k) {
        own.place = k / 2;
        own.is_float = k % 2;
        for (int at = 0; at < SAMPLES; ++at) {
            own.x[at] =
                (own.place == acosh_place || own.place == lgamma_place ? 3 : 0.125) + at * 0.5 / SAMPLES;
            own.y[at] = 2.5;
        }
        native = own;
        evaluate(&own, test_device, own.is_float ? strict_f32 : strict_f64);
        evaluate(&native, test_device, own.is_float ? native_f32 : native_f64);
        for (int at = 0; at < SAMPLES; ++at) {
            differing += own.z[at] != native.z[at];
            if (!(fabs(own.z[at] - native.z[at]) <=
                  18 * fabs(own.z[at]) * (own.is_float ? FLT_EPSILON : DBL_EPSILON)))
                fail_msg("%s(%a) is %a, not %a", functions[own.place].name, own.x[at], native.z[at],
                         own.z[at]);
        }
    }
    assert_true(differing > 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(floats_have_their_stored_bits),
        cmocka_unit_test(doubles_have_their_stored_bits),
        cmocka_unit_test(native_functions_are_close_but_not_the_same),
    };
    return test_run_on_device(tests, COUNT(tests));
}
