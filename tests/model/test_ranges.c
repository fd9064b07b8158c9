/* Ranges visit each index once, whatever their extents, offsets, tiles and schedule. */
#include "range_kernels.h"
#include "support.h"

#include <string.h>

static void assert_visited_once(pith_view *visits)
{
    const int32_t *counts = test_read(visits);
    for (pith_index k = 0; k < pith_view_describe(visits)->count; ++k)
        if (counts[k] != 1)
            fail_msg("element %ld was visited %d times", k, counts[k]);
}

static void any_length_and_offset(void **state)
{
    (void)state;
    const pith_index lengths[] = {1, 63, 257, 4099, 100003, (1 << 22) + 1029};
    const pith_index begins[] = {0, -7, 5000000000, INT64_MIN, -1000, 12};
    for (size_t k = 0; k < COUNT(lengths); ++k) {
        pith_view *visits = test_view(PITH_I32, PITH_SHAPE(lengths[k]), NULL);
        assert_ok(visit(test_queue, pith_range(begins[k], begins[k] + lengths[k]), begins[k], visits));
        assert_visited_once(visits);
    }
    pith_view *visits = test_view(PITH_I32, PITH_SHAPE(1000), NULL);
    assert_ok(visit(test_queue, pith_range(INT64_MAX - 1000, INT64_MAX), INT64_MAX - 1000, visits));
    assert_visited_once(visits);
}

static void any_schedule(void **state)
{
    (void)state;
    const pith_policy range = pith_range(-3, 50000);
    const pith_policy schedules[] = {pith_static(range, 1),         pith_static(range, 1000),
                                     pith_static(range, INT64_MAX), pith_dynamic(range, PITH_AUTO),
                                     pith_dynamic(range, 7),        pith_dynamic(range, INT64_MAX)};
    for (size_t k = 0; k < COUNT(schedules); ++k) {
        pith_view *visits = test_view(PITH_I32, PITH_SHAPE(50003), NULL);
        assert_ok(visit(test_queue, schedules[k], -3, visits));
        assert_visited_once(visits);
    }
}

static void two_dimensions(void **state)
{
    (void)state;
    /* The last has more rows of tiles than a CUDA grid may. */
    const pith_index cases[][4] = {{1, 1, 0, 0},      {37, 211, 0, 0},  {3001, 3, 0, 0},
                                   {520, 8200, 0, 0}, {37, 211, 5, 24}, {37, 211, PITH_AUTO, 1000},
                                   {70001, 2, 1, 2}};
    for (size_t k = 0; k < COUNT(cases); ++k) {
        const pith_index *c = cases[k];
        pith_view *visits = test_view(PITH_I32, PITH_SHAPE(c[0], c[1]), NULL);
        assert_ok(visit_2d(test_queue, pith_tiled_2d(pith_range_2d(-5, c[0] - 5, 9, c[1] + 9), c[2], c[3]),
                           -5, 9, visits));
        assert_visited_once(visits);
    }
}

static void three_dimensions(void **state)
{
    (void)state;
    const pith_index cases[][6] = {
        {7, 13, 29, 0, 0, 0}, {300, 2, 3, 0, 0, 0}, {19, 23, 41, 4, 7, 20}, {66000, 1, 2, 1, 1, 1}};
    for (size_t k = 0; k < COUNT(cases); ++k) {
        const pith_index *c = cases[k];
        pith_view *visits = test_view(PITH_I32, PITH_SHAPE(c[0], c[1], c[2]), NULL);
        const pith_policy range = pith_range_3d(-2, c[0] - 2, -2, c[1] - 2, -2, c[2] - 2);
        assert_ok(
            visit_3d(test_queue, pith_dynamic(pith_tiled_3d(range, c[3], c[4], c[5]), 100), -2, visits));
        assert_visited_once(visits);
    }
}

