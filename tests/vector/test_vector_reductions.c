#include "numbers.h"

enum { N = 20011 };

typedef struct {
    pith_scalar dot, dotu, sum;
    double norm, abs_sum;
    pith_loc_f64 abs_max;
} results;

static results reduce(pith_queue *queue, pith_view *x, pith_view *y)
{
    results found;
    assert_ok(pith_vector_dot(queue, &found.dot, x, y));
    assert_ok(pith_vector_dotu(queue, &found.dotu, x, y));
    assert_ok(pith_vector_sum(queue, &found.sum, x));
    assert_ok(pith_vector_norm(queue, &found.norm, x));
    assert_ok(pith_vector_abs_sum(queue, &found.abs_sum, x));
    assert_ok(pith_vector_abs_max(queue, &found.abs_max, x));
    return found;
}

static results reduce_numbers(pith_type type, pith_index count, const number *x)
{
    pith_view *xs = vector_of(type, count, x);
    return reduce(test_queue, xs, xs);
}

static pith_scalar scalar_in(pith_view *view)
{
    const number value = *numbers_in(view);
    return PITH_COMPLEX(creal(value), cimag(value));
}

static results reduce_into(pith_view *x, pith_view *y)
{
    const pith_type type = pith_view_describe(x)->type;
    pith_view *scalar = vector_of(type, 1, (number[]){7}),
              *real = vector_of(is_single(type) ? PITH_F32 : PITH_F64, 1, (number[]){7});
    pith_view *located = test_view(PITH_TYPE(pith_loc_f64), PITH_SHAPE(1), &(pith_loc_f64){7, 7});
    results found;
    assert_ok(pith_vector_dot_into(test_queue, scalar, x, y));
    found.dot = scalar_in(scalar);
    assert_ok(pith_vector_dotu_into(test_queue, scalar, x, y));
    found.dotu = scalar_in(scalar);
    assert_ok(pith_vector_sum_into(test_queue, scalar, x));
    found.sum = scalar_in(scalar);
    assert_ok(pith_vector_norm_into(test_queue, real, x));
    found.norm = scalar_in(real).re;
    assert_ok(pith_vector_abs_sum_into(test_queue, real, x));
    found.abs_sum = scalar_in(real).re;
    assert_ok(pith_vector_abs_max_into(test_queue, located, x));
    found.abs_max = *(pith_loc_f64 *)test_read(located);
    return found;
}

static void expect_same_results(results a, results b)
{
    const pith_scalar first[] = {a.dot, a.dotu, a.sum, {a.norm, a.abs_sum}},
                      second[] = {b.dot, b.dotu, b.sum, {b.norm, b.abs_sum}};
    for (size_t k = 0; k < COUNT(first); ++k) {
        assert_same(first[k].re, second[k].re);
        assert_same(first[k].im, second[k].im);
    }
    assert_same(a.abs_max.value, b.abs_max.value);
    assert_int_equal(a.abs_max.index, b.abs_max.index);
}

static double epsilon_of(pith_type type)
{
    return is_single(type) ? FLT_EPSILON : DBL_EPSILON;
}

/* Positive parts, so that a lost term cannot hide in cancellation. */
static number *fractions(pith_type type, pith_index count, uint64_t seed)
{
    const double *random = test_random(2 * count, seed);
    number *values = test_zeros(count, sizeof *values);
    for (pith_index i = 0; i < count; ++i)
        values[i] = number_of(2 + random[2 * i], (1.5 + random[2 * i + 1]) / (double)seed);
    return numbers_in(vector_of(type, count, values));
}

/* No term passes through more than 24 roundings of half an epsilon. */
static void expect_close(pith_type type, pith_scalar found, long double complex exact)
{
    assert_true(cabsl(number_of(found.re, found.im) - exact) <= 12 * epsilon_of(type) * cabsl(exact));
}

static void results_match_wider_arithmetic(void **state)
{
    (void)state;
    FOR_SCALAR_TYPES(type) {
        number *x = fractions(type, N, 1);
        const number *y = fractions(type, N, 2);
        x[N - 2] = is_complex(type) ? number_of(-4, -5) : -9;
        long double complex dot = 0, dotu = 0, sum = 0, squares = 0, magnitudes = 0;
        for (int i = 0; i < N; ++i) {
            dot += conjl(x[i]) * y[i];
            dotu += (long double complex)x[i] * y[i];
            sum += x[i];
            squares += conjl(x[i]) * x[i];
            magnitudes += fabs(creal(x[i])) + fabs(cimag(x[i]));
        }
        const results found = reduce(test_queue, vector_of(type, N, x), vector_of(type, N, y));
        expect_close(type, found.dot, dot);
        expect_close(type, found.dotu, dotu);
        expect_close(type, found.sum, sum);
        expect_close(type, PITH_REAL(found.norm), csqrtl(squares));
        expect_close(type, PITH_REAL(found.abs_sum), magnitudes);
        assert_same(found.abs_max.value, 9);
        assert_int_equal(found.abs_max.index, N - 2);
    }
}

static void bits_match_the_serial_device_and_the_twins(void **state)
{
    (void)state;
    pith_device *serial;
    assert_ok(pith_device_open_with("serial", &(pith_device_options){.isa = "baseline"}, &serial));
    FOR_SCALAR_TYPES(type) {
        const number *x = fractions(type, N, 3), *y = fractions(type, N, 4);
        pith_view *xs = vector_of(type, N, x), *ys = vector_of(type, N, y);
        const results found = reduce(test_queue, xs, ys);
        expect_same_results(found, reduce(pith_device_queue(serial), vector_on(serial, type, N, x),
                                          vector_on(serial, type, N, y)));
        expect_same_results(found, reduce_into(xs, ys));
    }
    pith_device_close(serial);
}

