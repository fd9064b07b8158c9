/* Published and worked answers for the numerical workloads. Each run must also pass its check. */
#include "fixture.h"
#include "harness/verify.h"

/* Compares the start of an output within an absolute error. */
static void assert_begins(const problem *p, const char *name, double error, const double *expected,
                          pith_index count)
{
    for (pith_index i = 0; i < count; i++)
        if (!(fabs(output_at(p, name, i) - expected[i]) <= error))
            fail_msg("%s is %.17g, expected %.17g", element_phrase(output(p, name), i).text,
                     output_at(p, name, i), expected[i]);
}

static void expect_line(const char *ellipsoid, double metres, const double *pair, pith_index count)
{
    problem p = small_problem("geodesic", ellipsoid);
    give(&p, "points", 4, pair, count);
    solve(&p);
    assert_begins(&p, "distance", metres == 0 ? 0 : 50, NUMBERS(metres));
    problem_release(&p);
}

/* Vincenty's lines (a) to (c) of 1975, Flinders Peak to Buninyong, and three special cases. */
static void test_geodesic(void **state)
{
    (void)state;
    const char *bessel = "semi_major=6377397.155 inv_flattening=299.1528128";
    const char *international = "semi_major=6378388 inv_flattening=297";
    expect_line(bessel, 14110526.170, NUMBERS(55.75, 0, -33.433333333, 108.216666667));
    expect_line(international, 4085966.703, NUMBERS(37.331931575, 0, 26.128566517, 41.476529803));
    expect_line(international, 8084823.839, NUMBERS(35.269791283, 0, 67.370771217, 137.791198431));
    expect_line("", 54972.271, NUMBERS(-37.951033417, 144.424867889, -37.652821139, 143.926495528));
    expect_line("", 10018754.171, NUMBERS(0, 0, 0, 90));
    expect_line("", 5017021.351, NUMBERS(90, 0, 45, 0));
    expect_line("", 0, NUMBERS(10, 20, 10, 20));
}

/* The last point is just below a whole number: in f32 it would round into the next cell. */
static void expect_visibilities(const char *variant, double below_one)
{
    double gcf[16][2];
    for (int k = 0; k < 16; k++) {
        gcf[k][0] = 1 + (k & 3);
        gcf[k][1] = k >> 2;
    }
    problem p = small_problem("degrid", variant);
    give_shaped(&p, "img", PITH_SHAPE(2, 2, 2), NUMBERS(1, 0, 2, 0, 3, 0, 4, 1));
    give_shaped(&p, "gcf", PITH_SHAPE(2, 2, 2, 2, 2), (const double *)gcf, 32);
    give(&p, "points", 2, NUMBERS(1, 1, 1.5, 1.25, 0.25, 0.75, 1, 0.5, below_one, below_one));
    solve(&p);
    assert_output(&p, "vis", 0, NUMBERS(30, 4, 29, 14, 4, 2, 11, 6, 4, 3));
    problem_release(&p);
}

static void test_degrid(void **state)
{
    (void)state;
    expect_visibilities("variant=f64", 1 - 0x1p-53);
    expect_visibilities("variant=f32", 1 - 0x1p-24);
}

/* The fourth particle is so far away that the polynomial overflows. */
static void expect_kicks(const char *cutoff, const double vx[3], const double vy[3])
{
    problem p = small_problem("haccmk", cutoff);
    give(&p, "x", 0, NUMBERS(0, 0.5, 0, 1e25));
    give(&p, "y", 0, NUMBERS(0, 0, 2, 0));
    give(&p, "z", 0, NUMBERS(0, 0, 0, 0));
    give(&p, "mass", 0, NUMBERS(1, 2, 3, 4));
    give(&p, "vx", 0, NUMBERS(1, 0, 0));
    give(&p, "vy", 0, NUMBERS(0, 0, 0));
    give(&p, "vz", 0, NUMBERS(0, 0, 0));
    solve(&p);
    assert_begins(&p, "vx", 2e-6, vx, 3);
    assert_begins(&p, "vy", 2e-6, vy, 3);
    assert_output(&p, "vz", 0, NUMBERS(0, 0, 0));
    problem_release(&p);
}

