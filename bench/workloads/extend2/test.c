#include "workloads/fixture.h"

#include <string.h>

static void give_read(problem *p, const char *name, const char *length_name, const char *letters)
{
    enum { ROOM = 20, PADDING = 200 };
    static const char bases[] = "ACGTN";
    const size_t length = strlen(letters);
    double codes[ROOM];
    for (size_t j = 0; j < ROOM; j++)
        codes[j] = j < length ? (double)(strchr(bases, letters[j]) - bases) : PADDING;
    give(p, name, ROOM, codes, ROOM);
    give(p, length_name, 0, NUMBERS((double)length));
}

static void expect_alignment(const char *settings, const char *query, const char *target, double seed,
                             const double *results, pith_index count)
{
    static const char *const names[] = {"score",      "query_end",       "target_end",
                                        "full_score", "full_target_end", "max_offset"};
    problem p = small_problem("extend2", settings);
    give_read(&p, "query", "query_len", query);
    give_read(&p, "target", "target_len", target);
    give(&p, "seed_score", 0, NUMBERS(seed));
    solve(&p);
    for (pith_index k = 0; k < count; k++)
        assert_output(&p, names[k], 0, &results[k], 1);
    problem_release(&p);
}

static void test_extend2(void **state)
{
    (void)state;
    const char *query = "ACGTCAGTCCATGA";
    const char *target = "ACGTTTCAGTCCATGA";
    expect_alignment("band=100 zdrop=100", "ACGTA", "ACGTC", 10, NUMBERS(14, 4, 4, 10, 5, 0));
    expect_alignment("band=100 zdrop=100", "AAAA", "CCCC", 3, NUMBERS(3, 0, 0, 0, 1, 0));
    expect_alignment("band=100 zdrop=100", query, target, 20, NUMBERS(26, 14, 16, 26, 16, 2));
    expect_alignment("band=1 zdrop=100", query, target, 20, NUMBERS(24, 4, 4, -1, 0, 0));
    expect_alignment("band=100 zdrop=3", query, target, 20, NUMBERS(24, 4, 4, 8, 4, 0));

    solve_with("extend2", "n_pairs=9 max_query=1 max_target=1");
    solve_with("extend2", "n_pairs=30 del_open=0 ins_open=0 end_bonus=100 zdrop=0 band=4096");
    solve_with("extend2", "n_pairs=30 del_open=1 del_extend=3 ins_open=4 ins_extend=2 end_bonus=0 zdrop=7");
    solve_with("extend2", "n_pairs=30 del_open=100 del_extend=100 ins_open=100 ins_extend=100 zdrop=10000");
}

static void test_extend2_with_the_largest_scores(void **state)
{
    (void)state;
    double subst[25];
    for (int k = 0; k < 25; k++)
        subst[k] = k % 6 ? -128 + k : 127;
    problem p = small_problem("extend2", "max_query=1024 max_target=4096 band=4096 zdrop=0");
    give(&p, "query_len", 0, NUMBERS(1024));
    give(&p, "seed_score", 0, NUMBERS(1e6));
    give(&p, "subst", 5, subst, 25);
    solve(&p);
    assert_true(output_at(&p, "score", 0) > 1e6);
    problem_release(&p);
}

static void test_extend2_refuses(void **state)
{
    (void)state;
    const problem p = small_problem("extend2", "");
    assert_unusable(given(p, "query_len", 0, NUMBERS(75, 76)), "query_len[1] is 76");
    assert_unusable(given(p, "query_len", 0, NUMBERS(-7)), "query_len[0] is -7");
    assert_unusable(given(p, "target_len", 0, NUMBERS(0)), "target_len[0] is 0");
    assert_unusable(given(p, "seed_score", 0, NUMBERS(0)), "seed_score[0] is 0");
    assert_unusable(given(p, "query", 1, NUMBERS(4, 5)), "query[1, 0] is 5");
    assert_unusable(given(p, "target", 1, NUMBERS(255)), "target[0, 0] is 255");
}

WORKLOAD_TESTS(extend2, cmocka_unit_test(test_extend2),
               cmocka_unit_test(test_extend2_with_the_largest_scores),
               cmocka_unit_test(test_extend2_refuses));
