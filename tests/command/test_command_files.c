/* The files that the pith command reads and writes. */
#include "harness/npy.h"
#include "harness/parameters.h"
#include "shell.h"

#include <string.h>

#define RUN "pith run --size small --repeat 1 "

static json_int_t integer_in(const char *path)
{
    return json_integer_value(json_at(path));
}

static void test_any_file_or_pipe_is_text(void **state)
{
    (void)state;
    shell(0, "printf '\\357\\273\\277Hello,\\r\\nwide\\0world' >'my text' && " RUN
             "wordcount --input 'text=my text' --json -");
    assert_int_equal(integer_in("results/0/params/n"), 21);
    assert_int_equal(integer_in("results/0/outputs/count"), 3);
    shell(0, "yes 'a b' | head -n 50000 | " RUN "wordcount --input text=/dev/stdin --save saved");
    assert_contains(shell_out, "count=100000");
    shell(0, "cp saved/in/text.npy unnamed && " RUN "wordcount --input text=unnamed --json -");
    assert_int_equal(integer_in("results/0/params/n"), 200000);

    assert_refused(RUN "wordcount --input text=absent", "absent: No such file");
    assert_refused(RUN "wordcount --input text=saved", "saved: Is a directory");
    assert_refused(": >empty && " RUN "wordcount --input text=empty", "empty: the file is empty");
    assert_refused("echo text >a.npy && " RUN "wordcount --input text=a.npy", "a.npy: not a .npy file");
    assert_refused(RUN "wordcount --input text=unnamed --input text=unnamed", "given twice");
}

static void save_and_load(problem *p)
{
    const char *name = p->workload->name;
    const char *option = *variant_of(p) ? "--set variant=" : "";
    shell(0, RUN "%s %s%s --save a/b", name, option, variant_of(p));
    shell(0, "pith run %s --load a/b --repeat 2 --save c && diff -r a/b c && rm -r a c", name);
}

static void test_every_saved_run_loads_and_repeats_exactly(void **state)
{
    (void)state;
    for_each_variant(save_and_load);
}

static void test_saved_files_hold_one_repetition(void **state)
{
    (void)state;
    shell(0, "pith run reverse --set n=3 --set passes=1 --repeat 3 --save d >/dev/null && cat d/params.json");
    assert_string_equal(shell_out, "{\n  \"n\": 3,\n  \"passes\": 1\n}\n");
    shell(0, "for way in in out; do od -An -j128 -td4 d/$way/data.npy; done | xargs");
    assert_string_equal(shell_out, "0 1 2 2 1 0\n");
    shell(0, RUN "norm2 --save e >/dev/null && grep -a -o 'shape.*}' e/out/norm.npy");
    assert_string_equal(shell_out, "shape': (1,), }\n");
}

static void test_sizes_follow_from_the_data(void **state)
{
    (void)state;
    shell(0, RUN "softmax --set rows=3 --set cols=5 --save s && " RUN "stencil1d --set n=20 --save t");
    shell(0, "pith run michalewicz --repeat 1 --input x=s/out/y.npy --json -");
    assert_int_equal(integer_in("results/0/params/n"), 3);
    assert_int_equal(integer_in("results/0/params/dim"), 5);
    shell(0, "pith run stencil1d --repeat 1 --set radius=2 --input x=t/in/x.npy --json -");
    assert_int_equal(integer_in("results/0/params/n"), 25);

    assert_refused(RUN "softmax --set cols=4 --input x=s/in/x.npy",
                   "(3, 5), but must have shape (rows, cols) = (3, 4)");
    assert_refused(RUN "norm2 --input x=t/in/x.npy", "t/in/x.npy: has dtype '<i4', but x must be f32");
    assert_refused("truncate -s -1 t/in/x.npy && " RUN "stencil1d --load t", "t/in/x.npy: truncated");
    assert_refused("rm t/in/x.npy && " RUN "stencil1d --load t", "t/in/x.npy: No such file");
}

