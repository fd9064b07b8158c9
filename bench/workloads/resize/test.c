#include "workloads/fixture.h"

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

static void test_resize_boundaries(void **state)
{
    (void)state;
    solve_with("resize", "channels=1 in_width=1 in_height=1 out_width=1 out_height=1");
    solve_with("resize", "channels=8 in_width=16384 in_height=1 out_width=16383 out_height=2");
    solve_with("resize", "channels=1 in_width=2 in_height=16384 out_width=1025 out_height=3");
    solve_with("resize",
               "channels=9 in_width=16383 in_height=2 out_width=16384 out_height=5 variant=nearest_u16");
}

static void test_resize_with_other_parameters_fails(void **state)
{
    (void)state;
    assert_check_sees(small_problem("resize", "variant=nearest_u8"), "variant", "bilinear_u8", ", not ");
}

WORKLOAD_TESTS(resize, cmocka_unit_test(test_resize), cmocka_unit_test(test_resize_boundaries),
               cmocka_unit_test(test_resize_with_other_parameters_fails));
