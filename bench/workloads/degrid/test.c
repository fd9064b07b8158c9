#include "workloads/fixture.h"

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

static void test_degrid_boundaries(void **state)
{
    (void)state;
    solve_with("degrid", "n_points=1 img_size=1 gcf_dim=1 gcf_grid=1");
    solve_with("degrid", "n_points=9 img_size=5 gcf_dim=32 gcf_grid=16");
    solve_with("degrid", "n_points=3 img_size=530 gcf_dim=512 gcf_grid=1 variant=f32");
    solve_with("degrid", "n_points=33 img_size=90 gcf_dim=65 gcf_grid=2");
}

static void test_degrid_generates_points_sorted_by_sub_cell(void **state)
{
    (void)state;
    problem p = small_problem("degrid", "");
    assert_done(complete(&p));
    const double *points = input(&p, "points");
    int previous = 0;
    for (pith_index i = 0; i < whole(&p, "n_points"); i++) {
        int sub_cell = (int)(8 * points[2 * i]) % 8 * 8 + (int)(8 * points[2 * i + 1]) % 8;
        assert_in_range(sub_cell, previous, 63);
        previous = sub_cell;
    }
    assert_in_range(previous, 56, 63);
    problem_release(&p);
}

static void test_degrid_refuses(void **state)
{
    (void)state;
    assert_unusable(small_problem("degrid", "gcf_grid=3"), "gcf_grid to be 1, 2, 4, 8 or 16");
    assert_unusable(given(small_problem("degrid", ""), "points", 2, NUMBERS(0, 0, 1, 203)),
                    "points[1, 1] is 203");
    assert_unusable(given(small_problem("degrid", "variant=f32"), "points", 2, NUMBERS(-0.5, 0, 1, 1)),
                    "points[0, 0] is -0.5");
    assert_unusable(given(small_problem("degrid", ""), "points", 2, NUMBERS(0, NAN, 1, 1)),
                    "points[0, 1] is nan");
}

WORKLOAD_TESTS(degrid, cmocka_unit_test(test_degrid), cmocka_unit_test(test_degrid_boundaries),
               cmocka_unit_test(test_degrid_generates_points_sorted_by_sub_cell),
               cmocka_unit_test(test_degrid_refuses));
