#include "harness/verify.h"
#include "workloads/fixture.h"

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

static void test_romberg_boundaries(void **state)
{
    (void)state;
    solve_with("romberg", "a=-50 b=50 pieces=1 levels=20");
    solve_with("romberg", "a=-50 b=-49 pieces=1 levels=1");
    solve_with("romberg", "a=49.999999 b=50 pieces=300 levels=2");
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

static void test_romberg_refuses(void **state)
{
    (void)state;
    assert_unusable(small_problem("romberg", "a=1 b=1"), "a < b");
}

WORKLOAD_TESTS(romberg, cmocka_unit_test(test_romberg), cmocka_unit_test(test_romberg_boundaries),
               cmocka_unit_test(test_romberg_with_bit_positions_from_a_logarithm_fails),
               cmocka_unit_test(test_romberg_refuses));
