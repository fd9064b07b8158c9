/* page-rank, channelsum, lrn and adamw: known answers, boundaries, likely mistakes, and inputs that are
 * refused. */
#include "fixture.h"
#include "harness/elements.h"
#include "harness/parameters.h"
#include "harness/verify.h"

/* What passes with one value of a parameter must fail as the answer for another. */
static void assert_check_sees(problem p, const char *name, const char *value, const char *cause)
{
    solve(&p);
    assert_done(set_parameter(&p, name, value));
    assert_outcome(verify(&p), FAILED, cause);
    problem_release(&p);
}

/* ---- page-rank ---- */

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

/* ---- channelsum ---- */

static problem images(const char *settings, pith_shape shape, const double *values, pith_index count)
{
    problem p = small_problem("channelsum", settings);
    give_shaped(&p, "x", shape, values, count);
    return p;
}

static void expect_sums(problem p, const double *sums, pith_index channels, const double *squares,
                        pith_index count)
{
    solve(&p);
    assert_output(&p, "sum", 0, sums, channels);
    assert_output(&p, "sumsq", 0, squares, count);
    problem_release(&p);
}

static void test_channelsum(void **state)
{
    (void)state;
    static const double ramp[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11};
    expect_sums(images("variant=nchw", PITH_SHAPE(2, 2, 1, 3), ramp, 12), NUMBERS(24, 42), NUMBERS(154, 352));
    expect_sums(images("variant=nhwc", PITH_SHAPE(2, 1, 3, 2), ramp, 12), NUMBERS(30, 36), NUMBERS(220, 286));
    assert_unusable(images("", PITH_SHAPE(1, 1, 1, 2), NUMBERS(255, 256)), "x[0, 0, 0, 1] is 256");
    assert_unusable(images("variant=nhwc", PITH_SHAPE(1, 1, 1, 1), NUMBERS(-1)), "x[0, 0, 0, 0] is -1");

    solve_with("channelsum", "batch=1 channels=1 height=1 width=1");
    solve_with("channelsum", "batch=1 channels=1 height=1 width=1 variant=nhwc");
    solve_with("channelsum", "batch=1 channels=2049 height=9 width=11 variant=nhwc");
}

static void test_channelsum_beyond_32_bits(void **state)
{
    (void)state;
    enum { VALUES = 2 * 224 * 224 };
    double *white = test_zeros(VALUES, sizeof *white);
    for (int i = 0; i < VALUES; i++)
        white[i] = 255;
    expect_sums(images("variant=nchw", PITH_SHAPE(2, 1, 224, 224), white, VALUES), NUMBERS(25589760),
                NUMBERS(6525388800));
    expect_sums(images("variant=nhwc", PITH_SHAPE(2, 224, 224, 1), white, VALUES), NUMBERS(25589760),
                NUMBERS(6525388800));
    /* On a CPU these planes are a team's each, but for the limit on a partial sum. */
    solve_with("channelsum", "batch=4 channels=2 height=500 width=500");
}

/* ---- lrn ---- */

static problem three_channels(const char *settings, const double *x, pith_index count)
{
    problem p = small_problem("lrn", settings);
    give_shaped(&p, "x", PITH_SHAPE(1, 3, 1, 1, 1), x, count);
    return p;
}

static void test_lrn(void **state)
{
    (void)state;
    problem p = three_channels("window=3 alpha=3", NUMBERS(1, 2, 3));
    solve(&p);
    assert_output(&p, "y", 1e-6, NUMBERS(0.26084743, 0.26239862, 0.41450066));
    problem_release(&p);

    p = three_channels("window=3 alpha=3 variant=backward", NUMBERS(1, 2, 3));
    give_shaped(&p, "dy", PITH_SHAPE(1, 3, 1, 1, 1), NUMBERS(1, -1, 2));
    solve(&p);
    assert_output(&p, "dx", 3e-6, NUMBERS(0.22187544, -0.38678644, 0.08858865));
    problem_release(&p);

    assert_unusable(small_problem("lrn", "window=4"), "an odd window");
    assert_unusable(three_channels("", NUMBERS(1, INFINITY, 3)), "x[0, 1, 0, 0, 0] is inf");
    assert_check_sees(small_problem("lrn", "alpha=0"), "alpha", "0.000122", "y[");
    assert_check_sees(small_problem("lrn", "window=3 alpha=1.2 variant=backward"), "window", "5", "dx[");
}

