/* A kernel follows the user's compiler flags, and shows its own lines to the user's tools. */
#include "workshop.h"

#include <stdlib.h>
#include <string.h>

/* The text for a GPU is printed from the same tree, so it has the constant that the CPU's has. */
static void assert_constant(const char *flags, const char *constant)
{
    shell(0, "pith-kernels kernels.h -o unit.c -- $COMPILE %s", flags);
    shell(0, "sed -n '/[.]cuda =/,/[.]opencl =/p' unit.c | grep -qw %s", constant);
    shell(0, "sed -n '/[.]opencl =/,$p' unit.c | grep -qw %s", constant);
    shell(0, "sed '/[.]cuda =/,$d' unit.c | grep -qw %s", constant);
}

static void a_definition_reaches_every_device_however_it_is_given(void **state)
{
    (void)state;
    write_kernel("#ifndef WIDTH\n#define WIDTH 2\n#endif", "PITH_FOR(k, i, (OUT, int, y))",
                 "y[i] = 77000 + WIDTH;");
    write_text("inner", "'-DWIDTH=(2 + 3)'\n");
    write_text("outer", "-O1 @inner\n");
    write_text("width.h", "#define WIDTH 6\n");
    assert_constant("", "77002");
    assert_constant("-Wp,-DWIDTH=3", "77003");
    assert_constant("-Xpreprocessor -DWIDTH=4", "77004");
    assert_constant("@outer", "77005");
    assert_constant("-include width.h", "77006");
}

static void a_plain_char_has_the_compilers_sign(void **state)
{
    (void)state;
    write_kernel("", "PITH_FOR(k, i, (OUT, int, y))", "y[i] = 77000 + (char)200 + '\\xff';");
    assert_constant("-fsigned-char", "76943");
    assert_constant("-funsigned-char", "77455");
}

static void signed_numbers_wrap_if_asked_to(void **state)
{
    (void)state;
    write_kernel("", "PITH_REDUCE(answer, i, (SUM, int64_t, sum))",
                 "const int n = INT32_MAX - (int)i; *sum += n + 3 < n;");
    build_program("-O2 -fwrapv");
    shell(0, "PITH_DEVICE=serial ./program");
    assert_contains(shell_out, "3 compiled");
}

static void a_flag_that_changes_a_layout_is_followed_or_refused(void **state)
{
    (void)state;
    write_kernel("typedef enum { A, B } e; typedef struct { char c; int n; } s;",
                 "PITH_FOR(k, i, (OUT, int, y))", "y[i] = 77000 + 10 * (int)sizeof(e) + (int)sizeof(s);");
    assert_constant("", "77048");
    assert_constant("-fshort-enums", "77018");
    shell(1, "pith-kernels kernels.h -- $COMPILE -fpack-struct");
    assert_contains(shell_err, "kernels.h:2:");
    assert_contains(shell_err, "changes the layout of s; leave it out");
}

/* Line 4 runs for five of the ten indices, line 5 reads past its array if STEP is 1, and line 9 never runs.
 */
static const char traced[] = "#include <pith/kernel.h>\n"
                             "static inline int64_t pick(pith_index i)\n"
                             "{\n"
                             "    const int64_t own[2] = {i, 2 * i};\n"
                             "    return own[i * STEP];\n"
                             "}\n"
                             "PITH_REDUCE(answer, i, (SUM, int64_t, sum)) {\n"
                             "    if (i > 99)\n"
                             "        *sum += 1000;\n"
                             "    if (i % 2 == 0)\n"
                             "        *sum += pick(i);\n"
                             "}\n";

static void a_debugger_finds_each_line(void **state)
{
    (void)state;
    write_text("kernels.h", traced);
    shell(0, "pith-kernels kernels.h -o kernels.o --debug -- $COMPILE -g -DSTEP=0");
    shell(0,
          "objdump --dwarf=decodedline kernels.o | awk '$1 ~ /kernels.h$/ { print $2 }' | sort -nu | xargs");
    assert_contains(shell_out, "4 5");
    assert_contains(shell_out, "8 9 10 11");
}

static void a_sanitizer_names_the_line(void **state)
{
    (void)state;
    const char *compiler = getenv("COMPILE");
    if (compiler && strstr(compiler, "thread"))
        skip();
    write_text("kernels.h", traced);
    build_program("-g -fsanitize=address -fno-sanitize=bounds,object-size -DSTEP=1");
    shell(0, "! PITH_DEVICE=serial ./program 2>said && grep -m1 -A3 AddressSanitizer said");
    assert_contains(shell_out, "stack-buffer-overflow");
    assert_contains(shell_out, "kernels.h:5");
}

static void coverage_counts_each_line(void **state)
{
    (void)state;
#ifdef __clang__
    skip();
#endif
    write_text("kernels.h", traced);
    build_program("--coverage -DSTEP=0");
    shell(0, "PITH_DEVICE=serial ./program && gcov -t kernels*.gcda | sed -n '/Source:.*kernels.h/,/: "
             "*12:/p' | tr -d ' *'");
    assert_contains(shell_out, "\n5:4:const");
    assert_contains(shell_out, "\n#####:9:");
    assert_contains(shell_out, "\n10:10:if");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        shell_test(a_definition_reaches_every_device_however_it_is_given),
        shell_test(a_plain_char_has_the_compilers_sign),
        shell_test(signed_numbers_wrap_if_asked_to),
        shell_test(a_flag_that_changes_a_layout_is_followed_or_refused),
        shell_test(a_debugger_finds_each_line),
        shell_test(a_sanitizer_names_the_line),
        shell_test(coverage_counts_each_line),
    };
    open_workshop();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
