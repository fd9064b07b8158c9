#include "workloads/fixture.h"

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

static void test_haccmk_boundaries(void **state)
{
    (void)state;
    solve_with("haccmk", "n_targets=1 n_sources=1");
    solve_with("haccmk", "n_targets=33 n_sources=33 cutoff2=0.01 softening2=0.001 kick=10");
    solve_with("haccmk", "n_targets=32 n_sources=2048 cutoff2=10 softening2=1 kick=0.001");
    solve_with("haccmk", "n_targets=5 n_sources=100001 cutoff2=9.5");
}

static void test_haccmk_refuses(void **state)
{
    (void)state;
    assert_unusable(small_problem("haccmk", "n_targets=9 n_sources=8"), "n_targets <= n_sources");
    assert_unusable(given(small_problem("haccmk", "n_targets=1"), "mass", 0, NUMBERS(1, -1, 1, 1)),
                    "mass[1] is -1");
    assert_unusable(given(small_problem("haccmk", "n_targets=1"), "z", 0, NUMBERS(1, 1, INFINITY, 1)),
                    "z[2] is inf");
}

WORKLOAD_TESTS(haccmk, cmocka_unit_test(test_haccmk), cmocka_unit_test(test_haccmk_boundaries),
               cmocka_unit_test(test_haccmk_refuses));