static void test_haccmk(void **state)
{
    (void)state;
    const double rest[3] = {0};
    expect_kicks("cutoff2=0.25", (double[]){1, 0, 0}, rest);
    expect_kicks("cutoff2=0.5", (double[]){2.494566, -0.747283, 0}, rest);
    expect_kicks("cutoff2=9.5", (double[]){2.494566, -0.754736, 0.004969},
                 (double[]){0.037184, 0.029814, -0.032271});
}

static void test_cobahh(void **state)
{
    (void)state;
    problem p = small_problem("cobahh", "");
    give(&p, "v", 0, NUMBERS(-0.065, -0.050));
    give(&p, "m", 0, NUMBERS(0.05, 0.2));
    give(&p, "h", 0, NUMBERS(0.6, 0.5));
    give(&p, "n", 0, NUMBERS(0.3, 0.4));
    give(&p, "ge", 0, NUMBERS(4e-8, 0));
    give(&p, "gi", 0, NUMBERS(2e-7, 0));
    give(&p, "last_spike", 0, NUMBERS(0.007, 0.0071));
    solve(&p);
    assert_output(&p, "v", 1e-5, NUMBERS(-0.0656465, -0.0491734));
    assert_output(&p, "m", 1e-5, NUMBERS(0.0220093, 0.167195));
    assert_output(&p, "h", 1e-5, NUMBERS(0.614392, 0.507031));
    assert_output(&p, "n", 1e-5, NUMBERS(0.281709, 0.389566));
    assert_output(&p, "ge", 1e-5, NUMBERS(3.27492e-8, 0));
    assert_output(&p, "gi", 1e-5, NUMBERS(1.98010e-7, 0));
    assert_output(&p, "not_refractory", 0, NUMBERS(1, 0));
    problem_release(&p);
}

static void expect_overlaps(const char *variant, double relative)
{
    problem p = small_problem("expdist", variant);
    give(&p, "a", 2, NUMBERS(0, 1, 0, 2));
    give(&p, "b", 3, NUMBERS(0, 1, 3, 0, 0, 2));
    give(&p, "scale_a", 0, NUMBERS(1, 2));
    give(&p, "scale_b", 0, NUMBERS(1, 3, 2));
    solve(&p);
    assert_output(&p, "cost", relative, NUMBERS(2.798008519935));
    problem_release(&p);

    /* Equal terms, on which a running sum drifts most. Only a GPU has the time for the published size. */
    const pith_index n = pith_device_describe(test_device)->is_gpu ? 16384 : 700;
    double *ones = test_zeros(2 * n, sizeof *ones);
    for (pith_index i = 0; i < 2 * n; i++)
        ones[i] = 1;
    p = small_problem("expdist", variant);
    give(&p, "a", n, ones, 2 * n);
    give(&p, "b", n, test_zeros(2 * n, sizeof(double)), 2 * n);
    give(&p, "scale_a", 0, ones, n);
    give(&p, "scale_b", 0, ones, n);
    solve(&p);
    assert_output(&p, "cost", relative, NUMBERS((double)(n * n) / M_E));
    problem_release(&p);
}

static void test_expdist(void **state)
{
    (void)state;
    expect_overlaps("variant=f32", 5e-6);
    expect_overlaps("variant=f64", 1e-12);
}

/* With both random numbers 0 nothing moves, so the result is the fitness of the start. */
static void test_pso_fitness(void **state)
{
    (void)state;
    double points[4][30];
    for (int j = 0; j < 30; j++) {
        points[0][j] = 0;
        points[1][j] = points[3][j] = 1;
        points[2][j] = 5;
    }
    problem p = small_problem("pso", "");
    give(&p, "position", 30, (const double *)points, 120);
    give(&p, "r_personal", 0, NUMBERS(0));
    give(&p, "r_global", 0, NUMBERS(0));
    solve(&p);
    assert_begins(&p, "best_fitness", 1e-5, NUMBERS(11.438829, 8.6e-9, 30.000010));
    assert_output(&p, "trace", 0, NUMBERS(0, 2, 0, 0)); /* of two equal leaders, the first */
    problem_release(&p);
}

