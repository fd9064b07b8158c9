/* pith compare, and the reading of result files. */
#include "shell.h"

#include <stdio.h>
#include <string.h>

typedef struct row {
    const char *workload, *implementation, *backend, *verdict;
    int threads;
    double n, seconds;
} row;

/* The rows end with {0}. `more` is further members of the document, each followed by a comma. */
static void write_results(const char *path, const char *more, const row *rows)
{
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fprintf(file, "{\"format\": 1, %s \"results\": [", more);
    for (const row *r = rows; r->workload; r++)
        fprintf(
            file,
            "%s{\"workload\": \"%s\", \"implementation\": \"%s\", \"backend\": \"%s\", \"verdict\": \"%s\", "
            "\"compute_units\": %d, \"params\": {\"n\": %.*f}, \"seconds\": {\"median\": %g}}\n",
            r > rows ? "," : "", r->workload, r->implementation, r->backend, r->verdict, r->threads,
            strcmp(r->implementation, "pith") ? 1 : 0, r->n, r->seconds);
    fputs("]}\n", file);
    assert_int_equal(fclose(file), 0);
}

static void assert_number(const char *path, double expected)
{
    assert_true(json_is_number(json_at(path)));
    assert_true(fabs(json_number_value(json_at(path)) - expected) <= 1e-12 * expected);
}

static void test_two_files(void **state)
{
    (void)state;
    write_results("a.json", "",
                  (row[]){{"dot", "pith", "serial", "PASS", 1, 10, 8},
                          {"scan", "pith", "serial", "PASS", 1, 10, 1},
                          {0}});
    write_results("b.json", "",
                  (row[]){{"scan", "pith", "cuda", "PASS", 132, 10, 2},
                          {"dot", "pith", "cuda", "PASS", 132, 10, 1},
                          {0}});
    shell(0, "pith compare a.json b.json --json -");
    assert_number("comparisons/0/cases/0/ratio", 8);
    assert_number("comparisons/0/geometric_mean", 2);
    assert_string_equal(text_at("comparisons/0/worst/workload"), "scan");
    shell(0, "pith compare a.json b.json --fail-below 0.5");
    assert_contains(shell_out, "geometric mean 2.00 of 2, worst 0.50 (scan n=10)");
    shell(1, "pith compare a.json b.json --fail-below 0.9");
    assert_contains(shell_err, "1 regression; scan n=10 has the ratio 0.5, below 0.9");
    shell(0, "pith compare a.json b.json --fail-below 8 --only dot");

    write_results("b.json", "",
                  (row[]){{"dot", "pith", "serial", "FAIL", 1, 10, 1},
                          {"scan", "pith", "serial", "PASS", 1, 11, 1},
                          {0}});
    shell(1, "pith compare a.json b.json --fail-below 0.01");
    assert_contains(shell_out, "no ratio");
    assert_contains(shell_err, "2 regressions; dot n=10 failed");
    assert_refused("pith compare a.json b.json --only scan", "no workload with equal parameters");
}

static void test_thread_counts_are_kept_apart(void **state)
{
    (void)state;
    write_results("a.json", "",
                  (row[]){{"dot", "pith", "openmp", "PASS", 1, 10, 8},
                          {"dot", "pith", "openmp", "PASS", 4, 10, 3},
                          {0}});
    write_results("b.json", "", (row[]){{"dot", "pith", "openmp", "PASS", 4, 10, 1}, {0}});
    shell(0, "pith compare a.json b.json --json -");
    assert_true(json_is_null(json_at("comparisons/0/geometric_mean")));
    assert_number("comparisons/1/geometric_mean", 3);
}

static void test_a_peer_without_a_thread_count_meets_the_most_that_ran_its_case(void **state)
{
    (void)state;
    write_results("peers.json", "",
                  (row[]){{"dot", "mkl", "openmp", "PASS", 0, 10, 12},
                          {"scan", "mkl", "openmp", "PASS", 0, 10, 12},
                          {"dot", "pith", "openmp", "PASS", 1, 10, 6},
                          {"dot", "pith", "openmp", "PASS", 4, 10, 2},
                          {"scan", "pith", "openmp", "PASS", 1, 10, 4},
                          {0}});
    shell(0, "pith compare peers.json");
    assert_contains(shell_out, "4 threads: geometric mean 6.00 of 1,");
    assert_contains(shell_out, "1 thread: geometric mean 3.00 of 1,");
}

