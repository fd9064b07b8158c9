/* Every workload passes at size small and at the edges of its parameters, and its check can fail. */
#include "fixture.h"
#include "harness/elements.h"
#include "harness/parameters.h"
#include "harness/verify.h"

#include <string.h>

static void test_every_variant_passes(void **state)
{
    (void)state;
    for_each_variant(solve);
}

static void test_boundary_parameters_pass(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"stream", "n=1"},
        {"stream", "n=1 variant=dot"},
        {"stream", "n=257 scalar=-1e308"},
        {"norm2", "n=1"},
        {"norm2", "n=4"},
        {"softmax", "rows=1 cols=1"},
        {"softmax", "rows=9 cols=1024"},
        {"softmax", "rows=3 cols=1025"},
        {"softmax", "rows=2 cols=65536"},
        {"softmax", "rows=2 cols=65536 variant=row"},
        {"wordcount", "n=1"},
        {"wordcount", "n=16"},
        {"wordcount", "n=17"},
        {"wordcount", "n=448"},
        {"wordcount", "n=449"},
        {"wordcount", "n=450"},
        {"stencil1d", "n=1 radius=1"},
        {"stencil1d", "n=3 radius=64"},
        {"stencil1d", "n=3584 radius=64"},
        {"stencil1d", "n=3585 radius=64"},
        {"michalewicz", "n=1 dim=1"},
        {"michalewicz", "n=257 dim=32"},
        {"projectile", "n=1"},
        {"projectile", "n=256"},
        {"haversine", "n=1"},
        {"damage", "n=9 slots=1"},
        {"damage", "n=9 slots=1 variant=tree"},
        {"damage", "n=1 slots=1024"},
        {"damage", "n=9217 slots=1024"},
        {"damage", "n=9217 slots=1024 variant=tree"},
        {"complex", "n=1 seed=2147483647"},
        {"complex", "n=257 variant=f64"},
        {"reverse", "n=1 passes=1"},
        {"reverse", "n=4096 passes=3"},
        {"adam", "n=1 steps=1 beta1=0 beta2=0 decay=0 eps=1 grad_scale=65536"},
        {"adam", "n=33 steps=10000 lr=0.1 beta1=0.999 decay=1 eps=1e-20 grad_scale=1"},
        {"adam", "n=33 steps=10000 eps=1e-20 variant=outside"},
    };
    for (size_t k = 0; k < COUNT(cases); k++) {
        problem p = small_problem(cases[k][0], cases[k][1]);
        solve(&p);
        problem_release(&p);
    }
}

/* The check must name the one element that was replaced. */
static void assert_caught(const problem *p, const array *a, pith_index i, double wrong)
{
    const size_t size = (size_t)pith_type_size(a->spec->type);
    char *element = (char *)a->after.data + (size_t)i * size;
    uint64_t right; /* as bits, since a double cannot hold every integer */
    memcpy(&right, element, size);
    set_number_at(a->spec->type, a->after.data, i, wrong);
    assert_outcome(verify(p), FAILED, element_phrase(a, i).text);
    memcpy(element, &right, size);
}

/* A small relative error, or 1 in an integer; more for an output whose tolerance does not shrink with its
 * value. */
static double error_to_catch(const problem *p, const array *a, double right)
{
    static const struct {
        const char *workload, *output; /* NULL for every output */
        double error;
    } coarse[] = {
        {"geodesic", NULL, 100},
        {"degrid", NULL, 5e-3},
        {"haccmk", NULL, 2e-3},
        {"cobahh", "v", 2e-6},
        {"cobahh", "m", 2e-5},
        {"cobahh", "h", 2e-5},
        {"cobahh", "n", 2e-5},
        {"pso", "position", 0.5},
        {"pso", "velocity", 0.5},
        {"pso", "personal_best", 0.5},
        {"pso", "global_best", 0.5},
        {"pso", "trace", 4}, /* a tie may be decided either way */
        {"aop", "beta", 1e-4},
        {"aop", "cashflow", 1e-9},
        {"pool", NULL, 1e-5},
        {"hypterm", NULL, 1e-13},
        {"cbsfil", NULL, 6e-3},
        {"rainflow", "records", 1e-15},
        {"page-rank", "max_change", 1e-6},
    };
    if (is_variant(p, "bilinear_u16") || is_variant(p, "bilinear_u32"))
        return a->spec->type == PITH_U16 ? 4 : 0x1p18;
    for (size_t k = 0; k < COUNT(coarse); k++)
        if (!strcmp(coarse[k].workload, p->workload->name) &&
            (!coarse[k].output || !strcmp(coarse[k].output, a->spec->name)))
            return coarse[k].error;
    return is_real_type(a->spec->type) ? right * (a->spec->type == PITH_F32 ? 1e-3 : 1e-8) : 1;
}

