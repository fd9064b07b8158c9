/* What holds for every variant of every workload: it passes at size small with its stored bits, and its check
 * can fail. */
#include "digests.h"
#include "fixture.h"
#include "harness/elements.h"
#include "harness/result_json.h"
#include "harness/verify.h"

#include <inttypes.h>
#include <string.h>

static int wrong_digests;

static void solve_with_stored_bits(problem *p, const char *settings)
{
    solve(p);
    const uint64_t found = outputs_digest(p);
    for (const stored_digest *each = digests; each < digests + COUNT(digests); each++)
        if (!strcmp(each->workload, p->workload->name) && !strcmp(each->settings, settings) &&
            each->digest == found)
            return;
    wrong_digests++;
    print_error("digests.h lacks {\"%s\", \"%s\", 0x%016" PRIX64 "},\n", p->workload->name, settings, found);
}

static void solve_variant(problem *p)
{
    solve_with_stored_bits(p, variant_of(p));
}

static void test_every_variant_passes_with_its_stored_bits(void **state)
{
    (void)state;
    for_each_variant(solve_variant);
    for (const stored_digest *each = digests; each < digests + COUNT(digests); each++)
        if (strchr(each->settings, '=')) {
            PITH_SCOPED(problem) p = small_problem(each->workload, each->settings);
            solve_with_stored_bits(&p, each->settings);
        }
    assert_int_equal(wrong_digests, 0);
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
        {"euler", "state", 1e-11},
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

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_every_variant_passes_with_its_stored_bits),
        cmocka_unit_test(test_a_wrong_element_fails),
        cmocka_unit_test(test_an_untouched_output_fails),
    };
    return test_run_on_device(tests, COUNT(tests));
}