/* 1, 2, 4 and 10 have the norm 11, and straddle each threshold of the scaling at some exponent. */
static void the_norm_covers_the_whole_range(void **state)
{
    (void)state;
    for (pith_type type = PITH_F32; type <= PITH_F64; ++type) {
        pith_view *x = test_view(type, PITH_SHAPE(4), NULL), *twin = test_view(type, PITH_SHAPE(1), NULL);
        const int lowest = is_single(type) ? -149 : -1074, highest = is_single(type) ? 124 : 1020;
        for (int exponent = lowest; exponent <= highest; ++exponent) {
            const double unit = ldexp(1, exponent), doubles[] = {unit, -2 * unit, 4 * unit, 10 * unit};
            const float floats[] = {(float)doubles[0], (float)doubles[1], (float)doubles[2],
                                    (float)doubles[3]};
            double norm;
            assert_ok(pith_view_write(x, type, 4, is_single(type) ? (const void *)floats : doubles));
            assert_ok(pith_vector_norm(test_queue, &norm, x));
            assert_same(norm, 11 * unit);
            if (exponent % 100 == 0 || exponent == lowest) {
                assert_ok(pith_vector_norm_into(test_queue, twin, x));
                assert_same(scalar_in(twin).re, 11 * unit);
            }
        }
    }
    assert_same(reduce_numbers(PITH_F64, 3, (number[]){DBL_MIN, -DBL_MAX, 1}).norm, DBL_MAX);
    assert_same(reduce_numbers(PITH_CF64, 1, (number[]){number_of(DBL_MAX, DBL_MAX)}).norm, INFINITY);
    assert_same(reduce_numbers(PITH_F32, 2, (number[]){FLT_MAX, FLT_MAX}).norm, INFINITY);
}

static void nan_spreads_but_is_not_the_largest(void **state)
{
    (void)state;
    FOR_SCALAR_TYPES(type) {
        number *x = whole_numbers(type, N, 1);
        x[9000] = -INFINITY;
        results found = reduce_numbers(type, N, x);
        assert_true(found.norm == INFINITY && found.abs_sum == INFINITY && found.sum.re == -INFINITY);
        for (int at = 0; at < N; at += N - 1) {
            x[at] = NAN;
            found = reduce_numbers(type, N, x);
            assert_true(isnan(found.dot.re) && isnan(found.dotu.re) && isnan(found.sum.re));
            assert_true(isnan(found.norm) && isnan(found.abs_sum));
            assert_true(found.abs_max.value == INFINITY && found.abs_max.index == 9000);
            x[at] = 0;
        }
        found = reduce_numbers(type, 2, (number[]){NAN, NAN});
        assert_true(found.abs_max.value == 0 && found.abs_max.index == -1);
        assert_true(isnan(reduce_numbers(type, 2, (number[]){1e-200, NAN}).norm));
    }
}

static void the_first_of_the_largest_wins(void **state)
{
    (void)state;
    FOR_SCALAR_TYPES(type) {
        number *x = test_zeros(N, sizeof *x);
        assert_int_equal(reduce_numbers(type, N, x).abs_max.index, 0);
        x[3] = 6; /* the largest modulus, among the complex numbers */
        x[4500] = is_complex(type) ? number_of(3, -4) : -7;
        x[4600] = x[8192] = x[N - 1] = is_complex(type) ? number_of(4, 3) : 7;
        const results found = reduce_numbers(type, N, x);
        assert_true(found.abs_max.value == 7 && found.abs_max.index == 4500);
    }
}

static void empty_vectors_give_zero(void **state)
{
    (void)state;
    const results zero = {.abs_max = {0, -1}};
    FOR_SCALAR_TYPES(type) {
        pith_view *x = test_view(type, PITH_SHAPE(0), NULL);
        expect_same_results(reduce(test_queue, x, x), zero);
        expect_same_results(reduce_into(x, x), zero);
    }
}

static void misuse_is_refused(void **state)
{
    (void)state;
    pith_view *x = test_view(PITH_CF64, PITH_SHAPE(3), NULL),
              *one = test_view(PITH_CF64, PITH_SHAPE(1), NULL);
    pith_scalar dot = {7, 7};
    assert_fails(PITH_ERROR_ARGUMENT, pith_vector_dot(test_queue, &dot, x, one), "has 3 elements");
    assert_true(dot.re == 7 && dot.im == 7);
    assert_fails(PITH_ERROR_ARGUMENT, pith_vector_norm(test_queue, NULL, x), "result is NULL");
    assert_fails(PITH_ERROR_ARGUMENT, pith_vector_norm_into(test_queue, one, x), "one f64");
    assert_fails(PITH_ERROR_ARGUMENT, pith_vector_abs_max_into(test_queue, one, x), "one pith_loc_f64");
    assert_fails(PITH_ERROR_ARGUMENT,
                 pith_vector_sum_into(test_queue, test_view(PITH_CF64, PITH_SHAPE(2), NULL), x), "holds 2");
    assert_fails(PITH_ERROR_ARGUMENT,
                 pith_vector_sum_into(test_queue, test_slice(x, PITH_SLICES(pith_at(1))), x),
                 "within an input");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(results_match_wider_arithmetic),
        cmocka_unit_test(bits_match_the_serial_device_and_the_twins),
        cmocka_unit_test(the_norm_covers_the_whole_range),
        cmocka_unit_test(nan_spreads_but_is_not_the_largest),
        cmocka_unit_test(the_first_of_the_largest_wins),
        cmocka_unit_test(empty_vectors_give_zero),
        cmocka_unit_test(misuse_is_refused),
    };
    return test_run_on_device(tests, COUNT(tests));
}