static void tamper_with_outputs(problem *p)
{
    solve(p);
    FOR_ARRAYS(k, p, OUTPUT) {
        const array *a = &p->arrays[k];
        const pith_index last = array_count(a) - 1;
        const pith_index places[] = {0, last / 2, last};
        for (int place = 0; place < 3; place++) {
            pith_index i = places[place];
            double right = number_at(a->spec->type, a->after.data, i);
            assert_caught(p, a, i, right + error_to_catch(p, a, right));
            if (is_real_type(a->spec->type)) {
                assert_caught(p, a, i, NAN);
                assert_caught(p, a, i, INFINITY);
            }
        }
    }
    assert_done(verify(p));
}

static void test_a_wrong_element_fails(void **state)
{
    (void)state;
    for_each_variant(tamper_with_outputs);
}

static const workload *genuine;
static int calls;

static pith_status run_only_the_warm_up(trial *t)
{
    return calls++ ? PITH_OK : genuine->run(t);
}

/* The right answers that the warm-up leaves behind must not earn the timed repetition a PASS. */
static void skip_the_timed_kernels(problem *p)
{
    static workload lazy;
    genuine = p->workload;
    lazy = *genuine;
    lazy.run = run_only_the_warm_up;
    p->workload = &lazy;
    calls = 0;
    result r = attempt(p);
    assert_int_equal(calls, 2);
    assert_int_equal(r.verdict, VERDICT_FAIL);
    assert_true(r.has_outputs);
}

static void test_an_untouched_output_fails(void **state)
{
    (void)state;
    for_each_variant(skip_the_timed_kernels);
}

static void test_adam_with_the_wrong_epsilon_fails(void **state)
{
    (void)state;
    problem p = small_problem("adam", "eps=1e-10");
    solve(&p);
    assert_done(set_parameter(&p, "eps", "1e-8"));
    assert_outcome(verify(&p), FAILED, "p[");
    problem_release(&p);
}

static void test_projectile_with_height_times_g_fails(void **state)
{
    (void)state;
    problem p = small_problem("projectile", "");
    solve(&p);
    float *flight = output(&p, "flight")->after.data;
    for (pith_index i = 0; i < whole(&p, "n"); i++)
        flight[5 * i + 4] *= 9.81F * 9.81F;
    assert_outcome(verify(&p), FAILED, "flight[0, 4]");
    problem_release(&p);
}

static void test_haversine_in_single_precision_fails(void **state)
{
    (void)state;
    problem p = small_problem("haversine", "");
    solve(&p);
    assert_caught(&p, output(&p, "distance"), 0, (float)output_at(&p, "distance", 0));
    problem_release(&p);
}

static void test_a_long_sum_passes_but_not_without_a_block(void **state)
{
    (void)state;
    enum { BLOCK = 256, FIRST = 1000000 };
    problem p = small_problem("stream", "variant=dot n=4000037");
    solve(&p);
    const double *b = input(&p, "b");
    const double *c = input(&p, "c");
    double block = 0;
    for (int i = FIRST; i < FIRST + BLOCK; i++)
        block += b[i] * c[i];
    assert_caught(&p, output(&p, "sum"), 0, output_at(&p, "sum", 0) - block);
    problem_release(&p);

    p = small_problem("norm2", "n=4000037");
    solve(&p);
    const float *x = input(&p, "x");
    block = 0;
    for (int i = FIRST; i < FIRST + BLOCK; i++)
        block += x[i] * x[i];
    assert_caught(&p, output(&p, "norm"), 0, sqrt(pow(output_at(&p, "norm", 0), 2) - block));
    problem_release(&p);
}

static double dot_on(problem *p, const char *name, int threads)
{
    pith_device *device = NULL;
    assert_ok(pith_device_open_with(name, &(pith_device_options){.threads = threads}, &device));
    assert_int_equal(run_trial(p, device, (trial_options){.repetitions = 1}).verdict, VERDICT_PASS);
    pith_device_close(device);
    return output_at(p, "sum", 0);
}

static void test_dot_has_the_same_bits_everywhere(void **state)
{
    (void)state;
    static const char *const settings[] = {"variant=dot n=255", "variant=dot", "variant=dot n=3000017"};
    for (int k = 0; k < 3; k++) {
        problem p = small_problem("stream", settings[k]);
        solve(&p);
        double here = output_at(&p, "sum", 0);
        assert_true(dot_on(&p, "serial", 0) == here);
        for (int threads = 1; threads <= 7; threads += 2)
            assert_true(dot_on(&p, "openmp", threads) == here);
        problem_release(&p);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_every_variant_passes),
        cmocka_unit_test(test_boundary_parameters_pass),
        cmocka_unit_test(test_a_wrong_element_fails),
        cmocka_unit_test(test_an_untouched_output_fails),
        cmocka_unit_test(test_adam_with_the_wrong_epsilon_fails),
        cmocka_unit_test(test_projectile_with_height_times_g_fails),
        cmocka_unit_test(test_haversine_in_single_precision_fails),
        cmocka_unit_test(test_a_long_sum_passes_but_not_without_a_block),
        cmocka_unit_test(test_dot_has_the_same_bits_everywhere),
    };
    return test_run_on_device(tests, COUNT(tests));
}
