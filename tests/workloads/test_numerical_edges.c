/* The numerical workloads at the edges of their parameters and inputs, and just beyond them. */
#include "fixture.h"
#include "harness/verify.h"

static void expect_pass(problem *p)
{
    solve(p);
    problem_release(p);
}

static void test_boundary_parameters_pass(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"geodesic", "n_pairs=1 semi_major=6.3e6 inv_flattening=310"},
        {"geodesic", "n_pairs=257 semi_major=6.4e6 inv_flattening=290"},
        {"degrid", "n_points=1 img_size=1 gcf_dim=1 gcf_grid=1"},
        {"degrid", "n_points=9 img_size=5 gcf_dim=32 gcf_grid=16"},
        {"degrid", "n_points=3 img_size=530 gcf_dim=512 gcf_grid=1 variant=f32"},
        {"degrid", "n_points=33 img_size=90 gcf_dim=65 gcf_grid=2"},
        {"haccmk", "n_targets=1 n_sources=1"},
        {"haccmk", "n_targets=33 n_sources=33 cutoff2=0.01 softening2=0.001 kick=10"},
        {"haccmk", "n_targets=32 n_sources=2048 cutoff2=10 softening2=1 kick=0.001"},
        {"haccmk", "n_targets=5 n_sources=100001 cutoff2=9.5"},
        {"cobahh", "neurons=1 t=0 tau_e=1"},
        {"cobahh", "neurons=5000 dt=1e-5 t=0.01 tau_e=1e-4"},
        {"cobahh", "neurons=5000 t=0.1 tau_e=1e-4"},
        {"expdist", "n_a=1 n_b=1"},
        {"expdist", "n_a=128 n_b=129 variant=f64"},
        {"expdist", "n_a=1 n_b=40000"},
        {"expdist", "n_a=40000 n_b=1 variant=f64"},
        {"pso", "n_particles=1 dims=2 iterations=1"},
        {"pso", "n_particles=33 dims=64 iterations=200"},
        {"pso", "n_particles=1 dims=2 iterations=1 variant=sum sum_below=0"},
        {"pso", "n_particles=1100 dims=64 iterations=3 variant=sum sum_below=1000"},
        {"pso", "n_particles=30 iterations=500 variant=sum"},
        {"romberg", "a=-50 b=50 pieces=1 levels=20"},
        {"romberg", "a=-50 b=-49 pieces=1 levels=1"},
        {"romberg", "a=49.999999 b=50 pieces=300 levels=2"},
        {"aop", "paths=1 timesteps=2"},
        {"aop", "paths=4 timesteps=5 spot=0.01 strike=1000 sigma=0.05 maturity=0.1 rate=0"},
        {"aop", "paths=513 timesteps=3 spot=1000 strike=0.01"},
        {"aop", "paths=513 timesteps=3 spot=1000 strike=0.01 sigma=0.6 maturity=5 rate=0.2 variant=call"},
        {"aop", "paths=8193 timesteps=2"},
    };
    for (size_t k = 0; k < COUNT(cases); k++) {
        problem p = small_problem(cases[k][0], cases[k][1]);
        expect_pass(&p);
    }
}

/* The most dates, and so many paths that the last runs of them are empty. */
static void test_aop_at_length(void **state)
{
    (void)state;
    if (test_backend_is("check"))
        skip(); /* it would spend ten seconds on barriers that the shorter cases pass through too */
    problem p = small_problem("aop", "paths=40 timesteps=1000 variant=call");
    expect_pass(&p);
    p = small_problem("aop", "paths=262145 timesteps=2");
    expect_pass(&p);
}

/* Antipodes, on which the iteration does not settle; poles; and both sides of the date line. */
static void test_geodesic_at_awkward_places(void **state)
{
    (void)state;
    problem p = small_problem("geodesic", "");
    give(&p, "points", 4,
         NUMBERS(0, 0, 0.5, 179.7, 0, 0, 0, 180, 30, -90, -30, 90, 90, 0, -90, 0, -90, 10, -90, -170, 20,
                 -180, 20, 180, 1e-30, 0, 0, 1e-30, 0.01, 0, -0.01, 170));
    expect_pass(&p);
}

/* Where a rate is 0 / 0, beside those potentials, and where exponentials overflow. */
static void test_cobahh_at_awkward_potentials(void **state)
{
    (void)state;
    problem p = small_problem("cobahh", "");
    give(&p, "v", 0, NUMBERS(-0.050, -0.048, -0.023, -0.05000001, -0.04799999, -0.02300001, -1, 1));
    expect_pass(&p);
}

static void test_pso_far_from_the_minimum(void **state)
{
    (void)state;
    enum { PARTICLES = 40, DIMS = 30, COORDINATES = PARTICLES * DIMS };
    double *position = test_random(COORDINATES, 1);
    for (int i = 0; i < COORDINATES; i++)
        position[i] *= 1000;
    problem p = small_problem("pso", "");
    give(&p, "position", DIMS, position, COORDINATES);
    expect_pass(&p);
}

