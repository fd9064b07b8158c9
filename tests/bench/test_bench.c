/* pith-bench, as a user runs it. */
#include "command/shell.h"

#include <string.h>

#define BENCH "pith-bench --backend openmp --threads 2 --size small --milliseconds 1 --modules '" MODULES "' "

static void the_plain_peer_agrees_on_every_workload(void **state)
{
    (void)state;
    enum { WORKLOADS = 11 };
    shell(0, BENCH "--peers plain-openmp --json - suite | tee suite.json");
    assert_int_equal(json_array_size(json_at("results")), 2 * WORKLOADS);
    size_t k;
    json_t *entry;
    json_array_foreach(json_at("results"), k, entry) {
        assert_string_equal(json_string_value(json_object_get(entry, "implementation")),
                            k % 2 ? "plain-openmp" : "pith");
        assert_string_equal(json_string_value(json_object_get(entry, "verdict")), "PASS");
        assert_true(json_integer_value(json_object_get(entry, "repetitions")) >= 5);
    }
    shell(0, "pith compare suite.json");
    assert_contains(shell_out, "plain-openmp");
}

static void the_loops_are_scored_against_the_plain_peer(void **state)
{
    (void)state;
    shell(0, BENCH "--peers plain-openmp --json loops.json loops >table && tail -n 2 table");
    assert_contains(shell_out, "the faster of Kokkos and the plain code     57 of 57");

    /* The table's mean and worst are those of the results, to its two decimals. */
    shell(0, "set -- $(tail -n 1 table | cut -c 53-) && jq -e --argjson mean $1 --argjson worst $2 '"
             "[.results | group_by(.workload)[] | .[1].seconds.median / .[0].seconds.median] | "
             "[(map(log) | add / length | exp) - $mean, min - $worst] | all(fabs < 0.006)' loops.json");
    shell(0, "pith compare loops.json");
    assert_contains(shell_out, "plain-openmp");
}

static void a_loop_beyond_the_cache_gets_its_share_of_the_bandwidth(void **state)
{
    (void)state;
    const pith_index cache = pith_device_describe(pith_host())->cache_bytes;
    shell(0, BENCH "--peers none --json loops.json jacobi_1d first_minimum:n=%.0f", (double)cache / 8 + 5e6);
    assert_contains(shell_out, "if only streaming     1 of 2");
    shell(0, "jq -e '.limits[0].bytes_per_second > 0' loops.json && pith compare loops.json loops.json");
}

static void a_wrong_loop_fails_and_the_others_go_on(void **state)
{
    (void)state;
    shell(1, BENCH "--peers openblas first_difference escape_time inner_product gemm");
    assert_contains(shell_err, "3 failed, the first being first_difference by openblas: x[999] is");
    assert_contains(shell_out, "1 of 1001 are wrong");
    assert_contains(shell_out, "1349 of 1349 are wrong");
    assert_contains(shell_out, "q[0] is -nan");
    assert_contains(shell_out, "\ngemm ");
}

static void a_wrong_answer_or_an_error_is_a_fail_without_a_time(void **state)
{
    (void)state;
    static const char *const reasons[] = {"result[0] is", "no licence",     "y[0] is",      "index[0] is",
                                          "sums[0] is",   "no permutation", "key before it"};
    shell(1, BENCH "--peers openblas --json - vector algorithms");
    assert_contains(shell_err, "7 failed, the first being dot by openblas");
    for (size_t k = 0; k < sizeof reasons / sizeof *reasons; k++) {
        const json_t *of_pith = json_array_get(json_at("results"), 2 * k);
        const json_t *of_peer = json_array_get(json_at("results"), 2 * k + 1);
        assert_string_equal(json_string_value(json_object_get(of_pith, "verdict")), "PASS");
        assert_string_equal(json_string_value(json_object_get(of_peer, "verdict")), "FAIL");
        assert_contains(json_string_value(json_object_get(of_peer, "reason")), reasons[k]);
        assert_true(json_is_null(json_object_get(of_peer, "seconds")));
    }
}

static void an_absent_or_broken_module_is_listed_as_missing(void **state)
{
    (void)state;
    shell(0, "echo text > kokkos_openmp.so && " BENCH
             "--modules . --peers kokkos,plain-openmp --json - runtime");
    assert_int_equal(json_array_size(json_at("missing")), 2);
    assert_contains(text_at("missing/0/reason"), "./kokkos_openmp.so");
    assert_string_equal(text_at("missing/1/implementation"), "plain-openmp");
    assert_contains(text_at("missing/1/reason"), "is not built");
    assert_string_equal(text_at("results/1/workload"), "device-copy");
}

static void settings_choose_the_run(void **state)
{
    (void)state;
    shell(0, BENCH "--peers none --json - scan:n=1e3,variant=f64");
    assert_int_equal(json_array_size(json_at("results")), 1);
    assert_string_equal(text_at("results/0/params/variant"), "f64");
    assert_int_equal(json_integer_value(json_at("results/0/bytes")), 16000);
}

static void a_case_that_does_not_fit_loses_no_other_result(void **state)
{
    (void)state;
    if (pith_device_describe(pith_host())->memory_bytes > 24LL << 34)
        skip();
    shell(1, BENCH "--peers none --json - dot stream:n=17179869184 norm");
    assert_contains(shell_err, "1 failed, the first being stream by its set-up");
    assert_string_equal(text_at("results/0/workload"), "dot");
    assert_string_equal(text_at("results/1/workload"), "norm");
}

static void bad_usage_is_refused_before_anything_runs(void **state)
{
    (void)state;
    assert_refused(BENCH "dot haversin", "haversine");
    assert_refused(BENCH "dot norm:n=0", "a whole number from 1");
    assert_refused(BENCH "dot:n", "NAME=VALUE");
    assert_refused(BENCH "--peers kokos dot", "kokkos");
    assert_refused(BENCH "--json absent/results.json dot", "absent/results.json");
    assert_refused("echo module >mkl.so && " BENCH "--modules . --peers mkl --json mkl.so dot",
                   "--json would write over the input './mkl.so'");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        shell_test(the_plain_peer_agrees_on_every_workload),
        shell_test(the_loops_are_scored_against_the_plain_peer),
        shell_test(a_loop_beyond_the_cache_gets_its_share_of_the_bandwidth),
        shell_test(a_wrong_loop_fails_and_the_others_go_on),
        shell_test(a_wrong_answer_or_an_error_is_a_fail_without_a_time),
        shell_test(an_absent_or_broken_module_is_listed_as_missing),
        shell_test(settings_choose_the_run),
        shell_test(a_case_that_does_not_fit_loses_no_other_result),
        shell_test(bad_usage_is_refused_before_anything_runs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
