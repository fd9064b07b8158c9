#include "harness/verify.h"
#include "workloads/fixture.h"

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

static void test_pso_boundaries(void **state)
{
    (void)state;
    solve_with("pso", "n_particles=1 dims=2 iterations=1");
    solve_with("pso", "n_particles=33 dims=64 iterations=200");
    solve_with("pso", "n_particles=1 dims=2 iterations=1 variant=sum sum_below=0");
    solve_with("pso", "n_particles=1100 dims=64 iterations=3 variant=sum sum_below=1000");
    solve_with("pso", "n_particles=30 iterations=500 variant=sum");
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

static void test_pso_far_from_the_minimum(void **state)
{
    (void)state;
    enum { PARTICLES = 40, DIMS = 30, COORDINATES = PARTICLES * DIMS };
    double *position = test_random(COORDINATES, 1);
    for (int i = 0; i < COORDINATES; i++)
        position[i] *= 1000;
    problem p = small_problem("pso", "");
    give(&p, "position", DIMS, position, COORDINATES);
    solve_and_release(&p);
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

static void test_pso_refuses(void **state)
{
    (void)state;
    assert_unusable(given(small_problem("pso", ""), "r_global", 0, NUMBERS(0, 2, 0, 0)), "r_global[1] is 2");
    assert_unusable(given(small_problem("pso", ""), "velocity", 2, NUMBERS(0, 0, 0x1p40, 0)),
                    "velocity[1, 0] is");
    assert_unusable(given(small_problem("pso", ""), "position", 2, NUMBERS(0, 1001, 0, 0)),
                    "personal_best[0, 1] is 1001");
}

WORKLOAD_TESTS(pso, cmocka_unit_test(test_pso_fitness), cmocka_unit_test(test_pso_boundaries),
               cmocka_unit_test(test_pso), cmocka_unit_test(test_pso_far_from_the_minimum),
               cmocka_unit_test(test_pso_with_a_wrong_decision_fails), cmocka_unit_test(test_pso_refuses));