static problem two_particles(const char *variant)
{
    problem p = small_problem("pso", variant);
    give(&p, "position", 2, NUMBERS(5, 5, -3, 1));
    give(&p, "global_best", 0, NUMBERS(1, 1));
    give(&p, "r_personal", 0, NUMBERS(0.5, 0.5));
    give(&p, "r_global", 0, NUMBERS(0.5, 0.5));
    solve(&p);
    return p;
}

static void test_pso(void **state)
{
    (void)state;
    problem p = two_particles("variant=best");
    assert_output(&p, "position", 0, NUMBERS(-1, -0.25, 1.5, 1));
    assert_output(&p, "personal_best", 0, NUMBERS(2, 2, 1.5, 1));
    assert_output(&p, "global_best", 0, NUMBERS(1.5, 1));
    assert_output(&p, "best_fitness", 1e-5, NUMBERS(0.937312, 0.161998));
    assert_output(&p, "trace", 0, NUMBERS(1, 3, 0, 3));
    problem_release(&p);

    p = two_particles("variant=sum");
    assert_output(&p, "position", 0, NUMBERS(1.25, 2, 3.75, 3.25));
    assert_output(&p, "personal_best", 0, NUMBERS(1.25, 2, 0, 1));
    assert_output(&p, "global_best", 0, NUMBERS(4.25, 6));
    assert_output(&p, "best_fitness", 1e-5, NUMBERS(0.123956, 0.562570));
    assert_output(&p, "trace", 0, NUMBERS(3, 3, 3, 0));
    problem_release(&p);
}

static void expect_integral(const char *settings, double integral, double relative)
{
    problem p = small_problem("romberg", settings);
    solve(&p);
    assert_output(&p, "integral", relative, NUMBERS(integral));
    problem_release(&p);
}

static void test_romberg(void **state)
{
    (void)state;
    expect_integral("b=1 pieces=1", 0.909330673631479, 1e-14);
    expect_integral("b=1 pieces=1 levels=3", 0.909324751445584, 1e-14);
    expect_integral("", 2304618.115687, 1e-12);
}

/* In f32, log(k) / log(2) falls just short of 13 and of 15, which sends those points to the next level. The
 * integral does not show it. */
static void test_romberg_with_bit_positions_from_a_logarithm_fails(void **state)
{
    (void)state;
    enum { LEVELS = 17, PANELS = 1 << (LEVELS - 1) };
    problem p = small_problem("romberg", "b=1 pieces=1");
    solve(&p);
    assert_begins(&p, "trapezoid", 1e-14,
                  NUMBERS(1.143677643589421, 0.967058363401518, 0.923704741242066, 0.912920511363196));

    double buckets[LEVELS] = {M_E * sin(1) / 2};
    for (int k = 1; k < PANELS; k++) {
        const int bit = (int)((float)log(k & -k) / (float)log(2));
        buckets[LEVELS - 1 - bit] += exp((double)k / PANELS) * sin((double)k / PANELS);
    }
    double *trapezoid = output(&p, "trapezoid")->after.data;
    double sum = 0;
    for (int level = 0; level < LEVELS; level++) {
        sum += buckets[level];
        trapezoid[level] = ldexp(sum, -level);
    }
    assert_begins(&p, "trapezoid", 1e-14,
                  NUMBERS(1.143677643589421, 0.571838821794711, 0.923704741242066, 0.461852370621033));
    assert_outcome(verify(&p), FAILED, "trapezoid[0, 1]");
    problem_release(&p);
}

/* The eight paths in section 1 of Longstaff and Schwartz (2001). */
static const double eight_paths[3][8] = {
    {1.09, 1.16, 1.22, 0.93, 1.11, 0.76, 0.92, 0.88},
    {1.08, 1.26, 1.07, 0.97, 1.56, 0.77, 0.84, 1.22},
    {1.34, 1.54, 1.03, 0.92, 1.52, 0.90, 1.01, 1.34},
};

static problem solve_eight_paths(void)
{
    double normals[3][8];
    for (int j = 0; j < 3; j++)
        for (int i = 0; i < 8; i++)
            normals[j][i] = (log(eight_paths[j][i] / (j ? eight_paths[j - 1][i] : 1)) - 0.06 + 0.02) / 0.2;
    problem p = small_problem("aop", "spot=1 strike=1.1 maturity=3");
    give(&p, "normals", 8, (const double *)normals, 24);
    solve(&p);
    return p;
}

