/* Holds the CPU math functions against the long double ones of the C library, in scalar and vector form. */
#include <float.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#define PITH_FUNCTION static inline __attribute__((always_inline, unused))
#include <pith/kernel/host_math.h>
#include <pith/kernel/math_list.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

#ifndef SAMPLE_BATCHES
#define SAMPLE_BATCHES 12
#endif

enum { BATCH = 4096 };

typedef enum { FORM_SCALAR, FORM_AVX2, FORM_AVX512, FORM_COUNT } form;

/* Applies a function to count pairs of its own type. A unary function ignores y. */
typedef void loop_function(size_t count, const void *x, const void *y, void *result);

typedef struct {
    const char *name;
    bool is_float;
    bool is_inline;
    double bound_ulp;
    long double (*reference)(long double x, long double y);
    loop_function *loops[FORM_COUNT];
} function;

/* Name, arity, bound in ulp for double and for float, and whether each of the two is inline. The bound of
 * 4 is the one glibc gives for libmvec. */
/* clang-format off */
#define FUNCTIONS(X)                     \
    X(exp,   UNARY,  2,   2,   true,  true)  \
    X(exp2,  UNARY,  2,   2,   true,  true)  \
    X(expm1, UNARY,  2,   2,   true,  true)  \
    X(log,   UNARY,  2,   2,   true,  true)  \
    X(log2,  UNARY,  2,   2,   true,  true)  \
    X(log10, UNARY,  2,   2,   true,  true)  \
    X(log1p, UNARY,  2,   2,   true,  true)  \
    X(sinh,  UNARY,  3,   3,   true,  true)  \
    X(cosh,  UNARY,  2,   2,   true,  true)  \
    X(tanh,  UNARY,  3,   3,   true,  true)  \
    X(asin,  UNARY,  2,   2,   true,  true)  \
    X(acos,  UNARY,  2,   2,   true,  true)  \
    X(atan,  UNARY,  2,   2,   true,  true)  \
    X(atan2, BINARY, 2,   2,   true,  true)  \
    X(hypot, BINARY, 2,   2,   true,  true)  \
    X(round, UNARY,  0,   0,   true,  true)  \
    X(fmin,  BINARY, 0,   0,   true,  true)  \
    X(fmax,  BINARY, 0,   0,   true,  true)  \
    X(fdim,  BINARY, 0.5, 0.5, true,  true)  \
    X(pow,   BINARY, 4,   1,   false, true)  \
    X(sin,   UNARY,  4,   4,   false, false) \
    X(cos,   UNARY,  4,   4,   false, false) \
    X(tan,   UNARY,  4,   4,   false, false) \
    X(asinh, UNARY,  4,   4,   false, false) \
    X(acosh, UNARY,  4,   4,   false, false) \
    X(atanh, UNARY,  4,   4,   false, false) \
    X(cbrt,  UNARY,  4,   4,   false, false) \
    X(erf,   UNARY,  4,   4,   false, false) \
    X(erfc,  UNARY,  4,   4,   false, false)
/* clang-format on */

#define UNARY(f, x, y) ((void)(y), f(x))
#define BINARY(f, x, y) f(x, y)

#ifdef __x86_64__
#define TARGET_AVX2 __attribute__((target("avx2,fma")))
#define TARGET_AVX512 __attribute__((target("avx512f,avx512dq,avx512bw,avx512vl,avx2,fma")))
#else
#define TARGET_AVX2
#define TARGET_AVX512
#endif

/* Volatile arguments keep a loop scalar. */
#define DEFINE_LOOP(loop, target, qualifier, type, arity, f)                                                \
    target static void loop(size_t count, const void *restrict x, const void *restrict y,                   \
                            void *restrict result)                                                          \
    {                                                                                                       \
        for (size_t i = 0; i < count; i++)                                                                  \
            ((type *)result)[i] = arity(f, ((const qualifier type *)x)[i], ((const qualifier type *)y)[i]); \
    }

