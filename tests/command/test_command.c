/* The pith command: its options, what it prints and its exit statuses. */
#include "shell.h"
#include "workloads/catalog.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define QUICK "--size small --repeat 1"

static void test_help_and_version(void **state)
{
    (void)state;
    static const char *const lines[] = {"--help", "devices --help", "list -h", "run --help", "help run"};
    for (int k = 0; k < 5; k++) {
        shell(0, "pith %s", lines[k]);
        assert_contains(shell_out, "Usage: pith");
        assert_contains(shell_out, "Examples:\n  pith ");
    }
    shell(0, "pith --version");
    assert_string_equal(shell_out, "pith " PITH_VERSION "\n");
}

static void test_bad_usage_names_the_cause(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"pith", "name a command"},
        {"pith rnu", "the nearest is 'run'"},
        {"pith list sofmax", "the nearest is 'softmax'"},
        {"pith list adam norm2", "unexpected 'norm2'"},
        {"pith run Stencil", "the nearest is 'stencil1d'"},
        {"pith run 'two\nlines'", "unknown workload 'two lines'"},
        {"pith run --repaet=3", "the nearest is 'repeat'"},
        {"pith run -size small", "write --size"},
        {"pith run --size", "--size needs its SIZE"},
        {"pith run --json ''", "--json needs its FILE"},
        {"pith run --no-verify=1", "takes no value"},
        {"pith run --size smal", "the nearest is 'small'"},
        {"pith run --repeat 0", "--repeat must be a whole number from 1"},
        {"pith run --threads 2x", "from 1 to 4096, not '2x'"},
        {"pith run --backend opnmp", "the nearest is 'openmp'"},
        {"pith run --backend serial,", "unknown back end ''"},
        {"pith run --backend cuda:99", "cuda"},
        {"PITH_DEVICE=quantum pith run", "quantum"},
        {"pith run --set n", "--set takes NAME=VALUE"},
        {"pith run --set radios=3", "the nearest is 'radius'"},
        {"pith run stream --set variant=dto", "the nearest is 'dot'"},
        {"pith run stream --set variant=dot --all-variants", "not both"},
        {"pith run stream --set scalar=inf", "scalar must be a finite number"},
        {"pith run stencil1d --set radius=65", "radius must be a whole number from 1 to 64, not '65'"},
        {"pith run norm2 --set n=1.5", "n must be a whole number"},
        {"pith run norm2 --set n=1,000", "not '1,000'"},
        {"pith run adam --set lr=0", "above 0, up to 0.1"},
        {"pith run --set n=5000", "reverse's parameter n"},
        {"pith run norm2 softmax --set rows=1e6 --set cols=4096", "rows * cols < 2^31"},
        {"pith run --input text=x", "need one workload"},
        {"pith run wordcount --input txt=x", "the nearest is 'text'"},
        {"pith run norm2 adam --save d", "--save needs one workload"},
        {"pith run --json - --csv -", "cannot both write"},
    };
    for (size_t k = 0; k < COUNT(cases); k++)
        assert_refused(cases[k][0], cases[k][1]);
}

static void test_list(void **state)
{
    (void)state;
    shell(0, "pith list");
    for (int k = 0; k < WORKLOAD_COUNT; k++)
        assert_contains(shell_out, catalog[k]->summary);
    shell(0, "pith list stencil1d");
    assert_contains(shell_out, "from 1 to 64");
    assert_contains(shell_out, "(n + radius)");
    shell(0, "pith list softmax --json -");
    assert_int_equal(json_integer_value(json_at("workloads/0/sizes/large/rows")), 100000);
    assert_string_equal(text_at("workloads/0/arrays/1/shape/1"), "cols");
}

static void test_devices(void **state)
{
    (void)state;
    shell(0, "pith devices");
    for (int b = 0; pith_backend_name(b); b++)
        assert_contains(shell_out, pith_backend_name(b));
    shell(0, "pith devices --backend openmp --threads 3 --json -");
    assert_int_equal(json_integer_value(json_at("devices/0/compute_units")), 3);
    assert_contains(text_at("default"), "serial");
}