static void test_lrn_boundaries(void **state)
{
    (void)state;
    solve_with("lrn", "batch=1 channels=1 depth=1 height=1 width=1");
    solve_with("lrn", "batch=1 channels=67 depth=1 height=1 width=513 variant=backward");
    solve_with("lrn", "window=15 channels=67 alpha=100 k=0.01 beta=2");
    solve_with("lrn", "window=15 channels=67 alpha=100 k=0.01 beta=2 variant=backward");
    solve_with("lrn", "window=1 alpha=0 k=100 beta=0 variant=backward");

    problem p =
        three_channels("window=15 alpha=100 k=0.01 beta=2 variant=backward", NUMBERS(1e8, -1e-30, -1e8));
    give_shaped(&p, "dy", PITH_SHAPE(1, 3, 1, 1, 1), NUMBERS(1e-8, 1e8, 1e8));
    solve(&p);
    problem_release(&p);
}

/* ---- adamw ---- */

static void test_adamw(void **state)
{
    (void)state;
    problem p = small_problem("adamw", "");
    give(&p, "weight", 0, NUMBERS(1, -0.5, 0.25, 0));
    give(&p, "grad", 0, NUMBERS(0.5, -1, 0.1, 0.8));
    give(&p, "m_code", 0, NUMBERS(0x77, 0x2C));
    give(&p, "v_code", 0, NUMBERS(0x00, 0xF3));
    give(&p, "m_scale", 0, NUMBERS(0.1));
    give(&p, "v_scale", 0, NUMBERS(0.001));
    solve(&p);
    static const double weights[] = {0.99909548, -0.49902483, 0.24902871, -0.00031732};
    for (int i = 0; i < 4; i++)
        assert_true(fabs(output_at(&p, "weight", i) - weights[i]) < 2e-7 * fabs(weights[i]) + 1e-8);
    assert_output(&p, "m_scale", 1e-6, NUMBERS(0.1));
    assert_output(&p, "v_scale", 1e-6, NUMBERS(0.001639));
    assert_output(&p, "m_code", 0, NUMBERS(0x0C, 0xCC));
    assert_output(&p, "v_code", 0, NUMBERS(0x92, 0xF2));

    /* HeCBench's mistake: every high half is stored as 0. */
    set_number_at(PITH_U8, output(&p, "m_code")->after.data, 1, 0x0C);
    assert_outcome(verify(&p), FAILED, "m_code[1] is 12, not 204");
    problem_release(&p);

    solve_with("adamw", "pairs=1 beta1=0 beta2=0 eps=1 weight_decay=0");
    solve_with("adamw", "pairs=64 step=1e9 lr=0.1 beta1=0.99 eps=1e-12 weight_decay=1");
    solve_with("adamw", "pairs=161 step=7 lr=1e-30");
    assert_check_sees(small_problem("adamw", "pairs=65 weight_decay=0"), "weight_decay", "0.01", "weight[");
    assert_unusable(given(small_problem("adamw", "pairs=1"), "v_scale", 0, NUMBERS(-1)), "v_scale[0] is -1");
    assert_unusable(given(small_problem("adamw", ""), "grad", 0, NUMBERS(1, 2, 3)), "(2 * pairs) = (4)");
}

/* From rest, with a block each of gradients that are zero, negative, faint, too faint to square, and huge. */
static problem blocks_from_rest(const char *settings)
{
    static const double sizes[] = {0, -1, 1e-8, 1e-25, 1e18};
    enum { BLOCK = 128, WEIGHTS = 4 * BLOCK + 6 };
    double grad[WEIGHTS];
    for (int i = 0; i < WEIGHTS; i++)
        grad[i] = sizes[i / BLOCK] * (i % BLOCK + 1) / BLOCK;
    problem p = given(small_problem("adamw", settings), "grad", 0, grad, WEIGHTS);
    give(&p, "m_scale", 0, NUMBERS(0, 0, 0, 0, 0));
    give(&p, "v_scale", 0, NUMBERS(0, 0, 0, 0, 0));
    return p;
}

static void test_adamw_from_rest(void **state)
{
    (void)state;
    problem p = blocks_from_rest("");
    solve(&p);
    assert_output(&p, "m_scale", 1e-6, NUMBERS(0, 0.1, 1e-9, 1e-26, 1e17 * 6 / 128));
    assert_true(output_at(&p, "m_code", 0) == 0x77 && output_at(&p, "v_code", 0) == 0);
    assert_true(output_at(&p, "m_code", 127) == 0 && output_at(&p, "v_code", 127) == 0xFF);
    problem_release(&p);
    assert_check_sees(blocks_from_rest("eps=1e-10"), "eps", "1e-8", "weight[2");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_page_rank),  cmocka_unit_test(test_page_rank_refuses),
        cmocka_unit_test(test_channelsum), cmocka_unit_test(test_channelsum_beyond_32_bits),
        cmocka_unit_test(test_lrn),        cmocka_unit_test(test_lrn_boundaries),
        cmocka_unit_test(test_adamw),      cmocka_unit_test(test_adamw_from_rest),
    };
    return test_run_on_device(tests, COUNT(tests));
}