static void beyond_32_bits(void **state)
{
    (void)state;
    pith_view *visits = test_view(PITH_I32, PITH_SHAPE(10), NULL);
    assert_ok(visit_landmarks(test_queue, pith_range(-1, ((pith_index)1 << 32) + 5), visits));
    assert_visited_once(visits);
}

static void empty_ranges_run_nothing(void **state)
{
    (void)state;
    pith_view *line = test_view(PITH_I32, PITH_SHAPE(1), (int32_t[]){1});
    pith_view *plane = test_view(PITH_I32, PITH_SHAPE(1, 1), (int32_t[]){1});
    assert_ok(visit(test_queue, pith_range(4, 4), 4, line));
    assert_ok(visit_2d(test_queue, pith_range_2d(0, 0, INT64_MIN, INT64_MAX), 0, 0, plane));
    assert_ok(visit_2d(test_queue, pith_range_2d(0, 9, 0, 0), 0, 0, plane));
    assert_visited_once(line);
    assert_visited_once(plane);
}

static void bad_policies_are_refused(void **state)
{
    (void)state;
    const pith_policy line = pith_range(0, 1), plane = pith_range_2d(0, 1, 0, 1);
    pith_view *visits = test_view(PITH_I32, PITH_SHAPE(1, 1), NULL);
    assert_ok(nothing(test_queue, line));
    assert_fails(PITH_ERROR_ARGUMENT, nothing(test_queue, pith_range(3, 2)),
                 "nothing: dimension 0 of the range ends at 2");
    assert_fails(PITH_ERROR_ARGUMENT, visit_2d(test_queue, pith_range_2d(0, 0, 1, 0), 0, 0, visits),
                 "dimension 1");
    assert_fails(PITH_ERROR_ARGUMENT, nothing(test_queue, pith_range(INT64_MIN, INT64_MAX)), "2^59");
    assert_fails(PITH_ERROR_ARGUMENT,
                 visit_2d(test_queue, pith_range_2d(0, 1L << 32, 0, 1L << 32), 0, 0, visits), "2^59");
    assert_fails(PITH_ERROR_ARGUMENT, nothing(test_queue, plane), "from pith_range, not from pith_range_2d");
    assert_fails(PITH_ERROR_ARGUMENT, nothing(test_queue, pith_league(1, 1)), "not from pith_league");
    assert_fails(PITH_ERROR_ARGUMENT, nothing(test_queue, (pith_policy){0}), "not from nothing");
    assert_fails(PITH_ERROR_ARGUMENT, nothing(test_queue, pith_tiled_2d(line, 1, 1)), "their own rank");
    assert_fails(PITH_ERROR_ARGUMENT, nothing(test_queue, pith_vectorized(line, 1)), "only to a league");
    assert_fails(PITH_ERROR_ARGUMENT, nothing(test_queue, pith_resident(line, 1)), "pith_resident applies");
    assert_fails(PITH_ERROR_ARGUMENT, nothing(test_queue, pith_dynamic(line, -1)), "grain -1");
    assert_fails(PITH_ERROR_ARGUMENT, visit_2d(test_queue, pith_tiled_2d(plane, -4, 1), 0, 0, visits),
                 "extent -4");
}

/* The device under test, then on a CPU each instruction set that this one has; NULL for one that it lacks. */
static pith_device *open_variant(size_t k, int threads)
{
    static const char *const sets[] = {NULL, "baseline", "avx2", "avx512"};
    pith_device *device = NULL;
    if (k == 0 || pith_device_describe(test_device)->host_memory) {
        const pith_status status =
            pith_device_open_with(NULL, &(pith_device_options){.threads = threads, .isa = sets[k]}, &device);
        assert_true(status == PITH_OK || (k > 1 && status == PITH_ERROR_UNAVAILABLE));
    }
    return device;
}

static pith_view *upload(pith_device *device, pith_type type, pith_index count, const void *values)
{
    pith_view *view;
    assert_ok(pith_view_create(device, "uploaded", type, PITH_SHAPE(count), &view));
    if (values)
        assert_ok(pith_view_write(view, type, count, values));
    return test_keep(view);
}

