/* Known answers of the workloads on images and grids. Each run must also pass its check. */
#include "fixture.h"

#include <string.h>

#define VALUES(...) ((const double[]){__VA_ARGS__})

static void assert_near(double actual, double expected, double tolerance)
{
    if (!(fabs(actual - expected) <= tolerance))
        fail_msg("%.17g is not %.17g within %g", actual, expected, tolerance);
}

static double sum_of(const problem *p, const char *name)
{
    double sum = 0;
    for (pith_index i = 0; i < array_count(output(p, name)); i++)
        sum += output_at(p, name, i);
    return sum;
}

static void expect_copy(const char *name, const char *settings)
{
    problem p = small_problem(name, settings);
    solve(&p);
    assert_memory_equal(output_elements(&p, "dst"), input(&p, "src"), (size_t)array_bytes(output(&p, "dst")));
    problem_release(&p);
}

static void expect_resized(const char *settings, pith_shape shape, const double *src, const double *dst,
                           pith_index count)
{
    problem p = small_problem("resize", settings);
    give_shaped(&p, "src", shape, src, shape.extent[1] * shape.extent[2]);
    solve(&p);
    assert_output(&p, "dst", 0, dst, count);
    problem_release(&p);
}

static void test_resize(void **state)
{
    (void)state;
    const double square[] = {0, 100, 200, 40};
    const double row[] = {10, 20, 40, 80};
    expect_resized("out_width=3 out_height=3 variant=nearest_u8", PITH_SHAPE(1, 2, 2), square,
                   NUMBERS(0, 100, 100, 200, 40, 40, 200, 40, 40));
    expect_resized("out_width=3 out_height=3", PITH_SHAPE(1, 2, 2), square,
                   NUMBERS(0, 50, 100, 100, 85, 70, 200, 120, 40));
    expect_resized("out_width=2 out_height=1 variant=nearest_u16", PITH_SHAPE(1, 1, 4), row, NUMBERS(20, 80));
    expect_resized("out_width=2 out_height=1 variant=bilinear_u16", PITH_SHAPE(1, 1, 4), row,
                   NUMBERS(15, 60));
    expect_resized("out_width=3 out_height=1 variant=bilinear_u32", PITH_SHAPE(1, 1, 2),
                   VALUES(UINT32_MAX, 1), NUMBERS(UINT32_MAX, 0x1p31, 1));
    expect_copy("resize", "out_width=101 out_height=67 variant=nearest_u32");
    expect_copy("resize", "out_width=101 out_height=67 variant=bilinear_u8");
    expect_copy("resize", "out_width=101 out_height=67 variant=bilinear_u32");

    /* A centre on the edge between two pixels. */
    problem p = small_problem("resize", "out_width=41 out_height=1 variant=nearest_u8");
    give_shaped(&p, "src", PITH_SHAPE(1, 1, 2), NUMBERS(3, 5));
    solve(&p);
    assert_same(output_at(&p, "dst", 19), 3);
    assert_same(output_at(&p, "dst", 20), 5);
    problem_release(&p);
}

static void test_distort(void **state)
{
    (void)state;
    expect_copy("distort", "k=0");
    expect_copy("distort", "k=0 width=132");

    problem p = small_problem("distort", "k=0.05");
    rgb(*src)[8] = give_zeros(&p, "src", PITH_SHAPE(6, 8, 3));
    for (int i = 0; i < 6; i++)
        for (int j = 0; j < 8; j++)
            src[i][j] = (rgb){(uint8_t)(30 * j), (uint8_t)(40 * i), (uint8_t)(7 * i * j)};
    solve(&p);
    const rgb *dst = output_elements(&p, "dst");
    const rgb found[] = {dst[8 + 2], dst[4 * 8 + 5], dst[8], dst[8 + 7]};
    const rgb expected[] = {{58, 35, 11}, {146, 155, 132}, {0}, {0}};
    assert_memory_equal(found, expected, sizeof expected);
    problem_release(&p);

    p = small_problem("distort", "k=0.001");
    memset(give_zeros(&p, "src", PITH_SHAPE(1024, 1024, 3)), 1, 3 << 20);
    solve(&p);
    assert_near(1 - sum_of(&p, "dst") / (3 << 20), 0.147, 0.0005);
    problem_release(&p);
}

