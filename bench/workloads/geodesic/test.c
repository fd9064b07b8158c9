#include "workloads/fixture.h"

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

static void test_geodesic_boundaries(void **state)
{
    (void)state;
    solve_with("geodesic", "n_pairs=1 semi_major=6.3e6 inv_flattening=310");
    solve_with("geodesic", "n_pairs=257 semi_major=6.4e6 inv_flattening=290");
}

/* Antipodes, on which the iteration does not settle; poles; and both sides of the date line. */
static void test_geodesic_at_awkward_places(void **state)
{
    (void)state;
    problem p = small_problem("geodesic", "");
    give(&p, "points", 4,
         NUMBERS(0, 0, 0.5, 179.7, 0, 0, 0, 180, 30, -90, -30, 90, 90, 0, -90, 0, -90, 10, -90, -170, 20,
                 -180, 20, 180, 1e-30, 0, 0, 1e-30, 0.01, 0, -0.01, 170));
    solve_and_release(&p);
}

static void test_geodesic_refuses(void **state)
{
    (void)state;
    assert_unusable(given(small_problem("geodesic", ""), "points", 4, NUMBERS(0, 0, 90.5, 0)),
                    "points[0, 2] is 90.5");
    assert_unusable(given(small_problem("geodesic", ""), "points", 4, NUMBERS(-91, 0, 0, 0)),
                    "points[0, 0] is -91");
    assert_unusable(given(small_problem("geodesic", ""), "points", 4, NUMBERS(0, 181, 0, 0)),
                    "points[0, 1] is 181");
}

WORKLOAD_TESTS(geodesic, cmocka_unit_test(test_geodesic), cmocka_unit_test(test_geodesic_boundaries),
               cmocka_unit_test(test_geodesic_at_awkward_places), cmocka_unit_test(test_geodesic_refuses));
