#include "harness/verify.h"
#include "workloads/fixture.h"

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

static void test_aop_boundaries(void **state)
{
    (void)state;
    solve_with("aop", "paths=1 timesteps=2");
    solve_with("aop", "paths=4 timesteps=5 spot=0.01 strike=1000 sigma=0.05 maturity=0.1 rate=0");
    solve_with("aop", "paths=513 timesteps=3 spot=1000 strike=0.01");
    solve_with("aop",
               "paths=513 timesteps=3 spot=1000 strike=0.01 sigma=0.6 maturity=5 rate=0.2 variant=call");
    solve_with("aop", "paths=8193 timesteps=2");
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

/* The most dates, and many paths. */
static void test_aop_at_length(void **state)
{
    (void)state;
    problem p = small_problem("aop", "paths=40 timesteps=1000 variant=call");
    solve_and_release(&p);
    p = small_problem("aop", "paths=262145 timesteps=2");
    solve_and_release(&p);
}

/* Every path is the same, so the regression is singular. */
static void test_aop_without_a_unique_fit(void **state)
{
    (void)state;
    problem p = small_problem("aop", "");
    give(&p, "normals", 100, test_zeros(500, sizeof(double)), 500);
    solve_and_release(&p);
}

static void test_aop_refuses(void **state)
{
    (void)state;
    assert_unusable(given(small_problem("aop", ""), "normals", 2, NUMBERS(0, 0, 0, 1e4)),
                    "normals[1, 1] takes its path");
    assert_unusable(given(small_problem("aop", ""), "normals", 2, NUMBERS(0, NAN, 0, 0)),
                    "normals[0, 1] is nan");
}

WORKLOAD_TESTS(aop, cmocka_unit_test(test_aop), cmocka_unit_test(test_aop_boundaries),
               cmocka_unit_test(test_aop_without_its_fourth_moment_fails),
               cmocka_unit_test(test_aop_at_length), cmocka_unit_test(test_aop_without_a_unique_fit),
               cmocka_unit_test(test_aop_refuses));
