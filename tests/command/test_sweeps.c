/* Long runs: sweeps, measured limits, interruptions, and the reference that several devices share. */
#include "harness/trial_group.h"
#include "shell.h"
#include "workloads/catalog.h"

#include <string.h>

#define RUN "pith run --size small --repeat 1 "

/* Requires the values of one member in all the results, such as "1 2 4". */
static void assert_values(const char *path, const char *expected)
{
    phrase values = {0};
    for (size_t k = 0; k < json_array_size(json_at("results")); k++) {
        phrase place = {0};
        append(&place, "results/%zu/%s", k, path);
        append_item(&values, " ", "%g", json_number_value(json_at(place.text)));
    }
    assert_string_equal(values.text, expected);
}

static void test_sweeps(void **state)
{
    (void)state;
    shell(0, RUN "norm2 --sweep n=3,1..5,1e2..1e4:10 --json -");
    assert_values("params/n", "3 1 2 4 5 100 1000 10000");
    assert_true(json_is_true(json_at("complete")));
    shell(0, RUN "stream --set n=9 --sweep scalar=0.5..2 --backend serial,openmp --threads 2..3 --json -");
    assert_values("params/scalar", "0.5 0.5 0.5 1 1 1 2 2 2");
    assert_values("compute_units", "1 2 3 1 2 3 1 2 3");
    shell(0, RUN "softmax norm2 --sweep rows=1,2 --sweep cols=3,4 --backend openmp --threads 1,2");
    assert_contains(shell_out, "rows=2 cols=3 threads=1");
    assert_contains(shell_out, "10 passed");

    static const char *const refusals[][2] = {
        {"--sweep n=5..1", "0 < FIRST <= LAST"},
        {"--sweep n=1..9:1", "FACTOR > 1"},
        {"--sweep n=1..9:1.000001", "at most 1000 values"},
        {"--sweep n=1,,2", "parameter n must be a whole number"},
        {"--sweep n=1,2 --set n=3", "both --sweep and --set"},
        {"--sweep m=1,2", "the nearest is 'n'"},
        {"--sweep threads=1,2", "write --threads 1,2"},
        {"--sweep n=1,2 --save d", "no sweep"},
        {"--threads 1,2", "needs --backend openmp"},
        {"--threads 2,0", "from 1 to 4096, not '0'"},
    };
    for (size_t k = 0; k < COUNT(refusals); k++) {
        phrase line = {0};
        append(&line, RUN "norm2 %s", refusals[k][0]);
        assert_refused(line.text, refusals[k][1]);
    }
}

static void test_limits(void **state)
{
    (void)state;
    shell(0, RUN "norm2 --limits --json -");
    assert_string_equal(text_at("limits/0/device"), text_at("results/0/device"));
    assert_true(json_real_value(json_at("limits/0/bytes_per_second")) > 0);
    assert_true(json_real_value(json_at("limits/0/f32_per_second")) > 0);
    assert_true(json_real_value(json_at("limits/0/f64_per_second")) > 0);
    assert_string_equal(text_at("results/0/bound"), "memory");
    assert_string_equal(text_at("results/0/precision"), "f32");
}

/* The run reads its input once for each case. The second time it waits on the pipe, until the signal comes.
 */
static void interrupt(const char *signal, int number, const char *options)
{
    shell(128 + number,
          "rm -f text; mkfifo text; "
          "{ echo one two >text; until grep -q count=2 *.csv*; do sleep 0.05; done; kill -%s $(cat pid); } "
          "2>/dev/null & "
          "sh -c 'echo $$ >pid; exec env --default-signal " RUN
          "wordcount --sweep n=8,9 --input text=text %s'",
          signal, options);
}

static void test_an_interrupted_run_keeps_its_results(void **state)
{
    (void)state;
    interrupt("INT", 2, "--json - --csv r.csv");
    assert_contains(shell_err, "interrupted; the finished results are in 'r.csv'");
    assert_values("outputs/count", "2");
    assert_true(json_is_false(json_at("complete")));

    shell(0, "rm r.csv");
    interrupt("KILL", 9, "--json r.json --csv r.csv");
    shell(0, "echo earlier >r.csv; cat r.json");
    assert_values("outputs/count", "2");

    interrupt("TERM", 15, "--csv r.csv");
    assert_contains(shell_err, "are in 'r.csv.partial'");
    shell(0, "grep -q earlier r.csv && " RUN
             "norm2 --csv r.csv && grep -q norm2 r.csv && ! test -e r.csv.partial");
}

static int passes;
static int computations;
static bool reads_outputs;

static void compute_middle(const problem *p, void *middle)
{
    computations++;
    *(int32_t *)middle = ((const int32_t *)input(p, "data"))[1];
}

static void counted_check(const problem *p, findings *found)
{
    passes++;
    const int32_t *middle = reference_once(found, 1, sizeof *middle, compute_middle);
    const int32_t *data = reads_outputs ? output_elements(p, "data") : NULL;
    if (data)
        expect_that(found, output(p, "data"), 1, data[1] == *middle, "the middle stays");
    else
        reverse_check(p, found);
}

static void test_devices_share_a_pass_of_the_reference(void **state)
{
    (void)state;
    workload counted = reverse_workload;
    counted.check = counted_check;
    problem p = small_problem("reverse", "n=3 passes=1");
    p.workload = &counted;
    assert_done(complete(&p));
    static trial_group b;
    for (int round = 0; round < 2 * 4; round++) {
        const int wrong = round / 2;
        reads_outputs = round % 2;
        passes = computations = 0;
        for (int k = 0; k < 4; k++)
            assert_true(trial_group_run(&b, &p, pith_host(), 1));
        ((int32_t *)b.problems[wrong].arrays[0].after.data)[1] = 7;
        trial_group_verify(&b);
        assert_int_equal(passes, reads_outputs ? 2 : 1);
        assert_int_equal(computations, 1);
        for (int k = 0; k < 4; k++)
            assert_int_equal(b.results[k].verdict, k == wrong ? VERDICT_FAIL : VERDICT_PASS);
        assert_contains(b.results[wrong].reason.text, "data[1] is 7");
        assert_true(b.results[wrong].seconds.median == 0);
        trial_group_clear(&b);
    }
    problem_release(&p);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        shell_test(test_sweeps),
        shell_test(test_limits),
        shell_test(test_an_interrupted_run_keeps_its_results),
        cmocka_unit_test(test_devices_share_a_pass_of_the_reference),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