static void test_ranks_are_one_series(void **state)
{
    (void)state;
    write_results("mpi.json", "",
                  (row[]){{"cg", "pith", "serial", "PASS", 2, 2, 1},
                          {"cg", "petsc", "serial", "PASS", 2, 2, 2},
                          {"cg", "pith", "serial", "PASS", 4, 4, 1},
                          {"cg", "petsc", "serial", "PASS", 4, 4, 8},
                          {0}});
    shell(0, "pith compare mpi.json --json -");
    assert_number("comparisons/0/geometric_mean", 4);
}

static void test_peers_and_back_ends(void **state)
{
    (void)state;
    write_results("peers.json",
                  "\"missing\": [{\"implementation\": \"mkl\", \"reason\": \"not \\u001b[2Jhere\"}],"
                  "\"not_comparable\": [{\"workload\": \"aop\", \"implementation\": \"hecbench\", "
                  "\"reason\": \"less work\"}],",
                  (row[]){{"dot", "kokkos", "cuda", "PASS", 132, 10, 4},
                          {"scan", "kokkos", "cuda", "UNCHECKED", 132, 10, 9},
                          {"sort", "kokkos", "cuda", "PASS", 132, 10, 100},
                          {"sort", "kokkos", "cuda", "FAIL", 132, 10, 100},
                          {"dot", "kokkos", "cuda", "PASS", 132, 11, 100},
                          {"dot", "pith", "opencl", "PASS", 132, 10, 1.5},
                          {"dot", "pith", "cuda", "PASS", 132, 10, 1},
                          {"scan", "pith", "cuda", "PASS", 132, 10, 1},
                          {"sort", "pith", "cuda", "PASS", 132, 10, 1},
                          {0}});
    shell(0, "pith compare peers.json");
    assert_contains(shell_out, "9.00  unchecked");
    assert_contains(shell_out,
                    "kokkos on cuda / pith on cuda: geometric mean 6.00 of 2 out of 4 (1 unchecked)");
    assert_contains(shell_out, "missing: mkl: not  [2Jhere");
    assert_contains(shell_out, "not comparable: aop with hecbench: less work");
    shell(0, "pith compare peers.json --backends opencl,cuda --json -");
    assert_number("comparisons/0/geometric_mean", 1.5);
    assert_refused("pith compare peers.json --backends opencl,cude", "the nearest is 'cuda'");
    assert_refused("pith compare peers.json --only dto", "the nearest is 'dot'");
    assert_refused("pith compare peers.json --json ./peers.json",
                   "--json would write over the input 'peers.json'");
}

static void test_what_pith_run_writes(void **state)
{
    (void)state;
    shell(0, "pith run norm2 --size small --repeat 1 --json a.json >/dev/null && cat a.json");
    assert_string_equal(text_at("results/0/implementation"), "pith");
    assert_true(strlen(text_at("machine/commit")) > 0);
    shell(0, "printf '\\357\\273\\277' | cat - a.json | pith compare a.json /dev/stdin --json -");
    assert_number("comparisons/0/geometric_mean", 1);
    assert_refused("pith compare a.json", "has no peer");
    assert_refused("head -n 20 a.json >b.json; pith compare a.json b.json", "b.json:21: truncated");

    static const char *const edits[][2] = {
        {"s/\"format\": 1/\"format\": 2/", "format 2, from a later Pith"},
        {"/\"format\"/d", "is no result file"},
        {"s/\"results\"/\"others\"/", "results is missing"},
        {"s/PASS/pass/", "results[0].verdict must be PASS, FAIL or UNCHECKED"},
        {"s/\"median\": /&-/", "results[0].seconds.median must be 0 or a number"},
        {"s/\"median\": .*/\"median\": 0,/", "must have a median above 0"},
        {"s/\"min\": .*/\"min\": 99,/", "between its min and its max"},
        {"s/\"n\": [0-9]*/\"n\": []/", "results[0].params must be an object of numbers and strings"},
        {"s/\"cpu\": .*/\"cpu\": 7,/", "machine.cpu must be a string"},
        {"d", "is empty"},
    };
    for (size_t k = 0; k < sizeof edits / sizeof *edits; k++) {
        shell(0, "sed '%s' a.json >b.json", edits[k][0]);
        assert_refused("pith compare a.json b.json", edits[k][1]);
    }
    assert_refused("pith compare . a.json", "Is a directory");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        shell_test(test_two_files),
        shell_test(test_thread_counts_are_kept_apart),
        shell_test(test_a_peer_without_a_thread_count_meets_the_most_that_ran_its_case),
        shell_test(test_ranks_are_one_series),
        shell_test(test_peers_and_back_ends),
        shell_test(test_what_pith_run_writes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
