/* No command writes over a file that it reads, or two things to one file. */
#include "shell.h"

#include <stdio.h>

#define RUN "pith run --size small --repeat 1 "

/* Everything is in now/, and a copy in before/. */
static void make_inputs(void)
{
    shell(0, "mkdir now && cd now && echo some words >text && "
             "pith matrix transpose poisson2d:2 -o A.mtx && pith solve A.mtx -o b.mtx && " RUN
             "norm2 --json r.json && " RUN "softmax --save d && " RUN "distort --save picture && "
             "ln -s . here && cp -a . ../before");
}

static void assert_refused_harmlessly(const char *line, const char *cause)
{
    phrase in_folder = {0};
    append(&in_folder, "cd now && %s", line);
    assert_refused(in_folder.text, cause);
    shell(0, "diff -r --no-dereference before now");
}

static void no_output_replaces_an_input_by_any_name(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"A.mtx", "pith matrix transpose A.mtx -o $out"},
        {"A.mtx", "pith matrix color - -o $out <A.mtx"},
        {"A.mtx", "pith matrix info /dev/stdin --json $out <A.mtx"},
        {"A.mtx", "pith solve A.mtx -o $out"},
        {"A.mtx", "PITH_TRACE=$out pith solve A.mtx"},
        {"b.mtx", "pith solve A.mtx --rhs b.mtx -o $out"},
        {"b.mtx", "pith solve A.mtx --rhs - --json $out <b.mtx"},
        {"r.json", "pith compare before.json r.json --json $out"},
        {"text", RUN "wordcount --input text=text --csv $out"},
        {"text", RUN "wordcount --input text=- --json $out <text"},
        {"text", "PITH_TRACE=$out " RUN "wordcount --input text=text"},
        {"d/params.json", RUN "softmax --load d --json $out"},
        {"d/in/x.npy", RUN "softmax --load d --all-variants --csv $out"},
        {"picture/params.json", RUN "distort --load picture --png $out"},
    };
    static const char *const names[] = {"$in", "$PWD/here/d/../$in", "../hard", "../soft"};
    make_inputs();
    for (size_t k = 0; k < COUNT(cases); k++) {
        shell(0, "ln -f now/%s hard && ln -sf now/%s soft", cases[k][0], cases[k][0]);
        for (size_t n = 0; n < COUNT(names); n++) {
            phrase line = {0};
            append(&line, "in=%s && out=%s && %s", cases[k][0], names[n], cases[k][1]);
            assert_refused_harmlessly(line.text, "would write over the input");
        }
    }
    assert_refused_harmlessly("pith matrix info A.mtx >>A.mtx", "standard output goes to the input 'A.mtx'");
}

static void interim_results_replace_no_input(void **state)
{
    (void)state;
    shell(0, "echo earlier >r.csv; echo some words >r.csv.partial");
    assert_refused(RUN "wordcount --input text=r.csv.partial --csv r.csv", "over the input 'r.csv.partial'");
    assert_refused(RUN "norm2 --csv r.csv --json r.csv.partial", "cannot both write to 'r.csv.partial'");
    shell(0, "cat r.csv r.csv.partial");
    assert_string_equal(shell_out, "earlier\nsome words\n");
}

static void saving_replaces_no_input_in_its_folder(void **state)
{
    (void)state;
    static const char *const lines[] = {
        RUN "softmax --input x=d/out/y.npy --save d",
        RUN "softmax --input x=d/out/y.npy --save absent/../here/d",
        RUN "wordcount --input text=d/params.json --save d",
        RUN "softmax --load d --set variant=row --save d",
    };
    make_inputs();
    for (size_t k = 0; k < COUNT(lines); k++)
        assert_refused_harmlessly(lines[k], "--save would write over the input");
}

static void a_folder_can_be_given_its_outputs(void **state)
{
    (void)state;
    shell(0, RUN "softmax --save d && mv d/out out && echo ' ' >>d/params.json && "
                 "stat -c %%i d/params.json d/in/* >files");
    shell(0, RUN "softmax --load d --save ./d && diff -r out d/out && "
                 "stat -c %%i d/params.json d/in/* | cmp - files");
    shell(0, "rm -r d/out && " RUN "softmax --input x=d/in/x.npy --save d && diff -r out d/out");
}

static void two_outputs_need_two_files(void **state)
{
    (void)state;
    static const char *const lines[] = {
        "pith solve A.mtx -o new --json ./new",
        "pith matrix color A.mtx -o here/new --json new",
        "pith solve A.mtx -o - --json /dev/stdout",
        "ln -sf now/r.json ../soft && pith solve A.mtx -o ../soft --json r.json",
        "PITH_TRACE=new pith solve A.mtx --json new",
        "PITH_TRACE=new pith devices --json new",
        RUN "norm2 --json new --csv d/../new",
        RUN "distort --png new --csv here/new",
        RUN "softmax --save d --json d/params.json",
        RUN "softmax --save new --csv new",
    };
    make_inputs();
    for (size_t k = 0; k < COUNT(lines); k++)
        assert_refused_harmlessly(lines[k], "cannot both write to");
}

static void a_pipe_is_read_once(void **state)
{
    (void)state;
    static const char *const lines[] = {
        "pith solve - --rhs - <A.mtx",
        "cat A.mtx | pith solve - --rhs /dev/stdin",
        "mkfifo ../pipe && pith solve ../pipe --rhs ../pipe",
        "pith compare - - <r.json",
        "pith report - - -o out <r.json",
        "pith run stream --input b=- --input c=- <text",
    };
    make_inputs();
    for (size_t k = 0; k < COUNT(lines); k++)
        assert_refused_harmlessly(lines[k], "can be read only once, but is named twice");
    shell(0, "cd now && pith compare r.json r.json && pith solve A.mtx -o /dev/null </dev/null");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        shell_test(no_output_replaces_an_input_by_any_name),
        shell_test(interim_results_replace_no_input),
        shell_test(saving_replaces_no_input_in_its_folder),
        shell_test(a_folder_can_be_given_its_outputs),
        shell_test(two_outputs_need_two_files),
        shell_test(a_pipe_is_read_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
