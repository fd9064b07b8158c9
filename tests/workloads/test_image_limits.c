/* The workloads on images and grids at the edges of their parameters, with mistakes, and with bad input. */
#include "fixture.h"
#include "harness/elements.h"
#include "harness/parameters.h"
#include "harness/verify.h"

#include <string.h>

static void test_boundary_parameters_pass(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"resize", "channels=1 in_width=1 in_height=1 out_width=1 out_height=1"},
        {"resize", "channels=8 in_width=16384 in_height=1 out_width=16383 out_height=2"},
        {"resize", "channels=1 in_width=2 in_height=16384 out_width=1025 out_height=3"},
        {"resize", "channels=9 in_width=16383 in_height=2 out_width=16384 out_height=5 variant=nearest_u16"},
        {"distort", "width=4 height=4 k=0.1"},
        {"distort", "width=16384 height=4 k=0.1"},
        {"distort", "width=5 height=16384 k=1e-9"},
        {"distort", "width=200 height=33 k=0.0001"},
        {"depixel", "width=1 height=1"},
        {"depixel", "width=1 height=33 amplitude=1e-300"},
        {"depixel", "width=257 height=1 amplitude=1"},
        {"depixel", "width=512 height=32"},
        {"depixel", "width=1025 height=35 amplitude=0.12"},
        {"ising", "rows=2 cols=2 alpha=100"},
        {"ising", "rows=6 cols=2 variant=philox rng_seed=0"},
        {"ising", "rows=2 cols=8 alpha=0.05"},
        {"ising", "rows=6 cols=2056"},
        {"ising", "rows=4 cols=65536 sweeps=2 variant=philox rng_seed=4294967295"},
        {"aobench", "width=1 height=1 subsamples=4 ao_samples=16"},
        {"aobench", "width=64 height=24 subsamples=3 ao_samples=3"},
        {"aobench", "width=16384 height=3 subsamples=1 ao_samples=1"},
        {"cbsfil", "width=65536 height=1"},
        {"cbsfil", "width=11 height=65"},
        {"cbsfil", "width=128 height=76"},
        {"cbsfil", "width=2052 height=131"}, /* tiles meet at corners */
        {"pool", "height=1 width=1 kernel_h=1 kernel_w=1 pad_h=0 pad_w=0"},
        {"pool", "height=130 width=300 kernel_h=2 kernel_w=3 stride_h=64 stride_w=64 variant=avg_nhwc"},
        {"pool", "batch=1 height=70 width=2 kernel_h=64 stride_h=1 pad_h=63 pad_w=10 exclusive=0"},
        {"pool", "batch=1 channels=1 height=9 width=5 kernel_w=64 stride_w=1 pad_w=63"},
        {"pool", "batch=1 channels=1 height=9 width=520 kernel_h=2 kernel_w=2 stride_h=3 stride_w=3"},
        {"pool", "batch=1 channels=33 height=81 kernel_h=5 stride_h=7 pad_h=4 pad_w=0 variant=max_nhwc"},
        {"hypterm", "nx=9 ny=9 nz=9 dxinv_x=1e100 dxinv_y=1e-320"},
        {"hypterm", "nx=9 ny=9 nz=109"},
        {"hypterm", "nx=331 ny=17 nz=10"},
    };
    for (size_t k = 0; k < COUNT(cases); k++) {
        problem p = small_problem(cases[k][0], cases[k][1]);
        solve(&p);
        problem_release(&p);
    }
}

