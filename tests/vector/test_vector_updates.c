#include "numbers.h"

enum { N = 5003 };

static number expected[N];

#define EXPECT(vector, formula)           \
    do {                                  \
        for (int i = 0; i < N; ++i)       \
            expected[i] = (formula);      \
        assert_numbers(vector, expected); \
    } while (0)

static pith_scalar scalar(number a)
{
    return PITH_COMPLEX(creal(a), cimag(a));
}

static void check_linear_updates(pith_type type, number a, number b, number c)
{
    const number *v = whole_numbers(type, N, 1), *x = whole_numbers(type, N, 2),
                 *y = whole_numbers(type, N, 3);
    pith_view *xs = vector_of(type, N, x), *ys = vector_of(type, N, y), *vs;
    assert_ok(pith_vector_fill(test_queue, vs = vector_of(type, N, v), scalar(a)));
    EXPECT(vs, a);
    assert_ok(pith_vector_scale(test_queue, vs = vector_of(type, N, v), scalar(a)));
    EXPECT(vs, a * v[i]);
    assert_ok(pith_vector_axpy(test_queue, vs = vector_of(type, N, v), scalar(a), xs));
    EXPECT(vs, v[i] + a * x[i]);
    assert_ok(pith_vector_scale_add(test_queue, vs = vector_of(type, N, v), scalar(a), xs));
    EXPECT(vs, a * v[i] + x[i]);
    assert_ok(pith_vector_scale_add_scale(test_queue, vs = vector_of(type, N, v), scalar(a), scalar(b), xs));
    EXPECT(vs, a * v[i] + b * x[i]);
    assert_ok(pith_vector_scale_add2(test_queue, vs = vector_of(type, N, v), scalar(a), scalar(b), xs,
                                     scalar(c), ys));
    EXPECT(vs, a * v[i] + b * x[i] + c * y[i]);
    vs = vector_of(type, N, v);
    assert_ok(pith_vector_scale_add2(test_queue, vs, scalar(a), scalar(b), vs, scalar(c), vs));
    EXPECT(vs, (a + b + c) * v[i]);
}

static void linear_updates(void **state)
{
    (void)state;
    FOR_SCALAR_TYPES(type) {
        check_linear_updates(type, 1.5, -3, 0.25);
        if (is_complex(type))
            check_linear_updates(type, number_of(2, -0.5), number_of(0, 3), 7);
    }
}

static void a_zero_factor_hides_nan(void **state)
{
    (void)state;
    static number bad[N];
    for (int i = 0; i < N; ++i)
        bad[i] = i % 2 ? number_of(NAN, NAN) : number_of(INFINITY, -INFINITY);
    FOR_SCALAR_TYPES(type) {
        const number *x = whole_numbers(type, N, 2), b = is_complex(type) ? number_of(2, 1) : 2;
        const pith_scalar zero = PITH_REAL(0);
        pith_view *xs = vector_of(type, N, x), *bads = vector_of(type, N, bad), *vs;
        assert_ok(pith_vector_scale(test_queue, vs = vector_of(type, N, bad), zero));
        EXPECT(vs, 0);
        assert_ok(pith_vector_scale_add(test_queue, vs = vector_of(type, N, bad), zero, xs));
        EXPECT(vs, x[i]);
        assert_ok(pith_vector_axpy(test_queue, vs, zero, bads));
        EXPECT(vs, x[i]);
        assert_ok(pith_vector_scale_add_scale(test_queue, vs = vector_of(type, N, bad), zero, scalar(b), xs));
        EXPECT(vs, b * x[i]);
        assert_ok(pith_vector_scale_add_scale_range(test_queue, vs = vector_of(type, N, bad), 0, zero,
                                                    scalar(b), xs, 0, N));
        EXPECT(vs, b * x[i]);
        assert_ok(pith_vector_scale_add2(test_queue, vs = vector_of(type, N, bad), zero, scalar(b), xs,
                                         scalar(b), xs));
        EXPECT(vs, 2 * b * x[i]);
        assert_ok(pith_vector_scale_add2(test_queue, vs = vector_of(type, N, bad), zero, zero, bads,
                                         scalar(b), xs));
        EXPECT(vs, b * x[i]);
    }
}

static void complex_infinities_survive_addition(void **state)
{
    (void)state;
    const number start[] = {number_of(INFINITY, 1)}, end[] = {number_of(INFINITY, 6)};
    pith_view *v = vector_of(PITH_CF64, 1, start);
    assert_ok(pith_vector_axpy(test_queue, v, PITH_COMPLEX(0, 1), vector_of(PITH_CF64, 1, (number[]){2})));
    assert_ok(pith_vector_scale(test_queue, v, PITH_REAL(2)));
    assert_numbers(v, end);
}