static void test_run_prints_a_table_or_json(void **state)
{
    (void)state;
    shell(0, "pith run " QUICK);
    for (int k = 0; k < WORKLOAD_COUNT; k++)
        assert_contains(shell_out, catalog[k]->name);
    assert_contains(shell_out, " passed, 0 failed\n");
    assert_null(strchr(shell_out, '\033'));
    assert_string_equal(shell_err, "");

    shell(0, "pith run norm2 stream --set n=7 --all-variants --repeat 2 --backend serial,openmp --threads 3 "
             "--json -");
    assert_int_equal(json_array_size(json_at("results")), 12);
    assert_string_equal(text_at("machine/version"), PITH_VERSION);
    assert_string_equal(text_at("results/1/backend"), "openmp");
    assert_string_equal(text_at("results/1/verdict"), "PASS");
    assert_string_equal(text_at("results/11/params/variant"), "dot");
    assert_int_equal(json_integer_value(json_at("results/1/compute_units")), 3);
    assert_int_equal(json_integer_value(json_at("results/1/repetitions")), 2);
    assert_true(json_real_value(json_at("results/1/outputs/norm")) == sqrtf(91));

    shell(0, "pith run norm2 " QUICK " --no-verify --csv -");
    assert_ptr_equal(strstr(shell_out, "workload,variant,backend,"), shell_out);
    assert_contains(shell_out, ",n=100003,UNCHECKED,");
}

static void test_a_brief_table_has_one_short_line_for_each_result(void **state)
{
    (void)state;
    shell(0, "pith run memcpy norm2 " QUICK " --brief | sed '1,/^workload/d; /^$/,$d' | tee rows");
    assert_contains(shell_out, "PASS");
    shell(0, "awk 'NF == 9 && length < 80 { print $1 } END { print NR }' rows");
    assert_string_equal(shell_out, "memcpy\nnorm2\n2\n");
}

static void test_an_absent_back_end_is_skipped_never_passed(void **state)
{
    (void)state;
    shell(0, "CUDA_VISIBLE_DEVICES= pith run norm2 " QUICK " --backend all --json all.json");
    assert_contains(shell_out, "cuda      SKIPPED: ");
    shell(0, "cat all.json");
    assert_string_equal(text_at("skipped/0/backend"), "cuda");
    assert_string_not_equal(text_at("skipped/0/reason"), "");
    assert_int_equal(json_array_size(json_at("results")) + json_array_size(json_at("skipped")), 5);
    assert_refused("CUDA_VISIBLE_DEVICES= pith run norm2 --backend serial,cuda", "cuda");
}

static void test_lost_output_is_a_failure(void **state)
{
    (void)state;
    shell(1, "pith list >/dev/full");
    assert_string_equal(shell_err, "pith: cannot write standard output: No space left on device\n");
    shell(1, "pith run norm2 " QUICK " --json - >/dev/full");
    assert_contains(shell_err, "No space left on device");

    int ends[2];
    assert_false(pipe(ends));
    close(ends[0]);
    shell(1, "pith run " QUICK " >&%d", ends[1]);
    assert_string_equal(shell_err, "");
    shell(1, "pith run norm2 adam " QUICK " --json kept.json >&%d", ends[1]);
    close(ends[1]);
    shell(0, "cat kept.json");
    assert_string_equal(text_at("results/1/verdict"), "PASS");
}

/* Leaves in shell_out what a terminal received. */
static void run_on_terminal(const char *environment)
{
    int terminal = posix_openpt(O_RDWR | O_NOCTTY);
    if (terminal < 0 || grantpt(terminal) || unlockpt(terminal))
        skip();
    shell(0, "TERM=xterm %s pith run norm2 " QUICK " >%s 2>&1", environment, ptsname(terminal));
    size_t size = 0;
    for (ssize_t got; (got = read(terminal, shell_out + size, sizeof shell_out - 1 - size)) > 0;)
        size += (size_t)got;
    shell_out[size] = '\0';
    close(terminal);
}

static void test_a_terminal_gets_progress_and_colour(void **state)
{
    (void)state;
    run_on_terminal("NO_COLOR=");
    assert_contains(shell_out, "[1/1] norm2: running on serial");
    assert_contains(shell_out, "\033[32mPASS");
    run_on_terminal("NO_COLOR=1");
    assert_contains(shell_out, " PASS");
    assert_null(strstr(shell_out, "\033[0m"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        shell_test(test_help_and_version),
        shell_test(test_bad_usage_names_the_cause),
        shell_test(test_list),
        shell_test(test_devices),
        shell_test(test_run_prints_a_table_or_json),
        shell_test(test_a_brief_table_has_one_short_line_for_each_result),
        shell_test(test_an_absent_back_end_is_skipped_never_passed),
        shell_test(test_lost_output_is_a_failure),
        shell_test(test_a_terminal_gets_progress_and_colour),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
