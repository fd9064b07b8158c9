/* A scattered sum is the exact one, rounded once, whatever the order of its terms. */
#include "scatter_kernels.h"
#include "support.h"

#include <float.h>
#include <math.h>

__extension__ typedef __int128 exact;

enum { TERMS = 200000 };

static pith_view *deposited(pith_type type, pith_view *sums, int count, const int32_t *places,
                            const double *terms)
{
    assert_ok((type == PITH_F32 ? deposit_f32 : deposit_f64)(
        test_queue, pith_range(0, count), test_view(PITH_I32, PITH_SHAPE(count), places),
        test_view(PITH_F64, PITH_SHAPE(count), terms), sums));
    return sums;
}

/* The terms of a sum span 104 bits, above a unit that differs from sum to sum over all the type's range. */
static void assert_exact(pith_type type, int count, bool has_signs)
{
    const bool is_float = type == PITH_F32;
    const int digits = is_float ? FLT_MANT_DIG : DBL_MANT_DIG, lowest = is_float ? -149 : -1074;
    const int units = (is_float ? FLT_MAX_EXP : DBL_MAX_EXP) - lowest - 103;
    int32_t *places = test_zeros(TERMS, sizeof *places);
    exact *totals = test_zeros(count, sizeof *totals);
    double *terms = test_random(TERMS, 1);
    const double *draws = test_random(2L * TERMS, 2);
    for (int k = 0; k < TERMS; ++k) {
        places[k] = (int32_t)(fabs(draws[k]) * 0.999 * count);
        const int shift = places[k] % 5 == 1 ? 0 : (int)(fabs(draws[TERMS + k]) * (104 - digits));
        const int64_t whole =
            (int64_t)ldexp(has_signs ? terms[k] : fabs(terms[k]), digits - places[k] % 3 * 9);
        totals[places[k]] += whole * ((exact)1 << shift);
        terms[k] = ldexp((double)whole, lowest + (int)(places[k] * 37L % units) + shift);
    }
    const void *sums =
        test_read(deposited(type, test_view(type, PITH_SHAPE(count), NULL), TERMS, places, terms));
    for (int k = 0; k < count; ++k) {
        const int unit = lowest + (int)(k * 37L % units);
        assert_same(is_float ? ((const float *)sums)[k] : ((const double *)sums)[k],
                    is_float ? ldexpf((float)totals[k], unit) : ldexp((double)totals[k], unit));
    }
}

static void sums_are_exact_and_rounded_once(void **state)
{
    (void)state;
    const int counts[] = {1, 53, 4000, 150000};
    for (size_t k = 0; k < 4 * COUNT(counts); ++k)
        assert_exact(k % 2 ? PITH_F32 : PITH_F64, counts[k / 4], k / 2 % 2);
}

/* Ever larger terms keep displacing the bins, while the later of each pair cancels most of the earlier. */
static void terms_of_any_size_give_the_same_bits_in_any_order(void **state)
{
    (void)state;
    enum { SUMS = 7 };
    int32_t *places[2] = {test_zeros(TERMS, sizeof(int32_t)), test_zeros(TERMS, sizeof(int32_t))};
    double *terms[2] = {test_random(TERMS, 3), test_zeros(TERMS, sizeof(double))};
    for (int k = 0; k < TERMS; ++k) {
        const int pair = k / 2, other = (int)(k * 7919L % TERMS);
        terms[0][k] = k % 2 && pair < TERMS / 2 - 6000 - pair % SUMS * 200 ? terms[0][k - 1]
                      : k % 2                                              ? -terms[0][k - 1]
                              : ldexp(fabs(terms[0][k]), k / 100 - 1000);
        places[1][other] = places[0][k] = pair % SUMS;
        terms[1][other] = terms[0][k];
    }
    const double *sums[2];
    for (int order = 0; order < 2; ++order)
        sums[order] = test_read(deposited(PITH_F64, test_view(PITH_F64, PITH_SHAPE(SUMS), NULL), TERMS,
                                          places[order], terms[order]));
    /* The largest terms end in bin 39, so every term is cut towards zero below bin 37. */
    exact totals[SUMS] = {0};
    for (int k = 0; k < TERMS - 2 * 6000; ++k)
        totals[places[0][k]] += (exact)ldexp(terms[0][k], 1074 - 37 * 52);
    for (int k = 0; k < SUMS; ++k) {
        assert_true(totals[k] > 0);
        assert_same(sums[0][k], ldexp((double)totals[k], 37 * 52 - 1074));
        assert_same(sums[1][k], sums[0][k]);
    }
}

