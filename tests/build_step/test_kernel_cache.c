/* Compiling at run time, and the kernel cache, through whole programs. */
#include "workshop.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void write_kernels(const char *first_line, const char *term)
{
    char text[512];
    snprintf(text, sizeof text,
             "#include <pith/kernel.h>\n#include \"weight.h\"\n%s\n"
             "PITH_REDUCE(answer, i, (SUM, int64_t, sum))\n{\n    *sum += %s;\n}\n",
             first_line, term);
    write_text("kernels.h", text);
}

static void assert_run(const char *cache, const char *expected)
{
    shell(0, "PITH_CACHE_DIR=%s PITH_DEVICE=$TESTED ./program", cache);
    assert_string_equal(shell_out, expected);
}

static void build_simple_program(void)
{
    write_text("weight.h", "#define WEIGHT 1\n");
    write_kernels("", "WEIGHT * FACTOR * i");
    build_program("-DFACTOR=1");
}

static void any_change_compiles_again(void **state)
{
    (void)state;
    build_simple_program();
    assert_run("cache", "45 compiled 1 loaded 0\n");
    shell(0, "rm kernels.h weight.h");
    assert_run("cache", "45 compiled 0 loaded 1\n");

    write_text("weight.h", "#define WEIGHT 2\n");
    write_kernels("", "WEIGHT * FACTOR * i");
    build_program("-DFACTOR=1");
    assert_run("cache", "90 compiled 1 loaded 0\n");
    build_program("-DFACTOR=3");
    assert_run("cache", "270 compiled 1 loaded 0\n");
    write_kernels("", "WEIGHT * FACTOR + i");
    build_program("-DFACTOR=3");
    assert_run("cache", "105 compiled 1 loaded 0\n");
    write_kernels("PITH_ALLOW_CONTRACTION;", "WEIGHT * FACTOR + i");
    build_program("-DFACTOR=3");
    assert_run("cache", "105 compiled 1 loaded 0\n");
}

/* Whichever other back end or device this machine has; PoCL can pose as a second device. */
static void another_device_compiles_again(void **state)
{
    (void)state;
    build_simple_program();
    assert_run("cache", "45 compiled 1 loaded 0\n");
    int count;
    const bool both = !pith_device_count("cuda", &count) && !pith_device_count("opencl", &count);
    if (!both && !strstr(pith_device_describe(test_device)->target, "Portable"))
        skip();
    shell(0, "PITH_CACHE_DIR=cache POCL_DEVICES=basic PITH_DEVICE=%s ./program",
          both && !test_backend_is("cuda") ? "cuda" : "opencl");
    assert_string_equal(shell_out, "45 compiled 1 loaded 0\n");
}

static void a_bad_entry_is_replaced(void **state)
{
    (void)state;
    const char *const damages[] = {"truncate -s 100 cache/*/*.kernel", "truncate -s 0 cache/*/*.kernel",
                                   "chmod g+w cache/*/*.kernel",
                                   "printf damage | dd of=$(ls cache/*/*.kernel) bs=1 seek=200 conv=notrunc"};
    build_simple_program();
    assert_run("cache", "45 compiled 1 loaded 0\n");
    for (size_t k = 0; k < COUNT(damages); ++k) {
        shell(0, "%s", damages[k]);
        assert_run("cache", "45 compiled 1 loaded 0\n");
    }
    assert_run("cache", "45 compiled 0 loaded 1\n");
    assert_run("program/is/no/folder", "45 compiled 1 loaded 0\n");
}

static void crowds_and_kills_leave_it_usable(void **state)
{
    (void)state;
    build_simple_program();
    shell(0, "export PITH_CACHE_DIR=cache PITH_DEVICE=$TESTED; "
             "for delay in 0.05 0.1 0.15 0.2 0.3 0.45; do timeout -s KILL $delay ./program >/dev/null & "
             "done; wait");
    shell(0, "PITH_CACHE_DIR=cache PITH_DEVICE=$TESTED ./program | cut -d' ' -f1");
    assert_string_equal(shell_out, "45\n");

    shell(0, "export PITH_CACHE_DIR=crowded PITH_DEVICE=$TESTED; "
             "(for k in $(seq 20); do ./program & done; wait) >lines; "
             "grep -c '^45 compiled 1' lines; grep -c '^45 compiled 0' lines; ls crowded/*/*.kernel | wc -l");
    assert_string_equal(shell_out, "1\n19\n1\n");
    assert_run("crowded", "45 compiled 0 loaded 1\n");

    shell(0, "export PITH_CACHE_MAX_MIB=0 PITH_DEVICE=$TESTED POCL_CACHE_DIR=$PWD/pocl; "
             "(./program & ./program; wait) | grep -c '^45 compiled 1'");
    assert_string_equal(shell_out, "2\n");
}

/* No kernel file should bring this about, so the device's text is spoilt in the program itself. */
static void a_device_compilers_error_has_the_users_line(void **state)
{
    (void)state;
    write_text("weight.h", "#define WEIGHT 1234554321\n");
    write_kernels("", "WEIGHT");
    build_program("");
    shell(0, "LC_ALL=C sed -i s/1234554321/unheard_of/ program");
    shell(0, "PITH_CACHE_DIR=cache PITH_DEVICE=$TESTED ./program");
    assert_contains(shell_out, "answer does not compile");
    assert_contains(shell_out, test_backend_is("cuda") ? "kernels.h(6)" : "kernels.h:6");
    assert_contains(shell_out, "unheard_of");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        shell_test(any_change_compiles_again),
        shell_test(another_device_compiles_again),
        shell_test(a_bad_entry_is_replaced),
        shell_test(crowds_and_kills_leave_it_usable),
        shell_test(a_device_compilers_error_has_the_users_line),
    };
    const char *tested = getenv("PITH_DEVICE");
    setenv("TESTED", tested ? tested : "", 1);
    open_workshop();
    return test_run_on_device(tests, COUNT(tests));
}