static void products(void **state)
{
    (void)state;
    FOR_SCALAR_TYPES(type) {
        const number *x = whole_numbers(type, N, 2), *y = whole_numbers(type, N, 3);
        pith_view *xs = vector_of(type, N, x), *ys = vector_of(type, N, y), *vs = vector_of(type, N, x);
        assert_ok(pith_vector_multiply(test_queue, vs, vs, vs));
        EXPECT(vs, x[i] * x[i]);
        assert_ok(pith_vector_multiply(test_queue, vs, xs, ys));
        EXPECT(vs, x[i] * y[i]);
        assert_ok(pith_vector_multiply(test_queue, vs, vs, ys));
        EXPECT(vs, x[i] * y[i] * y[i]);
        assert_ok(pith_vector_multiply(test_queue, ys, xs, ys));
        EXPECT(ys, x[i] * y[i]);
    }
}

static void powers(void **state)
{
    (void)state;
    FOR_SCALAR_TYPES(type) {
        const double exponent = is_complex(type) ? 1.5 : 3,
                     epsilon = is_single(type) ? FLT_EPSILON : DBL_EPSILON;
        const number *v = whole_numbers(type, N, 1);
        pith_view *vs = vector_of(type, N, v);
        assert_ok(pith_vector_power(test_queue, vs, exponent));
        const number *found = numbers_in(vs);
        for (int i = 0; i < N; ++i) {
            const long double complex power = v[i] == 0 ? 0 : cpowl(v[i], exponent);
            assert_true(cabsl(found[i] - power) <= 16 * epsilon * cabsl(power)); /* OpenCL's bound for pow */
        }
    }
    pith_view *edges = vector_of(PITH_CF64, 2, (number[]){0, number_of(DBL_MAX, DBL_MAX)});
    assert_ok(pith_vector_power(test_queue, edges, -0.5));
    const number *found = numbers_in(edges);
    assert_true(found[0] == INFINITY);
    assert_true(fabs(cabs(found[1]) * sqrt(DBL_MAX) * pow(2, 0.25) - 1) < 1e-14);
}

static void conversions_round_to_nearest(void **state)
{
    (void)state;
    const number wide[] = {number_of(0.1, -1e300), number_of(1e300, 1e-40), number_of(1e-300, 3)};
    const number narrow[] = {number_of(0.1F, -INFINITY), number_of(INFINITY, 1e-40F), number_of(0, 3)};
    for (int complexes = 0; complexes < 2; ++complexes) {
        const pith_type single = complexes ? PITH_CF32 : PITH_F32, twice = complexes ? PITH_CF64 : PITH_F64;
        pith_view *doubles = vector_of(twice, 3, wide), *floats = test_view(single, PITH_SHAPE(3), NULL);
        const number *rounded = numbers_in(vector_of(single, 3, narrow));
        assert_ok(pith_vector_convert(test_queue, floats, doubles));
        assert_numbers(floats, rounded);
        assert_ok(pith_vector_convert(test_queue, doubles, floats));
        assert_numbers(doubles, rounded);
    }
}

static void parts_of_one_vector_may_overlap(void **state)
{
    (void)state;
    FOR_SCALAR_TYPES(type) {
        const number *v = whole_numbers(type, N, 1), *x = whole_numbers(type, 40, 2);
        pith_view *vs = vector_of(type, N, v);
        assert_ok(pith_vector_copy_range(test_queue, vs, 7, vector_of(type, 40, x), 30, 10));
        assert_ok(pith_vector_copy_range(test_queue, vs, N, vs, 0, 0));
        EXPECT(vs, i >= 7 && i < 17 ? x[i + 23] : v[i]);
        vs = vector_of(type, N, v);
        assert_ok(pith_vector_copy_range(test_queue, vs, 1, vs, 0, N - 1));
        EXPECT(vs, v[i > 0 ? i - 1 : 0]);
        vs = vector_of(type, N, v);
        assert_ok(
            pith_vector_scale_add_scale_range(test_queue, vs, 3, PITH_REAL(2), PITH_REAL(-1), vs, 1, N - 5));
        EXPECT(vs, i >= 3 && i < N - 2 ? 2 * v[i] - v[i - 2] : v[i]);
    }
}