static void private_arrays_on_every_instruction_set(void **state)
{
    (void)state;
    enum { N = 70000 };
    int32_t *slots = test_zeros(N, sizeof *slots);
    for (int i = 0; i < N; ++i)
        slots[i] = i * 7 / 3 % 4;
    for (size_t set = 0; set < 4; ++set) {
        pith_device *device = open_variant(set, 0);
        if (!device)
            continue;
        pith_view *y = upload(device, PITH_F32, N, NULL);
        assert_ok(private_array(pith_device_queue(device), pith_range(0, N),
                                upload(device, PITH_I32, N, slots), y));
        const float *got = test_read(y);
        for (int i = 0; i < N; ++i)
            assert_same(got[i], 49 + (i - slots[i] - 1) * (1 << slots[i]));
        pith_device_close(device);
    }
}

static void math_is_right_and_the_same_for_any_threads(void **state)
{
    (void)state;
    enum { N = 20011 };
    const double *x = test_random(N, 1);
    for (size_t set = 0; set < 4; ++set) {
        const double *first_y = NULL;
        const float *first_z = NULL;
        for (int threads = 1; threads <= 7; threads += 3) {
            pith_device *device = open_variant(set, threads);
            if (!device)
                continue;
            pith_view *y = upload(device, PITH_F64, N, NULL), *z = upload(device, PITH_F32, N, NULL);
            const pith_policy range = threads == 7 ? pith_dynamic(pith_range(0, N), 3) : pith_range(0, N);
            assert_ok(wave(pith_device_queue(device), range, upload(device, PITH_F64, N, x), y, z));
            first_y = first_y ? first_y : test_read(y);
            first_z = first_z ? first_z : test_read(z);
            assert_memory_equal(test_read(y), first_y, N * sizeof(double));
            assert_memory_equal(test_read(z), first_z, N * sizeof(float));
            pith_device_close(device);
        }
        for (int i = 0; first_y && i < N; ++i) {
            assert_true(fabs(first_y[i] - (sin(x[i]) + exp(x[i]))) < 4e-15);
            assert_true(fabs(first_z[i] - cos(x[i]) * sin(x[i])) < 1e-6);
        }
    }
}

static void assert_within_ulp(long double actual, long double exact, double ulps, int mantissa_bits)
{
    const long double bound = exact == 0 ? 0 : ldexpl(ulps, ilogbl(exact) - mantissa_bits);
    if (!(fabsl(actual - exact) <= bound))
        fail_msg("%La is not within %g ulp of %La", actual, ulps, exact);
}

static void reciprocal_roots_are_within_two_ulp(void **state)
{
    (void)state;
    enum { SPECIAL = 3, N = 1000 };
    double x[N] = {0, INFINITY, -1};
    for (int i = SPECIAL; i < N; ++i)
        x[i] = ldexpf(1 + (float)i / N, i % 240 - 120);
    pith_view *doubles = test_view(PITH_F64, PITH_SHAPE(N), NULL);
    pith_view *floats = test_view(PITH_F32, PITH_SHAPE(N), NULL);
    assert_ok(reciprocal_roots(test_queue, pith_range(0, N), test_view(PITH_F64, PITH_SHAPE(N), x), doubles,
                               floats));
    const double *y = test_read(doubles);
    const float *z = test_read(floats);
    assert_true(y[0] == INFINITY && y[1] == 0 && isnan(y[2]));
    assert_true(z[0] == INFINITY && z[1] == 0 && isnan(z[2]));
    for (int i = SPECIAL; i < N; ++i) {
        const long double exact = 1 / sqrtl(x[i]);
        assert_within_ulp(y[i], exact, 2, 52);
        assert_within_ulp(z[i], exact, 2, 23);
    }
}