static void test_aop(void **state)
{
    (void)state;
    problem p = solve_eight_paths();
    assert_output(&p, "moments", 1e-7,
                  NUMBERS(5, 4.58, 4.2514, 3.998522, 3.8093437, 5, 4.73, 4.5507, 4.446665, 4.40597955));
    assert_output(&p, "beta", 1e-6, NUMBERS(2.163505, -3.541696, 1.440335, -1.136152, 3.167894, -1.925721));
    assert_output(&p, "cashflow", 1e-6, NUMBERS(0, 0, 0.0620844, 0.17, 0, 0.34, 0.18, 0.22));
    assert_output(&p, "price", 1e-6, NUMBERS(0.1144343));
    problem_release(&p);

    /* Against a fine binomial tree with the same 13 dates. */
    p = small_problem("aop", "paths=20000");
    solve(&p);
    assert_begins(&p, "price", 0.002 + 1.4 / sqrt(20000), NUMBERS(0.4453));
    problem_release(&p);
}

static double determinant(const double *a, const double *b, const double *c)
{
    return a[0] * (b[1] * c[2] - b[2] * c[1]) - a[1] * (b[0] * c[2] - b[2] * c[0]) +
           a[2] * (b[0] * c[1] - b[1] * c[0]);
}

/* Rewrites beta, cashflow and price as the eight paths give them with the moments in `p`, by Cramer's rule.
 */
static void induce_from_moments(const problem *p)
{
    const double discount = exp(-0.06);
    double *cash = output(p, "cashflow")->after.data;
    for (int i = 0; i < 8; i++)
        cash[i] = fmax(1.1 - eight_paths[2][i], 0);
    for (pith_index j = 1; j >= 0; j--) {
        const double *s = eight_paths[j];
        const double *m = (double *)output(p, "moments")->after.data + 5 * j;
        double *beta = (double *)output(p, "beta")->after.data + 3 * j;
        double right[3] = {0};
        for (int i = 0; i < 8; i++)
            for (int k = 0; k < 3 && s[i] < 1.1; k++)
                right[k] += pow(s[i], k) * cash[i];
        for (int k = 0; k < 3; k++)
            beta[k] = determinant(k == 0 ? right : m, k == 1 ? right : m + 1, k == 2 ? right : m + 2) /
                      determinant(m, m + 1, m + 2);
        for (int i = 0; i < 8; i++) {
            const double waiting = discount * (beta[0] + beta[1] * s[i] + beta[2] * s[i] * s[i]);
            cash[i] = 1.1 - s[i] > fmax(waiting, 1e-8) ? 1.1 - s[i] : discount * cash[i];
        }
    }
    double *price = output(p, "price")->after.data;
    *price = 0;
    for (int i = 0; i < 8; i++)
        *price += discount * cash[i] / 8;
}

static void test_aop_without_its_fourth_moment_fails(void **state)
{
    (void)state;
    problem p = solve_eight_paths();
    induce_from_moments(&p);
    assert_done(verify(&p));

    double(*moments)[5] = output(&p, "moments")->after.data;
    const double fourth[2] = {moments[0][4], moments[1][4]};
    moments[0][4] = moments[1][4] = 0;
    induce_from_moments(&p);
    assert_output(&p, "price", 1e-6, NUMBERS(0.1156115));
    assert_outcome(verify(&p), FAILED, "moments[1, 4]");

    /* Lost in the solve alone. */
    moments[0][4] = fourth[0];
    moments[1][4] = fourth[1];
    assert_outcome(verify(&p), FAILED, "beta[1, ");
    problem_release(&p);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_geodesic),
        cmocka_unit_test(test_degrid),
        cmocka_unit_test(test_haccmk),
        cmocka_unit_test(test_cobahh),
        cmocka_unit_test(test_expdist),
        cmocka_unit_test(test_pso_fitness),
        cmocka_unit_test(test_pso),
        cmocka_unit_test(test_romberg),
        cmocka_unit_test(test_romberg_with_bit_positions_from_a_logarithm_fails),
        cmocka_unit_test(test_aop),
        cmocka_unit_test(test_aop_without_its_fourth_moment_fails),
    };
    return test_run_on_device(tests, COUNT(tests));
}