static void permuting_and_back(void **state)
{
    (void)state;
    static int32_t narrow[N];
    static int64_t wide[N];
    const double *random = test_random(N, 5);
    for (int i = 0; i < N; ++i) {
        const int other = (int)((random[i] + 1) / 2 * (i + 1));
        wide[i] = narrow[i] = narrow[other];
        wide[other] = narrow[other] = i;
    }
    pith_view *p32 = test_view(PITH_I32, PITH_SHAPE(N), narrow),
              *p64 = test_view(PITH_I64, PITH_SHAPE(N), wide);
    FOR_SCALAR_TYPES(type) {
        const number *x = whole_numbers(type, N, 2);
        pith_view *xs = vector_of(type, N, x), *vs = test_view(type, PITH_SHAPE(N), NULL);
        assert_ok(pith_vector_unpermute(test_queue, vs, xs, p32));
        EXPECT(vs, x[wide[i]]);
        assert_ok(pith_vector_permute(test_queue, vs, vs, p64));
        EXPECT(vs, x[i]);
        assert_ok(pith_vector_permute(test_queue, vs, xs, p32));
        assert_ok(pith_vector_unpermute(test_queue, vs, vs, p64));
        EXPECT(vs, x[i]);
    }
}

static void empty_vectors_work(void **state)
{
    (void)state;
    pith_view *v = test_view(PITH_F64, PITH_SHAPE(0), NULL);
    assert_ok(pith_vector_axpy(test_queue, v, PITH_REAL(2), v));
    assert_ok(pith_vector_multiply(test_queue, v, v, v));
    assert_ok(pith_vector_convert(test_queue, v, test_view(PITH_F32, PITH_SHAPE(0), NULL)));
    assert_ok(pith_vector_permute(test_queue, v, v, test_view(PITH_I32, PITH_SHAPE(0), NULL)));
}

#define assert_refused(call, text) assert_fails(PITH_ERROR_ARGUMENT, call, text)

static void misuse_changes_nothing(void **state)
{
    (void)state;
    const number values[] = {1, 2, 3};
    const pith_scalar two = PITH_REAL(2);
    pith_view *v = vector_of(PITH_F64, 3, values), *x = vector_of(PITH_F64, 3, values);
    assert_refused(pith_vector_scale(test_queue, v, PITH_COMPLEX(2, 1)), "imaginary part 1");
    assert_refused(pith_vector_fill(test_queue, v, PITH_COMPLEX(0, NAN)), "imaginary");
    assert_refused(pith_vector_axpy(test_queue, v, two, NULL), "pith_vector_axpy: x is NULL");
    assert_refused(pith_vector_axpy(test_queue, v, two, vector_of(PITH_F32, 3, values)), "x must hold f64,");
    assert_refused(pith_vector_scale_add2(test_queue, v, two, two, x, two, vector_of(PITH_F64, 2, values)),
                   "has 2");
    assert_refused(pith_vector_power(test_queue, test_view(PITH_I32, PITH_SHAPE(3), NULL), 2),
                   "f32, f64, cf32 or cf64");
    assert_refused(pith_vector_convert(test_queue, v, vector_of(PITH_CF32, 3, values)), "f32 or f64");
    assert_refused(pith_vector_copy_range(test_queue, v, 2, x, 0, 2), "2 elements from index 2");
    assert_refused(pith_vector_copy_range(test_queue, v, 0, x, -1, 2), "from index -1");
    assert_refused(pith_vector_copy_range(test_queue, v, 1, x, 1, PITH_INDEX_MAX), "not within");
    assert_refused(pith_vector_scale_add_scale_range(test_queue, v, 0, two, two, x, 0, -1), "-1 elements");
    assert_refused(
        pith_vector_permute(test_queue, v, x, test_view(PITH_I32, PITH_SHAPE(3), (int32_t[]){2, -1, 3})),
        "element 1 of");
    assert_refused(pith_vector_unpermute(test_queue, v, v,
                                         test_view(PITH_I64, PITH_SHAPE(3), (int64_t[]){1, 0, 0x100000002})),
                   "outside [0, 3)");
    assert_refused(
        pith_vector_permute(test_queue, v, v, test_view(PITH_I32, PITH_SHAPE(3), (int32_t[]){2, 2, 0})),
        "lacks 1");
    assert_refused(pith_vector_permute(test_queue, v, x, x), "p must hold i32 or i64");
    if (!pith_device_describe(test_device)->host_memory)
        assert_refused(pith_vector_axpy(test_queue, v, two, vector_on(pith_host(), PITH_F64, 3, values)),
                       "in host memory");
    assert_numbers(v, values);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(linear_updates),
        cmocka_unit_test(a_zero_factor_hides_nan),
        cmocka_unit_test(complex_infinities_survive_addition),
        cmocka_unit_test(products),
        cmocka_unit_test(powers),
        cmocka_unit_test(conversions_round_to_nearest),
        cmocka_unit_test(parts_of_one_vector_may_overlap),
        cmocka_unit_test(permuting_and_back),
        cmocka_unit_test(empty_vectors_work),
        cmocka_unit_test(misuse_changes_nothing),
    };
    return test_run_on_device(tests, COUNT(tests));
}