/* Reduces first, so that it is accurate near every zero. */
static long double exact_sinpi(long double x)
{
    const long double whole = rintl(x);
    return (fmodl(whole, 2) != 0 ? -1 : 1) * sinl(acosl(-1) * (x - whole));
}

static void half_turns_are_within_three_ulp_and_the_same_everywhere(void **state)
{
    (void)state;
    enum { N = 4000, HALVES = 40 };
    double x[N] = {INFINITY};
    for (int i = 1; i < N; ++i)
        x[i] = i < HALVES ? 0.5 * i - 10 : ldexp(i % 2 ? sqrt(i) : -sqrt(i), i % 3 ? -4 : i % 71 - 20);
    pith_view *doubles = test_view(PITH_F64, PITH_SHAPE(N, 2), NULL);
    pith_view *floats = test_view(PITH_F32, PITH_SHAPE(N, 2), NULL);
    assert_ok(
        half_turns(test_queue, pith_range(0, N), test_view(PITH_F64, PITH_SHAPE(N), x), doubles, floats));
    const double *y = test_read(doubles);
    const float *z = test_read(floats);
    assert_true(isnan(y[0]) && isnan(y[1]) && isnan(z[0]) && isnan(z[1]));
    for (int k = 2; k < 2 * N; ++k) {
        const double angle = x[k / 2];
        const long double shift = k % 2 ? 0.5 : 0;
        const double ulps = k < 2 * HALVES ? 0 : 3;
        assert_within_ulp(y[k], exact_sinpi(fmodl(angle, 2) + shift), ulps, 52);
        assert_within_ulp(z[k], exact_sinpi(fmodl((float)angle, 2) + shift), ulps, 23);
        assert_true(y[k] == (k % 2 ? pith_cospi(angle) : pith_sinpi(angle)));
        assert_true(z[k] == (k % 2 ? pith_cospif((float)angle) : pith_sinpif((float)angle)));
    }
}

static void approximations_keep_their_bounds(void **state)
{
    (void)state;
    enum { N = 4000 };
    float x[N];
    for (int i = 0; i < N; ++i)
        x[i] = (i % 2 ? 80.0F : -80.0F) * powf((float)(i + 1) / N, 3);
    pith_view *results = test_view(PITH_F32, PITH_SHAPE(N, FAST_FUNCTIONS), NULL);
    assert_ok(approximations(test_queue, pith_range(0, N), test_view(PITH_F32, PITH_SHAPE(N), x), results));
    const float *y = test_read(results);
    for (int i = 0; i < N; ++i, y += FAST_FUNCTIONS) {
        const double at = x[i];
        assert_within_ulp(y[FAST_QUOTIENT], 7 / at, 3, 23);
        assert_within_ulp(y[FAST_ROOT], sqrt(fabs(at)), 3, 23);
        assert_within_ulp(y[FAST_EXPONENTIAL], exp(at), 3 + 1.5 * fabs(at), 23);
        assert_true(fabs(y[FAST_SINE] - sin(at)) <= 0x1p-20 + 0x1p-22 * fabs(at));
        assert_true(fabs(y[FAST_COSINE] - cos(at)) <= 0x1p-20 + 0x1p-22 * fabs(at));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_length_and_offset),
        cmocka_unit_test(any_schedule),
        cmocka_unit_test(two_dimensions),
        cmocka_unit_test(three_dimensions),
        cmocka_unit_test(beyond_32_bits),
        cmocka_unit_test(empty_ranges_run_nothing),
        cmocka_unit_test(bad_policies_are_refused),
        cmocka_unit_test(private_arrays_on_every_instruction_set),
        cmocka_unit_test(math_is_right_and_the_same_for_any_threads),
        cmocka_unit_test(reciprocal_roots_are_within_two_ulp),
        cmocka_unit_test(half_turns_are_within_three_ulp_and_the_same_everywhere),
        cmocka_unit_test(approximations_keep_their_bounds),
    };
    return test_run_on_device(tests, COUNT(tests));
}