/* A square image of the colours A and B, and the low bytes of its outputs. */
static void expect_graph(pith_index side, const char *pixels, const double *links, const double *cells)
{
    static const float colours[2][3] = {{0.8F, 0.2F, 0.2F}, {0.1F, 0.1F, 0.6F}};
    static const double words[2] = {0x65CB6000, 0xBF752800};
    problem p = small_problem("depixel", "");
    float(*image)[3] = give_zeros(&p, "image", PITH_SHAPE(side, side, 3));
    for (int i = 0; pixels[i]; i++)
        memcpy(image[i], colours[pixels[i] - 'A'], sizeof image[i]);
    solve(&p);
    for (int i = 0; pixels[i]; i++) {
        assert_same(output_at(&p, "links", i), words[pixels[i] - 'A'] + links[i]);
        assert_same(output_at(&p, "cells", i), words[pixels[i] - 'A'] + cells[i]);
    }
    problem_release(&p);
}

static void test_depixel(void **state)
{
    (void)state;
    expect_graph(2, "AAAA", VALUES(0x38, 0xE0, 0x0E, 0x83), VALUES(0x0F, 0, 0, 0));
    expect_graph(2, "ABBA", VALUES(0x10, 0x40, 0x04, 0x01), VALUES(0x30, 0, 0, 0));
    expect_graph(3, "ABBBABBBA", VALUES(0x10, 0x58, 0xA0, 0x34, 0x11, 0x43, 0x0A, 0x85, 0x01),
                 VALUES(0x10, 0x13, 0, 0x1C, 0x10, 0, 0, 0, 0));
    /* A ring counts as nine links, not four, and so outvotes the islands in the upper corners. */
    expect_graph(3, "BABABABAB", VALUES(0x10, 0x50, 0x40, 0x14, 0x55, 0x41, 0x04, 0x05, 0x01),
                 VALUES(0x20, 0x10, 0, 0x10, 0x20, 0, 0, 0, 0));
}

static void expect_sweep(const char *settings, const char *black, const char *white)
{
    problem p = small_problem("ising", settings);
    give(&p, "black", 3, NUMBERS(1, 1, -1, 1, -1, 1, 1, 1, 1, -1, 1, 1));
    give(&p, "white", 3, NUMBERS(1, -1, 1, 1, 1, 1, -1, 1, 1, 1, 1, -1));
    if (is_variant(&p, "frozen"))
        give(&p, "uniform", 3, NUMBERS(0.1, 0.1, 0.1, 0.1, 0.1, 0.1, 0.1, 0.1, 0.1, 0.1, 0.1, 0.1));
    solve(&p);
    for (int i = 0; i < 12; i++) {
        assert_same(output_at(&p, "black", i), black[i] == '+' ? 1 : -1);
        assert_same(output_at(&p, "white", i), white[i] == '+' ? 1 : -1);
    }
    problem_release(&p);
}

/* In a lattice of equal spins a flip takes a number below p(4). */
static void expect_first_spin(float number, double spin)
{
    problem p = small_problem("ising", "sweeps=1");
    memset(give_zeros(&p, "black", PITH_SHAPE(2, 4)), 1, 8);
    memset(give_zeros(&p, "white", PITH_SHAPE(2, 4)), 1, 8);
    give(&p, "uniform", 4, NUMBERS(number, 0.5, 0.5, 0.5, 0.5, 0.5, 0.5, 0.5));
    solve(&p);
    assert_same(output_at(&p, "black", 0), spin);
    problem_release(&p);
}