static void test_params_json_as_people_save_it(void **state)
{
    (void)state;
    shell(0, "mkdir d && printf '\\357\\273\\277{\\r\\n\\t\"n\": 3e0,\\r\\n\"seed\": \"2\", \"variant\": "
             "\"f64\"}' "
             ">d/params.json && " RUN "complex --load d/ --set seed=7 --json -");
    assert_int_equal(integer_in("results/0/params/n"), 3);
    assert_int_equal(integer_in("results/0/params/seed"), 7);
    assert_string_equal(text_at("results/0/params/variant"), "f64");

    static const char *const cases[][2] = {
        {"{\n\"n\": }", "d/params.json:2: "},
        {"{\"n\": 1, \"n\": 2}", "duplicate"},
        {"[1]", "expected one object"},
        {"{\"sead\": 1}", "the nearest is 'seed'"},
        {"{\"n\": null}", "'n' must be a number or a word"},
        {"{\"n\": 0}", "d/params.json: complex's parameter n must be"},
        {"{\"variant\": 1}", "unknown variant '1'"},
    };
    for (size_t k = 0; k < COUNT(cases); k++) {
        shell(0, "echo '%s' >d/params.json", cases[k][0]);
        assert_refused(RUN "complex --load d", cases[k][1]);
    }
    assert_refused(RUN "complex --load absent", "absent/params.json: No such file");
}

static void test_a_fail_exits_1_and_has_no_speed(void **state)
{
    (void)state;
    FILE *stream = fopen("huge.npy", "wb");
    npy_write(stream, PITH_F64, PITH_SHAPE(1), &(double){1e200});
    assert_false(fclose(stream));
    shell(1, RUN "stream --set variant=dot --input b=huge.npy --input c=huge.npy --json out.json");
    assert_contains(shell_out, "FAIL     sum[0] is inf");
    assert_contains(shell_out, "0 passed, 1 failed");
    assert_contains(shell_err, "1 of 1 failed; stream on serial");
    shell(0, "cat out.json");
    assert_true(json_is_null(json_at("results/0/seconds")));
}

static void test_a_failure_leaves_files_as_they_were(void **state)
{
    (void)state;
    shell(0, "mkdir now && cd now && " RUN "adam --save d --json r.json --csv r.csv && cp -r . ../before");
    assert_refused("cd now && " RUN "adam --set n=0 --save d --json r.json", "parameter n");
    assert_refused("cd now && " RUN "adam --input g=r.csv --save new --json r.json", "not a .npy file");
    assert_refused("cd now && " RUN "adam --json r.json --csv absent/r.csv", "cannot write 'absent/r.csv'");
    assert_refused("cd now && " RUN "adam --json d", "Is a directory");
    assert_refused("cd now && " RUN "adam --save r.csv", "Not a directory");

    /* A limit on the size of files stands in for a full disk; under it params.json and the CSV fit. */
    shell(1, "cd now && ulimit -f 2 && " RUN "adam --set n=5000 --save d >/dev/null");
    assert_contains(shell_err, "p.npy: File too large");
    shell(1, "cd now && ulimit -f 2 && " RUN "adam reverse --json r.json --csv r.csv >/dev/null");
    assert_contains(shell_err, "r.json: File too large");
    shell(0, "diff -r before now");
}

static void test_a_replaced_file_keeps_its_links_and_mode(void **state)
{
    (void)state;
    shell(0, "echo old >real && chmod 640 real && ln -s real link && " RUN "norm2 --json link >/dev/null && "
             "test -L link && test $(stat -c %%a real) = 640 && cat real");
    assert_string_equal(text_at("results/0/workload"), "norm2");
    shell(0, "mkfifo pipe && { cat pipe & " RUN "adam --json pipe >/dev/null; wait; } && test -p pipe");
    assert_string_equal(text_at("results/0/workload"), "adam");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        shell_test(test_any_file_or_pipe_is_text),
        shell_test(test_every_saved_run_loads_and_repeats_exactly),
        shell_test(test_saved_files_hold_one_repetition),
        shell_test(test_sizes_follow_from_the_data),
        shell_test(test_params_json_as_people_save_it),
        shell_test(test_a_fail_exits_1_and_has_no_speed),
        shell_test(test_a_failure_leaves_files_as_they_were),
        shell_test(test_a_replaced_file_keeps_its_links_and_mode),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
