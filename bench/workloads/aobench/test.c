#include "harness/verify.h"
#include "workloads/fixture.h"

#include <string.h>

static void test_aobench(void **state)
{
    (void)state;
    const double greys[24] = {[12] = 122, 185, 163, 100, 110, 109, 250, 247, 246, 250, 241, 238};
    problem p = small_problem("aobench", "width=6 height=4");
    solve(&p);
    for (int i = 0; i < 3 * 24; i++)
        assert_same(output_at(&p, "image", i), greys[i / 3]);
    problem_release(&p);

    p = small_problem("aobench", "");
    solve(&p);
    assert_near(sum_of(&p, "image") / (3 * 61 * 37), 116.26, 0.01);
    problem_release(&p);
}

static void test_aobench_boundaries(void **state)
{
    (void)state;
    solve_with("aobench", "width=1 height=1 subsamples=4 ao_samples=16");
    solve_with("aobench", "width=64 height=24 subsamples=3 ao_samples=3");
    solve_with("aobench", "width=16384 height=3 subsamples=1 ao_samples=1");
}

static void test_aobench_of_another_scene(void **state)
{
    (void)state;
    problem p = small_problem("aobench", "");
    give(&p, "spheres", 4, NUMBERS(0, 0, 0, 20, 0.3, 0.2, -2, 1, 1.2, 0, -2, 0.7));
    give(&p, "plane", 3, NUMBERS(0, 0, -4, 0.64, 0.6, 0.48));
    solve(&p);
    problem_release(&p);
}

/* What a port does that takes x from the quotient of a flat index and y from the remainder. */
static void test_aobench_with_x_and_y_swapped_fails(void **state)
{
    (void)state;
    static const char *const sizes[] = {"", "width=40 height=40"};
    for (size_t k = 0; k < COUNT(sizes); k++) {
        problem p = small_problem("aobench", sizes[k]);
        solve(&p);
        const pith_index width = whole(&p, "width");
        const pith_index height = whole(&p, "height");
        rgb *image = output(&p, "image")->after.data;
        rgb *right = memcpy(test_zeros(width * height, sizeof *right), image,
                            (size_t)(width * height) * sizeof *right);
        for (pith_index i = 0; i < width * height; i++)
            image[i] = right[i % height * width + i / height];
        assert_outcome(verify(&p), FAILED, "image[");
        problem_release(&p);
    }
}

static void test_aobench_allows_only_a_few_other_pixels(void **state)
{
    (void)state;
    problem p = small_problem("aobench", "");
    solve(&p);
    uint8_t *sky = output(&p, "image")->after.data;
    memset(sky, 200, 2 * sizeof(rgb));
    assert_done(verify(&p));
    memset(sky, 200, 6 * sizeof(rgb));
    assert_outcome(verify(&p), FAILED, "image[0, 0, 0] is 200, not 0");
    problem_release(&p);
}

static void test_aobench_refuses(void **state)
{
    (void)state;
    assert_value_refused("aobench", "spheres", -0.5, "spheres[2, 3] is -0.5");
    assert_value_refused("aobench", "plane", 0.5, "must be a unit normal");
}

WORKLOAD_TESTS(aobench, cmocka_unit_test(test_aobench), cmocka_unit_test(test_aobench_boundaries),
               cmocka_unit_test(test_aobench_of_another_scene),
               cmocka_unit_test(test_aobench_with_x_and_y_swapped_fails),
               cmocka_unit_test(test_aobench_allows_only_a_few_other_pixels),
               cmocka_unit_test(test_aobench_refuses));
