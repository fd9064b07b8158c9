#include "harness/verify.h"
#include "workloads/fixture.h"

#include <string.h>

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

static void test_depixel_boundaries(void **state)
{
    (void)state;
    solve_with("depixel", "width=1 height=1");
    solve_with("depixel", "width=1 height=33 amplitude=1e-300");
    solve_with("depixel", "width=257 height=1 amplitude=1");
    solve_with("depixel", "width=512 height=32");
    solve_with("depixel", "width=1025 height=35 amplitude=0.12");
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

static void test_depixel_refuses(void **state)
{
    (void)state;
    assert_value_refused("depixel", "image", 2.5, "image[52, 74, 2] is 2.5");
    assert_unusable(small_problem("depixel", "width=32768 height=32769"), "width * height <= 2^30");
}

WORKLOAD_TESTS(depixel, cmocka_unit_test(test_depixel), cmocka_unit_test(test_depixel_boundaries),
               cmocka_unit_test(test_depixel_of_two_colours),
               cmocka_unit_test(test_depixel_with_a_colour_off_by_one_fails),
               cmocka_unit_test(test_depixel_refuses));
