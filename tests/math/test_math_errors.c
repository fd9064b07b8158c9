/* Holds the math functions to their bounds, against MPFR. An argument sets the number of batches. */
#include "contracted_kernels.h"
#include "exact.h"
#include "samples.h"
#include "strict_kernels.h"
#include "support.h"

#include <stdlib.h>

static int batches = 3;

static bool stays_within_bound(int place, bool is_float, evaluator *kernel)
{
    static batch b;
    double worst = 0, x = 0, y = 0, z = 0;
    b.place = place;
    b.is_float = is_float;
    for (int number = 0; number < batches; ++number) {
        draw_arguments(&b, number);
        evaluate(&b, test_device, kernel);
        for (int k = 0; k < SAMPLES; ++k) {
            const double error = error_of(place, is_float, b.x[k], b.y[k], b.z[k]);
            if (error > worst)
                worst = error, x = b.x[k], y = b.y[k], z = b.z[k];
        }
    }
    const bool holds = worst <= functions[place].bound;
    print_message("%s%s%s: %.3f ulp at (%a, %a), for %a\n", holds ? "" : "TOO LARGE ", functions[place].name,
                  is_float ? "f" : "", worst, x, y, z);
    return holds;
}

static void expect_bounds(evaluator *of_floats, evaluator *of_doubles)
{
    int failures = 0;
    for (int place = 0; place < FUNCTION_COUNT; ++place)
        failures +=
            !stays_within_bound(place, true, of_floats) + !stays_within_bound(place, false, of_doubles);
    assert_int_equal(failures, 0);
}

static void every_function_keeps_its_bound(void **state)
{
    (void)state;
    expect_bounds(strict_f32, strict_f64);
}

static void contraction_does_not_break_them(void **state)
{
    (void)state;
    expect_bounds(contracted_f32, contracted_f64);
}

static void expect_exact(int place, double x, double y, double expected)
{
    static batch b;
    b.place = place;
    b.x[0] = x;
    b.y[0] = y;
    for (int is_float = 0; is_float <= ((float)expected == expected); ++is_float) {
        b.is_float = is_float;
        evaluate(&b, test_device, is_float ? strict_f32 : strict_f64);
        if (b.z[0] != expected)
            fail_msg("%s%s(%g, %g) is %.17g", functions[place].name, is_float ? "f" : "", x, y, b.z[0]);
    }
}

static void whole_answers_are_exact(void **state)
{
    (void)state;
    double factorial = 1, ten = 1, three = 1;
    for (int n = 1; n <= 22; ++n, factorial *= n) {
        expect_exact(tgamma_place, n + 1, 0, factorial);
        expect_exact(pow_place, 10, n, ten *= 10);
        expect_exact(pow_place, -3, n, three *= -3);
        expect_exact(pow_place, n * n, 0.5, n);
        expect_exact(log10_place, ten, 0, n);
        expect_exact(log2_place, 1 << n, 0, n);
        expect_exact(exp2_place, n, 0, 1 << n);
        expect_exact(cbrt_place, n * n * n, 0, n);
        expect_exact(hypot_place, 3 * n, 4 * n, 5 * n);
    }
}

int main(int argc, char **argv)
{
    batches = argc > 1 ? (int)strtol(argv[1], NULL, 10) : batches;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_function_keeps_its_bound),
        cmocka_unit_test(contraction_does_not_break_them),
        cmocka_unit_test(whole_answers_are_exact),
    };
    return test_run_on_device(tests, COUNT(tests));
}