/* Noise seldom lets an island or a curve decide a vote; scattered pixels of a second colour do. */
static void test_depixel_of_two_colours(void **state)
{
    (void)state;
    static const int cases[][3] = {{300, 21, 25}, {19, 290, 35}, {70, 70, 50}}; /* rows, columns, per cent */
    for (size_t k = 0; k < COUNT(cases); k++) {
        problem p = small_problem("depixel", "");
        float(*image)[3] = give_zeros(&p, "image", PITH_SHAPE(cases[k][0], cases[k][1], 3));
        for (int i = 0; i < cases[k][0] * cases[k][1]; i++)
            image[i][0] = random_whole(random_named("pattern"), i, 0, 99) < cases[k][2] ? 2 : -1;
        solve(&p);
        problem_release(&p);
    }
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

/* ---- Mistakes ---- */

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

static void test_the_result_of_other_parameters_fails(void **state)
{
    (void)state;
    static const char *const cases[][4] = {
        {"resize", "variant=nearest_u8", "variant", "bilinear_u8"},
        {"distort", "", "k", "0.00101"},
        {"ising", "", "alpha", "1.01"},
        {"ising", "variant=philox", "rng_seed", "1235"},
        {"pool", "", "exclusive", "0"},
        {"hypterm", "", "dxinv_z", "0.0299999993"}, /* 0.03 in single precision */
    };
    for (size_t k = 0; k < COUNT(cases); k++) {
        problem p = small_problem(cases[k][0], cases[k][1]);
        solve(&p);
        assert_done(set_parameter(&p, cases[k][2], cases[k][3]));
        assert_outcome(verify(&p), FAILED, ", not ");
        problem_release(&p);
    }
}

static void test_depixel_with_a_colour_off_by_one_fails(void **state)
{
    (void)state;
    problem p = small_problem("depixel", "width=1 height=1");
    solve(&p);
    *(uint32_t *)output(&p, "links")->after.data += 1 << 16;
    *(uint32_t *)output(&p, "cells")->after.data += 1 << 16;
    assert_outcome(verify(&p), FAILED, "links[0, 0]");
    problem_release(&p);
}

/* ---- Bad input ---- */

/* Gives back a generated input with its last element replaced. */
static void assert_value_refused(const char *workload_name, const char *name, double value, const char *cause)
{
    problem good = small_problem(workload_name, "");
    problem p = good;
    assert_done(complete(&good));
    const array *a = &good.arrays[array_place(&good, name, INPUT)];
    void *data = memcpy(give_zeros(&p, name, a->shape), a->before.data, (size_t)array_bytes(a));
    set_number_at(a->spec->type, data, array_count(a) - 1, value);
    assert_outcome(complete(&p), REFUSED, cause);
    problem_release(&p);
    problem_release(&good);
}

static void test_bad_contents_are_refused(void **state)
{
    (void)state;
    assert_value_refused("depixel", "image", 2.5, "image[52, 74, 2] is 2.5");
    assert_value_refused("ising", "black", 2, "black[37, 26] is 2");
    assert_value_refused("ising", "white", 0, "white[37, 26] is 0");
    assert_value_refused("ising", "uniform", -0.5, "uniform[37, 26] is -0.5");
    assert_value_refused("aobench", "spheres", -0.5, "spheres[2, 3] is -0.5");
    assert_value_refused("aobench", "plane", 0.5, "must be a unit normal");
    assert_value_refused("cbsfil", "image", 3e38, "image[202, 300]");
    assert_value_refused("pool", "dy", NAN, "dy[2, 4, 7, 9]");
    assert_value_refused("hypterm", "q", 1e200, "q[3, 18, 20, 28]");
}

static void test_bad_sizes_are_refused(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {"depixel", "width=32768 height=32769", "width * height <= 2^30"},
        {"ising", "rows=3", "even rows and cols"},
        {"ising", "cols=7", "even rows and cols"},
        {"pool", "pad_h=11", "pad_h < kernel_h"},
        {"pool", "width=8", "kernel_w <= width + 2 * pad_w"},
        {"pool", "variant=avg_nhwc width=1000000 channels=1000000", "2^30 elements"},
    };
    for (size_t k = 0; k < COUNT(cases); k++) {
        problem p = small_problem(cases[k][0], cases[k][1]);
        assert_outcome(complete(&p), REFUSED, cases[k][2]);
    }
    problem p = small_problem("distort", "");
    give_zeros(&p, "src", PITH_SHAPE(8, 8, 4));
    assert_outcome(complete(&p), REFUSED, "src has shape (8, 8, 4)");
    problem_release(&p);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_boundary_parameters_pass),
        cmocka_unit_test(test_depixel_of_two_colours),
        cmocka_unit_test(test_aobench_of_another_scene),
        cmocka_unit_test(test_aobench_with_x_and_y_swapped_fails),
        cmocka_unit_test(test_aobench_allows_only_a_few_other_pixels),
        cmocka_unit_test(test_the_result_of_other_parameters_fails),
        cmocka_unit_test(test_depixel_with_a_colour_off_by_one_fails),
        cmocka_unit_test(test_bad_contents_are_refused),
        cmocka_unit_test(test_bad_sizes_are_refused),
    };
    return test_run_on_device(tests, COUNT(tests));
}
