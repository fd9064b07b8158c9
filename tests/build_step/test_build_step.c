/* The files that pith-kernels reads and writes, and its command line. */
#include "workshop.h"

static void wrong_arguments_do_not_compile(void **state)
{
    (void)state;
    write_kernel("", "PITH_REDUCE(k, i, (SUM, double, sum), (IN, float, x))", "");
    const char *const calls[] = {"&d, v", "&d", "&d, v, v", "&f, v", "&d, &f"};
    for (size_t k = 0; k < COUNT(calls); ++k)
        shell(k > 0,
              "echo 'int f(pith_queue *q, pith_view *v, double d, float f) { return k(q, pith_range(0, 1), "
              "%s); }' | "
              "$COMPILE -include kernels.h -fsyntax-only -Werror=incompatible-pointer-types -x c -",
              calls[k]);
    shell(1, "echo 'void f(void) { k(0, pith_range(0, 1), 0, 0); }' | $COMPILE -include kernels.h -c -Werror "
             "-x c -");
    assert_contains(shell_err, "ignoring return value");
}

static void files_as_people_save_them(void **state)
{
    (void)state;
    shell(0, "mkdir 'my h\xC3\xA9"
             "aders'");
    write_text(
        "my h\xC3\xA9"
        "aders/shared.h",
        "extern int only_for_the_host;\r\nint also_for_the_host(long long);\r\nenum { OFFSET = 100 };");
    write_text("kernels.h",
               "\xEF\xBB\xBF#pragma once\r\n#include <pith/kernel.h>\r\n#include \"shared.h\"\r\n"
               "// caf\xC3\xA9\r\nPITH_REDUCE(answer,\ti,\r\n  (SUM, int64_t, sum))\r\n{ *sum += OFFSET + "
               "\\\r\n FACTOR * i; }");
    build_program("-I my*ders -DFACTOR=2");
    shell(0, "./program && pith-kernels kernels.h -I my*ders -DFACTOR=2 -o unit.c --depfile unit.d -- "
             "$COMPILE && cat unit.d");
    assert_contains(shell_out, "1090 compiled 0 loaded 0\n");
    assert_contains(shell_out, "my\\ h\xC3\xA9"
                               "aders/shared.h");
}

/* Builds the tutorial's program after an edit, and expects it to fail with a line of the tutorial. */
static void assert_tutorial_mistake(const char *edit, const char *device)
{
    shell(0, "sed '%s' \"$ROOT/docs/tutorial.md\" | awk '/^```/ { file = $2; next } file { print > file }'",
          edit);
    link_program("");
    shell(0,
          "! PITH_DEVICE=%s ./program 2>said && sed 's|/[^:]*/kernels.h|kernels.h|g' said | "
          "grep -xFf - \"$ROOT/docs/tutorial.md\"",
          device);
    assert_contains(shell_out, "move: ");
}

static void the_mistakes_that_the_tutorial_invites(void **state)
{
    (void)state;
    assert_tutorial_mistake("/check(move/s/N)/N + 1)/", "serial");
    assert_tutorial_mistake("s/x\\[i\\] +=/x[0] +=/", "serial");
    assert_tutorial_mistake("s/x\\[i\\] +=/x[(int)stiffness[i]] +=/", "check");
}

static void no_output_replaces_an_input(void **state)
{
    (void)state;
    write_text("more.c", "enum { ONE = 1 };\n");
    write_kernel("#include \"more.c\"", NULL, "x[i] = ONE;");
    shell(0,
          "ln kernels.h linked.c && ln -s kernels.h unit.c.flags && sums=$(cksum *) && echo \"$sums\" >sums");
    static const char *const outputs[] = {"more.c", "./linked.c", "unit.c", "k.o --depfile kernels.h"};
    for (size_t k = 0; k < COUNT(outputs); ++k) {
        shell(2, "pith-kernels kernels.h -o %s -- $COMPILE", outputs[k]);
        assert_contains(shell_err, "is an input");
    }
    assert_refused("pith-kernels kernels.h -o k.o --depfile k.o -- $COMPILE", "both the output and");
    shell(0, "cksum $(ls | grep -vx sums) | cmp - sums");
}

static void a_prefix_map_hides_the_folder(void **state)
{
    (void)state;
    write_kernel("", NULL, "PITH_ASSERT(x[i] > 0);");
    shell(0, "pith-kernels kernels.h -o kernels.o --debug -- $COMPILE -g -fno-sanitize=all "
             "\"-ffile-prefix-map=$(pwd -P)=/elsewhere\"");
    shell(0, "grep -q '#line.*/elsewhere/kernels.h' kernels.o && grep -q '/elsewhere/kernels.h:4' kernels.o");
    shell(1, "grep -F \"$(pwd -P)\" kernels.o");
}

static void bad_usage(void **state)
{
    (void)state;
    write_text("empty.h", "#include <pith/kernel.h>\n");
    assert_refused("pith-kernels", "no kernel file");
    assert_refused("pith-kernels missing.h -- $COMPILE", "cannot read missing.h");
    assert_refused("pith-kernels empty.h -o empty.txt", ".c or .o");
    shell(1, "pith-kernels empty.h -- $COMPILE");
    assert_contains(shell_err, "holds no kernel");

    write_kernel("", NULL, "");
    assert_refused("pith-kernels kernels.h --verify metal -- $COMPILE", "'metal'");
    shell(1, "pith-kernels kernels.h -o nowhere/unit.c -- $COMPILE");
    assert_contains(shell_err, "cannot write nowhere/unit.c");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        shell_test(wrong_arguments_do_not_compile),         shell_test(files_as_people_save_them),
        shell_test(the_mistakes_that_the_tutorial_invites), shell_test(no_output_replaces_an_input),
        shell_test(a_prefix_map_hides_the_folder),          shell_test(bad_usage),
    };
    open_workshop();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
