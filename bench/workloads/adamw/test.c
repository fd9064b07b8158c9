#include "harness/elements.h"
#include "harness/verify.h"
#include "workloads/fixture.h"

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

WORKLOAD_TESTS(adamw, cmocka_unit_test(test_adamw), cmocka_unit_test(test_adamw_from_rest));