/* Every path is the same, so the regression is singular. */
static void test_aop_without_a_unique_fit(void **state)
{
    (void)state;
    problem p = small_problem("aop", "");
    give(&p, "normals", 100, test_zeros(500, sizeof(double)), 500);
    expect_pass(&p);
}

static void test_generated_points_are_sorted_by_sub_cell(void **state)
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

/* Flips each of the trace's two bits in turn, for every particle of the first iteration. */
static void expect_wrong_decisions_to_fail(const char *settings)
{
    problem p = small_problem("pso", settings);
    solve(&p);
    uint8_t *trace = output(&p, "trace")->after.data;
    for (pith_index k = 1; k < whole(&p, "n_particles"); k++) {
        for (uint8_t bit = 1; bit <= 2; bit++) {
            trace[k] ^= bit;
            assert_outcome(verify(&p), FAILED, "trace[0, ");
            trace[k] ^= bit;
        }
    }
    problem_release(&p);
}

static void test_pso_with_a_wrong_decision_fails(void **state)
{
    (void)state;
    expect_wrong_decisions_to_fail("n_particles=12 variant=best");
    expect_wrong_decisions_to_fail("n_particles=12 variant=sum");
}

static void test_parameters_beyond_a_limit_are_refused(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {"degrid", "gcf_grid=3", "gcf_grid to be 1, 2, 4, 8 or 16"},
        {"haccmk", "n_targets=9 n_sources=8", "n_targets <= n_sources"},
        {"cobahh", "dt=1e-5 t=0.0101", "t <= 1000 * dt"},
        {"romberg", "a=1 b=1", "a < b"},
    };
    for (size_t k = 0; k < COUNT(cases); k++) {
        problem p = small_problem(cases[k][0], cases[k][1]);
        assert_outcome(complete(&p), REFUSED, cases[k][2]);
        problem_release(&p);
    }
}

static void test_bad_contents_are_refused(void **state)
{
    (void)state;
    static const struct {
        const char *workload, *settings, *array;
        pith_index columns;
        double values[4];
        const char *cause;
    } cases[] = {
        {"geodesic", "", "points", 4, {0, 0, 90.5, 0}, "points[0, 2] is 90.5"},
        {"geodesic", "", "points", 4, {-91, 0, 0, 0}, "points[0, 0] is -91"},
        {"geodesic", "", "points", 4, {0, 181, 0, 0}, "points[0, 1] is 181"},
        {"degrid", "", "points", 2, {0, 0, 1, 203}, "points[1, 1] is 203"},
        {"degrid", "variant=f32", "points", 2, {-0.5, 0, 1, 1}, "points[0, 0] is -0.5"},
        {"degrid", "", "points", 2, {0, NAN, 1, 1}, "points[0, 1] is nan"},
        {"haccmk", "n_targets=1", "mass", 0, {1, -1, 1, 1}, "mass[1] is -1"},
        {"haccmk", "n_targets=1", "z", 0, {1, 1, INFINITY, 1}, "z[2] is inf"},
        {"cobahh", "", "v", 0, {0, 0, 0, -65}, "v[3] is -65"},
        {"cobahh", "", "h", 0, {0, 1.5, 0, 0}, "h[1] is 1.5"},
        {"cobahh", "", "gi", 0, {-1, 0, 0, 0}, "gi[0] is -1"},
        {"expdist", "", "scale_a", 0, {1, 0, 1, 1}, "scale_a[1] is 0"},
        {"expdist", "variant=f64", "scale_b", 0, {1, 1, -2, 1}, "scale_b[2] is -2"},
        {"pso", "", "r_global", 0, {0, 2, 0, 0}, "r_global[1] is 2"},
        {"pso", "", "velocity", 2, {0, 0, 0x1p40, 0}, "velocity[1, 0] is"},
        {"pso", "", "position", 2, {0, 1001, 0, 0}, "personal_best[0, 1] is 1001"},
        {"aop", "", "normals", 2, {0, 0, 0, 1e4}, "normals[1, 1] takes its path"},
        {"aop", "", "normals", 2, {0, NAN, 0, 0}, "normals[0, 1] is nan"},
    };
    for (size_t k = 0; k < COUNT(cases); k++) {
        problem p = small_problem(cases[k].workload, cases[k].settings);
        give(&p, cases[k].array, cases[k].columns, cases[k].values, 4);
        assert_outcome(complete(&p), REFUSED, cases[k].cause);
        problem_release(&p);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_boundary_parameters_pass),
        cmocka_unit_test(test_aop_at_length),
        cmocka_unit_test(test_geodesic_at_awkward_places),
        cmocka_unit_test(test_cobahh_at_awkward_potentials),
        cmocka_unit_test(test_pso_far_from_the_minimum),
        cmocka_unit_test(test_aop_without_a_unique_fit),
        cmocka_unit_test(test_generated_points_are_sorted_by_sub_cell),
        cmocka_unit_test(test_pso_with_a_wrong_decision_fails),
        cmocka_unit_test(test_parameters_beyond_a_limit_are_refused),
        cmocka_unit_test(test_bad_contents_are_refused),
    };
    return test_run_on_device(tests, COUNT(tests));
}
