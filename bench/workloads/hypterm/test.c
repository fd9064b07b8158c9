#include "workloads/fixture.h"

static void expect_flux(bool linear, const double *flux)
{
    enum { POINTS = 9 * 9 * 9 };
    problem p = small_problem("hypterm", "");
    double(*cons)[POINTS] = give_zeros(&p, "cons", PITH_SHAPE(4, 9, 9, 9));
    double(*q)[POINTS] = give_zeros(&p, "q", PITH_SHAPE(4, 9, 9, 9));
    for (int i = 0; i < POINTS; i++) {
        const int at[3] = {i % 9, i / 9 % 9, i / 81};
        cons[0][i] = pow(at[0] - 3, 7);
        for (int axis = 0; linear && axis < 3; axis++) {
            cons[axis][i] = (axis + 1) * at[axis];
            cons[3][i] += at[axis];
            q[axis][i] = axis + 1;
            q[3][i] += (axis + 1) * at[axis];
        }
    }
    solve(&p);
    for (int c = 0; c < 5; c++)
        assert_near(output_at(&p, "flux", c * POINTS + POINTS / 2), flux[c], 1e-14);
    problem_release(&p);
}

static void test_hypterm(void **state)
{
    (void)state;
    expect_flux(true, VALUES(-0.14, -0.02, -0.12, -0.36, -0.5));
    expect_flux(false, VALUES(-0.07, 0, 0, 0, 0));
}

static void test_hypterm_boundaries(void **state)
{
    (void)state;
    solve_with("hypterm", "nx=9 ny=9 nz=9 dxinv_x=1e100 dxinv_y=1e-320");
    solve_with("hypterm", "nx=9 ny=9 nz=109");
    solve_with("hypterm", "nx=331 ny=17 nz=10");
}

static void test_hypterm_with_other_parameters_fails(void **state)
{
    (void)state;
    assert_check_sees(small_problem("hypterm", ""), "dxinv_z", "0.0299999993",
                      ", not "); /* 0.03 in single precision */
}

static void test_hypterm_refuses(void **state)
{
    (void)state;
    assert_value_refused("hypterm", "q", 1e200, "q[3, 18, 20, 28]");
}

WORKLOAD_TESTS(hypterm, cmocka_unit_test(test_hypterm), cmocka_unit_test(test_hypterm_boundaries),
               cmocka_unit_test(test_hypterm_with_other_parameters_fails),
               cmocka_unit_test(test_hypterm_refuses));