static void test_ising(void **state)
{
    (void)state;
    expect_sweep("sweeps=1", "+-+-++---+--", "-+----+----+");
    expect_sweep("sweeps=1 variant=philox", "+++++++-++-+", "++++-++-++-+");
    const float p4 = (float)(17 - 12 * sqrt(2));
    expect_first_spin(p4, 1);
    expect_first_spin(nextafterf(p4, 0), -1);
}

static void test_ising_reaches_its_magnetisation(void **state)
{
    (void)state;
    if (test_backend_is("check"))
        skip(); /* it would emulate 100000 teams */
    problem p = small_problem("ising", "variant=philox alpha=0.8 sweeps=200");
    memset(give_zeros(&p, "black", PITH_SHAPE(128, 64)), 1, 8192);
    memset(give_zeros(&p, "white", PITH_SHAPE(128, 64)), 1, 8192);
    solve(&p);
    assert_same(sum_of(&p, "black") + sum_of(&p, "white"), 15636);
    problem_release(&p);
}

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

static void test_cbsfil(void **state)
{
    (void)state;
    problem p = small_problem("cbsfil", "");
    give(&p, "image", 3, NUMBERS(1, 2, 3, 4, 5, 6));
    solve(&p);
    assert_output(&p, "image", 1e-5, NUMBERS(0.148784, 1.403065, 2.628155, 4.477926, 5.733155, 6.911615));
    problem_release(&p);

    p = small_problem("cbsfil", "");
    give(&p, "image", 1, NUMBERS(1));
    solve(&p);
    assert_output(&p, "image", 1e-5, NUMBERS(0.861561));
    problem_release(&p);

    p = small_problem("cbsfil", "");
    ((float *)give_zeros(&p, "image", PITH_SHAPE(41, 41)))[20 * 41 + 20] = 1;
    solve(&p);
    for (int i = 0; i < 41 * 41; i++)
        assert_near(output_at(&p, "image", i),
                    3 * pow(sqrt(3) - 2, fabs(i % 41 - 20.0) + fabs(floor(i / 41.0) - 20)), 3e-6);
    problem_release(&p);

    p = small_problem("cbsfil", "");
    float *constant = give_zeros(&p, "image", PITH_SHAPE(12, 150));
    for (int i = 0; i < 12 * 150; i++)
        constant[i] = 7;
    solve(&p);
    for (int i = 0; i < 12 * 150; i++)
        assert_near(output_at(&p, "image", i), 7, 2e-5);
    problem_release(&p);
}

static void test_pool(void **state)
{
    (void)state;
#define WINDOW "height=3 width=3 kernel_h=3 kernel_w=3 stride_h=2 stride_w=2"
    problem p = small_problem("pool", WINDOW);
    give_shaped(&p, "dy", PITH_SHAPE(1, 1, 2, 2), NUMBERS(4, 8, 12, 16));
    solve(&p);
    assert_output(&p, "dx", 0, NUMBERS(1, 3, 2, 4, 10, 6, 3, 7, 4));
    problem_release(&p);

    p = small_problem("pool", WINDOW " variant=max_nhwc");
    give_shaped(&p, "dy", PITH_SHAPE(1, 2, 2, 1), NUMBERS(4, 8, 12, 16));
    give_shaped(&p, "x", PITH_SHAPE(1, 3, 3, 1), NUMBERS(1, 7, 2, 3, 5, 7, 6, 4, 0));
    solve(&p);
    assert_memory_equal(input(&p, "y"), ((float[]){7, 7, 6, 7}), 4 * sizeof(float));
    assert_output(&p, "dx", 0, NUMBERS(0, 12, 0, 0, 0, 24, 12, 0, 0));
    problem_release(&p);
}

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

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_resize),
        cmocka_unit_test(test_distort),
        cmocka_unit_test(test_depixel),
        cmocka_unit_test(test_ising),
        cmocka_unit_test(test_ising_reaches_its_magnetisation),
        cmocka_unit_test(test_aobench),
        cmocka_unit_test(test_cbsfil),
        cmocka_unit_test(test_pool),
        cmocka_unit_test(test_hypterm),
    };
    return test_run_on_device(tests, COUNT(tests));
}
