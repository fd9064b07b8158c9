#include "workloads/fixture.h"

static problem three_pages(const char *settings)
{
    return given(small_problem("page-rank", settings), "links", 3, NUMBERS(0, 1, 1, 0, 0, 1, 1, 0, 0));
}

static void test_page_rank(void **state)
{
    (void)state;
    problem p = three_pages("iterations=1");
    solve(&p);
    assert_output(&p, "rank", 3e-6, NUMBERS(0.333333, 0.191667, 0.475));
    problem_release(&p);

    p = three_pages("iterations=2");
    solve(&p);
    assert_output(&p, "rank", 3e-6, NUMBERS(0.45375, 0.191667, 0.354583));
    assert_output(&p, "max_change", 5e-6, NUMBERS(0.141667, 0.120417));
    problem_release(&p);

    p = three_pages("iterations=100");
    solve(&p);
    assert_output(&p, "rank", 3e-6, NUMBERS(0.38779, 0.214811, 0.3974));
    assert_true(output_at(&p, "max_change", 99) < 1e-6);
    problem_release(&p);

    solve_with("page-rank", "n_pages=2 iterations=1 damping=0 link_divisor=1");
    solve_with("page-rank", "n_pages=512 iterations=2 damping=0.95 link_divisor=1e9");
    solve_with("page-rank", "n_pages=4100 iterations=1 link_divisor=2");
    assert_check_sees(small_problem("page-rank", ""), "iterations", "6", "rank[");
}

static void test_page_rank_refuses(void **state)
{
    (void)state;
    const problem p = small_problem("page-rank", "");
    assert_unusable(given(p, "links", 2, NUMBERS(0, 2, 1, 0)), "links[0, 1] is 2");
    assert_unusable(given(p, "links", 2, NUMBERS(0, 1, 0, 0)), "row 1 of links is empty");
    assert_unusable(given(p, "links", 3, NUMBERS(0, 1, 1, 1, 0, 1)), "(n_pages, n_pages)");
    assert_unusable(given(three_pages(""), "out_degree", 0, NUMBERS(2, 0, 1)), "out_degree[1] is 0");
    assert_unusable(given(three_pages(""), "rank", 0, NUMBERS(1, 1, 0)), "rank[2] is 0");
}

WORKLOAD_TESTS(page_rank, cmocka_unit_test(test_page_rank), cmocka_unit_test(test_page_rank_refuses));
