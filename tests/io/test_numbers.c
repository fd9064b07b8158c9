/* Numbers are rounded as the C library rounds them, and read back exactly, in any locale. */
#include "files.h"

#include <float.h>
#include <locale.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SAMPLES = 60000 };

static void *read_vector(pith_type type)
{
    pith_view *vector;
    assert_ok(pith_matrix_market_read_vector(test_queue, file_path(),
                                             &(pith_matrix_market_options){.type = type}, &vector));
    return test_read(test_keep(vector));
}

/* Prints, to every length of digits, numbers of all sizes and the midpoints above them. */
static void compare_with_the_c_library(pith_type type, int least_exponent, int most_exponent)
{
    const double *u = test_random(2L * SAMPLES, 11);
    const bool single = type == PITH_F32;
    double *expected = test_zeros(SAMPLES, sizeof *expected);
    FILE *file = new_file();
    fprintf(file, "%sarray real general\n%d 1\n", BANNER, SAMPLES);
    for (int k = 0; k < SAMPLES; ++k, u += 2) {
        const bool positional = k % 7 == 0;
        const int exponent = positional
                                 ? (int)(64 * u[1])
                                 : least_exponent + (int)(fabs(u[1]) * (most_exponent - least_exponent));
        const double value = single ? (float)ldexp(u[0], exponent) : ldexp(u[0], exponent);
        const long double next = single ? nextafterf((float)value, 0) : nextafter(value, 0);
        char text[128];
        snprintf(text, sizeof text, positional ? "%.*Lf" : "%.*Le", k / 2 % 40,
                 k % 2 ? value : (value + next) / 2);
        expected[k] = single ? strtof(text, NULL) : strtod(text, NULL);
        fprintf(file, "%s\n", text);
    }
    const void *actual = read_vector(type);
    for (int k = 0; k < SAMPLES; ++k)
        assert_same(single ? ((const float *)actual)[k] : ((const double *)actual)[k], expected[k]);
}

static void rounding_is_correct(void **state)
{
    (void)state;
    compare_with_the_c_library(PITH_F64, DBL_MIN_EXP - DBL_MANT_DIG, DBL_MAX_EXP - 1);
    compare_with_the_c_library(PITH_F32, FLT_MIN_EXP - FLT_MANT_DIG, FLT_MAX_EXP - 1);
}

static void the_ends_of_the_range_are_read(void **state)
{
    (void)state;
    const double expected[] = {DBL_MAX, DBL_MIN, DBL_TRUE_MIN, 0,        -0.0, 0x1p53, 0x1p53 + 2,
                               1e23,    0,       INFINITY,     -INFINITY};
    file_of(BANNER
            "array real general\n12 1\n1.7976931348623158e308\n2.2250738585072014D-308\n3e-324\n2e-324\n-0\n"
            "9007199254740993\n9007199254740993.00000000000000000001\n1e23\n0e99999999999999999999\nInf\n-"
            "INFINITY\nnan\n");
    const double *actual = read_vector(PITH_F64);
    assert_memory_equal(actual, expected, sizeof expected);
    assert_true(isnan(actual[COUNT(expected)]));
}

static void assert_round_trips(pith_index count)
{
    for (pith_type type = PITH_F32; type <= PITH_CF64; ++type) {
        const bool single = type == PITH_F32 || type == PITH_CF32;
        const double *u = test_random(4 * count, (uint64_t)type);
        void *values = test_zeros(count, sizeof(pith_cf64));
        for (pith_index k = 0; k < 2 * count; ++k, u += 2) {
            if (single)
                ((float *)values)[k] = (float)ldexp(u[0], (int)(u[1] * 140) - 13);
            else
                ((double *)values)[k] = ldexp(u[0], (int)(u[1] * 1050) - 27);
        }
        assert_ok(pith_matrix_market_write_vector(test_queue, new_file(),
                                                  test_view(type, PITH_SHAPE(count), values)));
        assert_memory_equal(read_vector(type), values, (size_t)(count * pith_type_size(type)));
    }
}

static void what_is_written_reads_back_exactly(void **state)
{
    (void)state;
    assert_round_trips(SAMPLES / 4);
}

/* Few machines have such a locale installed, so this compiles one. */
static void a_decimal_comma_in_the_locale_changes_nothing(void **state)
{
    (void)state;
    char folder[] = "/tmp/pith-locale-XXXXXX", command[512];
    assert_non_null(mkdtemp(folder));
    snprintf(command, sizeof command,
             "localedef -c -f tests/io/comma.charmap -i tests/io/comma.locale %s/comma >/dev/null 2>&1",
             folder);
    const bool compiled = system(command) >= 0;
    setenv("LOCPATH", folder, 1);
    const bool present = compiled && setlocale(LC_NUMERIC, "comma");
    snprintf(command, sizeof command, "rm -r %s", folder);
    assert_int_equal(system(command), 0);
    if (!present)
        skip();
    assert_string_equal(localeconv()->decimal_point, ",");
    assert_round_trips(SAMPLES / 20);
    assert_null(strchr(file_text(), ','));
    setlocale(LC_NUMERIC, "C");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rounding_is_correct),
        cmocka_unit_test(the_ends_of_the_range_are_read),
        cmocka_unit_test(what_is_written_reads_back_exactly),
        cmocka_unit_test(a_decimal_comma_in_the_locale_changes_nothing),
    };
    return test_run_on_device(tests, COUNT(tests));
}