#define DEFINE_LOOPS(name, type, arity)                                  \
    DEFINE_LOOP(name##_scalar, , volatile, type, arity, pith_##name##_)  \
    DEFINE_LOOP(name##_avx2, TARGET_AVX2, , type, arity, pith_##name##_) \
    DEFINE_LOOP(name##_avx512, TARGET_AVX512, , type, arity, pith_##name##_)

#define DEFINE_FUNCTION(name, arity, ...)                             \
    DEFINE_LOOPS(name, double, arity)                                 \
    DEFINE_LOOPS(name##f, float, arity)                               \
    static long double name##_reference(long double x, long double y) \
    {                                                                 \
        return arity(name##l, x, y);                                  \
    }

FUNCTIONS(DEFINE_FUNCTION)

#define DESCRIBE(name, arity, bound, float_bound, is_inline, float_is_inline)                        \
    {#name, false, is_inline, bound, name##_reference, {name##_scalar, name##_avx2, name##_avx512}}, \
        {#name "f",        true,                                                                     \
         float_is_inline,  float_bound,                                                              \
         name##_reference, {name##f_scalar, name##f_avx2, name##f_avx512}},

static function functions[] = {FUNCTIONS(DESCRIBE)};

static bool form_runs_here(form which)
{
#ifdef __x86_64__
    if (which == FORM_AVX2)
        return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
    if (which == FORM_AVX512)
        return __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw") &&
               __builtin_cpu_supports("avx512vl");
#endif
    return which != FORM_AVX512;
}

static double narrow(const function *f, long double x)
{
    return f->is_float ? (double)(float)x : (double)x;
}

static void evaluate(const function *f, form which, const double *x, const double *y, double *result)
{
    if (!f->is_float) {
        f->loops[which](BATCH, x, y, result);
        return;
    }
    static float float_x[BATCH], float_y[BATCH], float_result[BATCH];
    for (size_t i = 0; i < BATCH; i++) {
        float_x[i] = (float)x[i];
        float_y[i] = (float)y[i];
    }
    f->loops[which](BATCH, float_x, float_y, float_result);
    for (size_t i = 0; i < BATCH; i++)
        result[i] = (double)float_result[i];
}

static bool same_value(double a, double b)
{
    return (isnan(a) && isnan(b)) || pith_to_bits_(a) == pith_to_bits_(b);
}

/* The error in units of the last place of the exact result. Infinite where the sign is wrong, or where the
 * result should be a NaN, an infinity or an exact zero and is not. */
static double error_ulp(const function *f, double got, long double exact)
{
    double rounded = narrow(f, exact);
    if (!isfinite(rounded) || !isfinite(got) || exact == 0)
        return same_value(got, rounded) ? 0 : HUGE_VAL;
    if (!signbit(got) != !signbit(rounded))
        return HUGE_VAL;
    int least_exponent = (f->is_float ? FLT_MIN_EXP : DBL_MIN_EXP) - 1;
    int exponent = ilogbl(exact) < least_exponent ? least_exponent : ilogbl(exact);
    int fraction_bits = (f->is_float ? FLT_MANT_DIG : DBL_MANT_DIG) - 1;
    return (double)ldexpl(fabsl((long double)got - exact), fraction_bits - exponent);
}

/* C lets the library's fmin and fmax return either zero; test_zeros_are_ordered covers that case. */
static bool reference_is_unspecified(const function *f, double x, double y)
{
    return (f->reference == fmin_reference || f->reference == fmax_reference) && x == 0 && y == 0;
}

/* Checks every form on a batch of arguments, and returns the worst error. */
static double check_batch(const function *f, const double *x, const double *y)
{
    static long double exact[BATCH];
    static double results[FORM_COUNT][BATCH];
    double worst = 0;
    for (size_t i = 0; i < BATCH; i++)
        exact[i] = f->reference((long double)x[i], (long double)y[i]);
    for (form which = FORM_SCALAR; which < FORM_COUNT; which++) {
        if (!form_runs_here(which))
            continue;
        evaluate(f, which, x, y, results[which]);
        for (size_t i = 0; i < BATCH; i++) {
            double got = results[which][i];
            if (which != FORM_SCALAR && same_value(got, results[FORM_SCALAR][i]))
                continue;
            if (which != FORM_SCALAR && f->is_inline)
                fail_msg("%s(%a, %a) is %a in form %d, but %a as a scalar", f->name, x[i], y[i], got,
                         (int)which, results[FORM_SCALAR][i]);
            double error = reference_is_unspecified(f, x[i], y[i]) ? 0 : error_ulp(f, got, exact[i]);
            if (error > f->bound_ulp)
                fail_msg("%s(%a, %a) is %a in form %d, not %La: %.2f ulp", f->name, x[i], y[i], got,
                         (int)which, exact[i], error);
            worst = fmax(worst, error);
        }
    }
    return worst;
}

/* clang-format off */
/* Zero, the ends of both formats, and where a function overflows, underflows or changes its method. */
static const double landmarks[] = {
    0, DBL_TRUE_MIN, DBL_MIN, DBL_MAX, (double)FLT_TRUE_MIN, (double)FLT_MIN, (double)FLT_MAX, HUGE_VAL, (double)NAN,
    0x1p-450, 0x1p-54, 0x1p-50, 0x1p-25, 0x1p23, 0x1p24, 0x1p50, 0x1p52, 0x1p53, 0x1p450,
    0.34657359027997264, 0.5, 0.70710678118654757, 1, 1.4142135623730951, 1.5, 2, 2.5, 3, 10, 20, 40,
    1.5707963267948966, 3.1415926535897931,
    87.336544750553102, 88.722839052068352, 89.415986232628299, 103.97207708399179, 126, 128, 150, 176, 254,
    708.39641853226408, 709.78271289338397, 710.47586007394386, 745.13321910194122, 1022, 1024, 1075, 1418, 2046,
};
/* clang-format on */

enum { SPECIAL_COUNT = COUNT_OF(landmarks) * 6 };

/* Each landmark and its two neighbours, with both signs. */
static double special_value(const function *f, size_t index)
{
    double value = narrow(f, (long double)landmarks[index / 6]);
    double toward = index % 3 == 1 ? 0 : HUGE_VAL;
    if (index % 3 != 0)
        value = f->is_float ? (double)nextafterf((float)value, (float)toward) : nextafter(value, toward);
    return index % 2 ? -value : value;
}

static bool is_binary(const function *f)
{
    return f->reference(3, 1) != f->reference(3, 4);
}

static double check_special_values(const function *f)
{
    static double x[BATCH], y[BATCH];
    size_t count = is_binary(f) ? SPECIAL_COUNT * SPECIAL_COUNT : SPECIAL_COUNT;
    double worst = 0;
    for (size_t first = 0; first < count; first += BATCH) {
        for (size_t i = 0; i < BATCH; i++) {
            x[i] = special_value(f, (first + i) % SPECIAL_COUNT);
            y[i] = special_value(f, (first + i) / SPECIAL_COUNT % SPECIAL_COUNT);
        }
        worst = fmax(worst, check_batch(f, x, y));
    }
    return worst;
}

/* Uniform in [-1, 1), from a linear congruential generator. */
static double random_unit(uint64_t *state)
{
    *state = *state * UINT64_C(6364136223846793005) + 1;
    return (double)(*state >> 10) * 0x1p-53 - 1;
}

typedef enum {
    ANY_EXPONENT,
    MODERATE_EXPONENT,
    NEAR_ONE,
    UNIT,
    SMALL,
    EXP_RANGE,
    DISTRIBUTION_COUNT
} distribution;

static double draw(const function *f, distribution kind, uint64_t *state)
{
    double u = random_unit(state), v = random_unit(state);
    double exponent_range = f->is_float ? 152 : 1077;
    switch (kind) {
    case ANY_EXPONENT:
        return ldexp(u, (int)(v * exponent_range));
    case MODERATE_EXPONENT:
        return ldexp(u / 3, (int)(v * 30));
    case NEAR_ONE:
        return copysign(1 + ldexp(u, -(int)fabs(v * (f->is_float ? 24 : 53))), v);
    case UNIT:
        return u * 1.01;
    case SMALL:
        return u * 4.1;
    default:
        return u * exponent_range;
    }
}

/* A batch goes through every pair of distributions for x and y. */
static double check_samples(const function *f)
{
    static double x[BATCH], y[BATCH];
    uint64_t state = 1;
    double worst = 0;
    for (int batch = 0; batch < SAMPLE_BATCHES; batch++) {
        for (size_t i = 0; i < BATCH; i++) {
            x[i] = narrow(f, (long double)draw(f, (distribution)(i % DISTRIBUTION_COUNT), &state));
            y[i] = narrow(
                f, (long double)draw(f, (distribution)(i / DISTRIBUTION_COUNT % DISTRIBUTION_COUNT), &state));
        }
        worst = fmax(worst, check_batch(f, x, y));
    }
    return worst;
}

static void test_accuracy(void **state)
{
    const function *f = *state;
    if (!f->is_float && LDBL_MANT_DIG <= DBL_MANT_DIG)
        skip();
    double worst = check_special_values(f);
    print_message("%s: at most %.2f ulp\n", f->name, fmax(worst, check_samples(f)));
}

static void test_zeros_are_ordered(void **state)
{
    (void)state;
    assert_true(signbit(pith_fmin_(0.0, -0.0)) && signbit(pith_fmin_(-0.0, 0.0)));
    assert_true(signbit(pith_fminf_(0.0F, -0.0F)) && signbit(pith_fminf_(-0.0F, 0.0F)));
    assert_false(signbit(pith_fmax_(0.0, -0.0)) || signbit(pith_fmax_(-0.0, 0.0)));
    assert_false(signbit(pith_fmaxf_(0.0F, -0.0F)) || signbit(pith_fmaxf_(-0.0F, 0.0F)));
    assert_true(signbit(pith_fmax_(-0.0, -0.0)) && !signbit(pith_fmin_(0.0, 0.0)));
}

static void test_powers_of_two_are_exact(void **state)
{
    (void)state;
    for (int k = -1074; k <= 1023; k++)
        assert_true(pith_exp2_(k) == ldexp(1, k) && pith_log2_(ldexp(1, k)) == k);
    for (int k = -149; k <= 127; k++)
        assert_true(pith_exp2f_((float)k) == ldexpf(1, k) && pith_log2f_(ldexpf(1, k)) == (float)k);
    assert_true(pith_exp_(0) == 1 && pith_expf_(0) == 1 && pith_cosh_(0) == 1 && pith_coshf_(0) == 1);
}

static void test_whole_powers_are_exact(void **state)
{
    (void)state;
    for (int64_t base = 2; base < 5000; base++)
        for (int64_t n = 1, power = base; power < 1 << FLT_MANT_DIG; n++, power *= base)
            assert_true(pith_powf_((float)base, (float)n) == (float)power);
}

/* Also holds each name to C's result type. */
#define AGREES_WITH_LIBM(name, ...)                                                        \
    _Static_assert(sizeof pith_##name##_(__VA_ARGS__) == sizeof name(__VA_ARGS__), #name); \
    assert_close((double)pith_##name##_(__VA_ARGS__), (double)name(__VA_ARGS__), #name);
#define UNARY_AGREES(name) AGREES_WITH_LIBM(name, 0.75) AGREES_WITH_LIBM(name##f, 1.75F)
#define BINARY_AGREES(name) AGREES_WITH_LIBM(name, 2.75, -1.5) AGREES_WITH_LIBM(name##f, 2.75F, -1.5F)

static void assert_close(double got, double expected, const char *name)
{
    if (!same_value(got, expected) && !(fabs(got - expected) <= 1e-6 * fabs(expected)))
        fail_msg("%s gives %a, not %a", name, got, expected);
}

static void test_every_listed_function_exists(void **state)
{
    (void)state;
    PITH_UNARY_MATH_(UNARY_AGREES)
    PITH_BINARY_MATH_(BINARY_AGREES)
    AGREES_WITH_LIBM(fma, 2.0, 3.0, 4.0)
    AGREES_WITH_LIBM(fmaf, 2.0F, 3.0F, 4.0F)
    AGREES_WITH_LIBM(ldexp, 3.0, 4)
    AGREES_WITH_LIBM(ldexpf, 3.0F, 4)
}

int main(void)
{
    const struct CMUnitTest properties[] = {
        cmocka_unit_test(test_every_listed_function_exists),
        cmocka_unit_test(test_zeros_are_ordered),
        cmocka_unit_test(test_powers_of_two_are_exact),
        cmocka_unit_test(test_whole_powers_are_exact),
    };
    struct CMUnitTest accuracy[COUNT_OF(functions)];
    for (size_t i = 0; i < COUNT_OF(functions); i++)
        accuracy[i] = (struct CMUnitTest){
            .name = functions[i].name, .test_func = test_accuracy, .initial_state = &functions[i]};
    int failures = cmocka_run_group_tests(properties, NULL, NULL);
    return failures + cmocka_run_group_tests(accuracy, NULL, NULL);
}
