/* Libraries that hold kernels: two with the same names, and one that is unloaded. */
#include "build_step/workshop.h"

#include <stdlib.h>

/* Builds lib<mark>.so, whose function `run` returns what its own kernel wrote, or -1. */
static void build_library(int mark, const char *pith)
{
    write_text("kernels.h",
               "#include <pith/kernel.h>\n"
               "PITH_FOR(stamp, i, (OUT, int32_t, x)) { x[i] = MARK; PITH_ASSERT(i != 1000000); }\n");
    write_text("library.c",
               "#include \"kernels.h\"\n"
               "int run(pith_device *given, int n) {\n"
               "    pith_device *device = given; pith_view *x = NULL, *last = NULL; int32_t got = -1;\n"
               "    if ((given || !pith_device_open(NULL, &device)) &&\n"
               "        !pith_view_create(device, \"x\", PITH_I32, PITH_SHAPE(n), &x) &&\n"
               "        !stamp(pith_device_queue(device), pith_range(0, n), x) && !given &&\n"
               "        !pith_view_slice(x, PITH_SLICES(pith_at(n - 1)), &last))\n"
               "        pith_view_read(last, PITH_I32, 1, &got);\n"
               "    pith_view_release(x), pith_view_release(last);\n"
               "    pith_device_close(given ? NULL : device);\n"
               "    return got;\n"
               "}\n");
    shell(0,
          "build=$(dirname \"$(command -v pith-kernels)\") && flags='-fPIC -DMARK=%d' && "
          "pith-kernels kernels.h -o kernels.o --debug -- $COMPILE $flags && "
          "$COMPILE $flags -shared library.c kernels.o -L\"$build\" -Wl,-rpath,\"$build\" %s -lm -o lib%d.so",
          mark, pith, mark);
}

static void build_host(const char *statements, const char *libraries)
{
    shell(0,
          "printf '%%s\\n' '#include <dirent.h>' '#include <dlfcn.h>' '#include <pith/pith.h>' '#include "
          "<stdio.h>' "
          "'#include <unistd.h>' 'typedef int entry(pith_device *, int);' 'int main(void) { %s }' >main.c && "
          "build=$(dirname \"$(command -v pith-kernels)\") && "
          "$COMPILE main.c -L\"$build\" -Wl,-rpath,\"$build\" %s -o host",
          statements, libraries);
}

static void run_host(void)
{
    shell(0, "PITH_DEVICE=%s OMP_NUM_THREADS=2 ./host", pith_device_describe(test_device)->name);
}

static void each_library_runs_its_own_kernel(void **state)
{
    (void)state;
    build_library(1, "-lpith");
    build_library(2, "-lpith");
    build_host(
        "void *a = dlopen(\"./lib1.so\", RTLD_NOW | RTLD_GLOBAL), *b = dlopen(\"./lib2.so\", RTLD_NOW);"
        "printf(\"%d\", ((entry *)dlsym(a, \"run\"))(NULL, 10));"
        "printf(\" %d\", ((entry *)dlsym(b, \"run\"))(NULL, 10));",
        "");
    run_host();
    assert_string_equal(shell_out, "1 2");
}

/* The file is replaced between rounds, so a copy that stayed loaded would show. */
static void a_plug_in_with_its_own_pith_unloads_whole(void **state)
{
    (void)state;
    build_library(1, "-l:libpith.a -fopenmp -lz");
    build_library(2, "-l:libpith.a -fopenmp -lz");
    build_host(
        "for (int k = 0; k < 6; ++k) {"
        "    unlink(\"plug_in.so\"); if (link(k % 2 ? \"lib2.so\" : \"lib1.so\", \"plug_in.so\")) return 1;"
        "    void *library = dlopen(\"./plug_in.so\", RTLD_NOW);"
        "    printf(\"%d\", ((entry *)dlsym(library, \"run\"))(NULL, 1000000));"
        "    dlclose(library); usleep(20000);"
        "}",
        "");
    run_host();
    assert_string_equal(shell_out, "121212");
}

static void a_failure_is_reported_after_its_kernel_has_gone(void **state)
{
    (void)state;
    if (test_backend_is("openmp")) /* where the launch itself reports it */
        skip();
    build_library(1, "-lpith");
    build_host("pith_device *device; if (pith_device_open(NULL, &device)) return 1;"
               "void *library = dlopen(\"./lib1.so\", RTLD_NOW);"
               "((entry *)dlsym(library, \"run\"))(device, 1000001); dlclose(library);"
               "if (pith_device_fence(device)) puts(pith_error_message());",
               "-lpith");
    run_host();
    assert_contains(shell_out, "kernels.h:2: assertion failed: i != ");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        shell_test(each_library_runs_its_own_kernel),
        shell_test(a_plug_in_with_its_own_pith_unloads_whole),
        shell_test(a_failure_is_reported_after_its_kernel_has_gone),
    };
    open_workshop();
    return test_run_on_device(tests, COUNT(tests));
}
