#include "workloads/fixture.h"

/* For this wave, linear theory gives the frequency 1.4157 and the damping rate 0.1533. The field's energy
 * peaks twice in a period, and falls at twice the rate. The first peak still has modes that die faster.
 * With fewer electrons, their noise hides the last. */
static void test_plasma_damps_at_landaus_rate(void **state)
{
    (void)state;
    if (test_backend_is("check"))
        skip(); /* it would record 260 million iterations */
    enum { STEPS = 125 };
    problem p = small_problem("plasma", "nx=64 ny=4 per_cell=4096 steps=125");
    solve(&p);
    double times[STEPS], logs[STEPS];
    int peaks = 0;
    for (int step = 1; step + 1 < STEPS; step++) {
        const double before = log(output_at(&p, "energy", step - 1)),
                     here = log(output_at(&p, "energy", step)),
                     after = log(output_at(&p, "energy", step + 1));
        if (here > before && here > after) {
            const double shift = (after - before) / (2 * (2 * here - before - after));
            times[peaks] = 0.1 * (step + shift);
            logs[peaks++] = here + shift * (after - before) / 4;
        }
    }
    assert_int_equal(peaks, 5);
    assert_near(3 * M_PI / (times[4] - times[1]), 1.4157, 0.01);
    assert_near((logs[1] - logs[4]) / (2 * (times[4] - times[1])), 0.1533, 0.005);
    problem_release(&p);
}

static void test_plasma_boundaries(void **state)
{
    (void)state;
    solve_with("plasma", "nx=4 ny=4 per_cell=1 steps=22");
    solve_with("plasma", "nx=5 ny=33 per_cell=2 steps=41 variant=particles");
}

static void test_plasma_with_other_parameters_fails(void **state)
{
    (void)state;
    assert_check_sees(small_problem("plasma", "variant=particles"), "steps", "4", ", not ");
    assert_unusable(small_problem("plasma", "nx=16384 ny=16384"), "fewer than 2^31 electrons");
}

WORKLOAD_TESTS(plasma, cmocka_unit_test(test_plasma_damps_at_landaus_rate),
               cmocka_unit_test(test_plasma_boundaries),
               cmocka_unit_test(test_plasma_with_other_parameters_fails));
