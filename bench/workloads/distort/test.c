#include "workloads/fixture.h"

#include <string.h>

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

static void test_distort_boundaries(void **state)
{
    (void)state;
    solve_with("distort", "width=4 height=4 k=0.1");
    solve_with("distort", "width=16384 height=4 k=0.1");
    solve_with("distort", "width=5 height=16384 k=1e-9");
    solve_with("distort", "width=200 height=33 k=0.0001");
}

static void test_distort_with_other_parameters_fails(void **state)
{
    (void)state;
    assert_check_sees(small_problem("distort", ""), "k", "0.00101", ", not ");
}

static void test_distort_refuses(void **state)
{
    (void)state;
    problem p = small_problem("distort", "");
    give_zeros(&p, "src", PITH_SHAPE(8, 8, 4));
    assert_outcome(complete(&p), REFUSED, "src has shape (8, 8, 4)");
    problem_release(&p);
}

WORKLOAD_TESTS(distort, cmocka_unit_test(test_distort), cmocka_unit_test(test_distort_boundaries),
               cmocka_unit_test(test_distort_with_other_parameters_fails),
               cmocka_unit_test(test_distort_refuses));