/* A GPU adds such runs up within a warp. In the first sum the largest terms cancel there, and still count. */
static void runs_of_terms_for_one_sum_are_exact_too(void **state)
{
    (void)state;
    enum { RUN = 22, SUMS = 100 };
    int32_t *places = test_zeros((pith_index)RUN * SUMS, sizeof *places);
    double *terms = test_zeros((pith_index)RUN * SUMS, sizeof *terms);
    for (int k = 0; k < RUN * SUMS; ++k) {
        places[k] = k / RUN;
        terms[k] = k < RUN ? (k < 2   ? 1
                              : k % 2 ? 1e300
                                      : -1e300)
                           : (places[k] % 2 ? -1 : 1) * (0x1p18 - 0x1p-34);
    }
    const double *sums = test_read(
        deposited(PITH_F64, test_view(PITH_F64, PITH_SHAPE(SUMS), NULL), RUN * SUMS, places, terms));
    for (int k = 0; k < SUMS; ++k)
        assert_same(sums[k], k ? RUN * terms[(pith_index)k * RUN] : 0);
}

static void special_values_and_ties_are_those_of_an_exact_sum(void **state)
{
    (void)state;
    const double cases[][5] = {/* the old value, three terms, and the sum */
                               {1, 0x1p-53, 0, 0, 1},
                               {1, 0x1p-53, 0x1p-100, 0, 1 + 0x1p-52},
                               {1, 0x1p-53, 0x1p-52, 0, 1 + 0x1p-51},
                               {-1, 0x1p-54, 0x1p-100, 0, -1 + 0x1p-53},
                               {1e30, 1, -1e30, 0, 1},
                               {DBL_MAX, DBL_MAX, -DBL_MAX, 0, DBL_MAX},
                               {DBL_MAX, 0x1p970, 0, 0, INFINITY},
                               {1, -INFINITY, DBL_MAX, -INFINITY, -INFINITY},
                               {INFINITY, 1, 2, 3, INFINITY},
                               {-INFINITY, INFINITY, 0, 0, NAN},
                               {1, 2, NAN, INFINITY, NAN},
                               {-2, 1, 1, 0, 0},
                               {-0.0, 0, -0.0, 0, -0.0}};
    double old[COUNT(cases)], terms[3 * COUNT(cases)];
    int32_t places[COUNT(terms)];
    for (size_t k = 0; k < COUNT(terms); ++k) {
        places[k] = (int32_t)(k / 3);
        old[k / 3] = cases[k / 3][0];
        terms[k] = cases[k / 3][1 + k % 3];
    }
    const double *sums = test_read(
        deposited(PITH_F64, test_view(PITH_F64, PITH_SHAPE(COUNT(old)), old), COUNT(terms), places, terms));
    for (size_t k = 0; k < COUNT(cases); ++k)
        assert_int_equal(pith_f64_bits(sums[k]), pith_f64_bits(cases[k][4]));
}

static void structs_helpers_teams_and_strides_work(void **state)
{
    (void)state;
    pith_view *loads = test_view(PITH_TYPE(load), PITH_SHAPE(4), NULL),
              *table = test_view(PITH_F32, PITH_SHAPE(4, 3), NULL);
    assert_ok(pith_fill(test_queue, table, PITH_F32, &(float){7}));
    const structure_views all = {loads, test_slice(table, PITH_SLICES(pith_all(), pith_span(1, 3))), NULL};
    int bars;
    for (int turn = 0; turn < 2; ++turn)
        assert_ok(load_bars(test_queue, pith_league(20, PITH_AUTO), all, &bars));
    assert_int_equal(bars, 2000);
    const load *got = test_read(loads);
    const float *visits = test_read(table);
    for (pith_index k = 0; k < 4; ++k) {
        assert_same(got[k].along[0], k ? 1000 : -3000);
        assert_same(got[k].along[1], 2 * got[k].along[0]);
        assert_same(got[k].twist, k < 2 ? 2000 : 0);
        assert_true(visits[3 * k] == 7 && visits[3 * k + 1] == 257 && visits[3 * k + 2] == 257);
    }
}

static void a_term_outside_the_view_fails_on_a_cpu_and_leaves_no_trace(void **state)
{
    (void)state;
    if (!pith_device_describe(test_device)->host_memory && !test_backend_is("check"))
        skip();
    pith_view *sums = test_view(PITH_F64, PITH_SHAPE(2), NULL),
              *terms = test_view(PITH_F64, PITH_SHAPE(2), (double[]){1, 2});
    assert_fails(PITH_ERROR_KERNEL,
                 deposit_f64(test_queue, pith_range(0, 2),
                             test_view(PITH_I32, PITH_SHAPE(2), (int32_t[]){0, 2}), terms, sums),
                 "deposit_f64");
    const double *later = test_read(deposited(PITH_F64, sums, 1, (int32_t[]){0}, (double[]){5}));
    assert_true(later[0] == 5 && later[1] == 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sums_are_exact_and_rounded_once),
        cmocka_unit_test(terms_of_any_size_give_the_same_bits_in_any_order),
        cmocka_unit_test(runs_of_terms_for_one_sum_are_exact_too),
        cmocka_unit_test(special_values_and_ties_are_those_of_an_exact_sum),
        cmocka_unit_test(structs_helpers_teams_and_strides_work),
        cmocka_unit_test(a_term_outside_the_view_fails_on_a_cpu_and_leaves_no_trace),
    };
    return test_run_on_device(tests, COUNT(tests));
}
