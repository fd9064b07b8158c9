/* What pith-kernels accepts and rejects. */
#include "workshop.h"

#include <stdio.h>
#include <string.h>

/* The declarations stand on line 2 and the body on line 4. */
static void write_kernel(const char *declarations, const char *signature, const char *body)
{
    char text[1024];
    snprintf(text, sizeof text, "#include <pith/kernel.h>\n%s\n%s\n{ %s }\n", declarations,
             signature ? signature : "PITH_FOR(k, i, (INOUT, float, x))", body);
    write_text("kernels.h", text);
}

static void assert_rejected(int line, const char *cause)
{
    char place[32];
    snprintf(place, sizeof place, "kernels.h:%d:", line);
    shell(1, "pith-kernels kernels.h -o kernels.o -- $COMPILE");
    assert_contains(shell_err, place);
    assert_contains(shell_err, cause);
    shell(1, "test -e kernels.o");
}

static void c_outside_the_subset(void **state)
{
    (void)state;
    static const struct {
        const char *declarations, *body;
        int line;
        const char *cause;
    } cases[] = {
        {"", "long unsigned long n = 1;", 4, "long long"},
        {"", "x[i] = 1.5L;", 4, "long double"},
        {"", "float _Complex z;", 4, "pith_cf32"},
        {"", "x[i] = _Generic(i, default: 1);", 4, "_Generic"},
        {"", "static int calls;", 4, "static"},
        {"", "float t[i + 1]; t[0] = 1;", 4, "variable length"},
        {"", "float *row = x + i; *row = 1;", 4, "PITH_GLOBAL"},
        {"PITH_FUNCTION int f(void) { return rand(); }", "x[i] = f();", 2, "<pith/random.h>"},
        {"", "x[i] = ({ 1; });", 4, "statement expressions"},
        {"", "const char *s = \"text\";", 4, "strings"},
        {"", "int t[3] = {[1] = 2};", 4, "designators"},
        {"", "x[i] = pith_add(x[i], 1.0);", 4, "of one type"},
        {"", "x[i] = PITH_AT(x, i);", 4, "declared with its rank"},
        {"#include <string.h>", "", 2, "string.h"},
        {"#include <assert.h>", "assert(i);", 4, "PITH_ASSERT"},
        {"float scale = 2;", "x[i] *= scale;", 2, "PITH_CONSTANT"},
        {"static const float table[1] = {1};", "x[i] = table[0];", 2, "PITH_CONSTANT"},
        {"static float twice(float a) { return 2 * a; }", "x[i] = twice(1);", 2, "PITH_FUNCTION"},
        {"PITH_FUNCTION int f(int n) { return n ? f(n - 1) : 0; }", "x[i] = f(3);", 2, "recursion"},
        {"PITH_FUNCTION float f(float (*g)(float)) { return g(1); }", "x[i] = f(sqrtf);", 2,
         "function pointers"},
        {"typedef struct { int a : 3; } s;", "s v; v.a = 1;", 2, "bit-fields"},
        {"typedef struct { int a, b; } s;", "s v = {.b = 1, .a = 2};", 4, "'.a' must come before '.b'"},
    };
    for (size_t k = 0; k < COUNT(cases); ++k) {
        write_kernel(cases[k].declarations, NULL, cases[k].body);
        assert_rejected(cases[k].line, cases[k].cause);
    }
}

static void bad_signatures(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"PITH_FOR(k, i, (INPUT, float, x))", "'INPUT' is not a mode"},
        {"PITH_FOR(k, i, (IN, float *, x))", "without '*'"},
        {"PITH_FOR(k, i, (IN, float))", "(MODE, type, name)"},
        {"PITH_FOR(k, (IN, float, x))", "PITH_FOR(name, i, parameters...)"},
        {"PITH_FOR(k, i, (IN, float, x, RANK(7)))", "RANK(1) to RANK(6)"},
        {"PITH_FOR(k, i, (VALUE, float, x, ALIASED))", "takes no options"},
        {"PITH_FOR(k, i, (SUM, float, x))", "PITH_REDUCE"},
        {"PITH_REDUCE(k, i, (IN, float, x))", "needs a reducer"},
        {"PITH_FOR(k, i, (SCRATCH, float, x))", "only a team kernel"},
        {"PITH_FOR(k, i, (IN, float, x),)", "no parameter follows the last ','"},
        {"PITH_FOR(k, i, (IN, float, x), (OUT, float, x))", "the name 'x' twice"},
        {"PITH_FOR_2D(k, i, j, (IN, float, j))", "the name 'j' twice"},
        {"PITH_FOR(k, i, (IN, x, float))", "a parameter is (MODE, type, name)"},
        {"PITH_FOR(exp, i)", "'exp' is a function of the C library"},
        {"PITH_FOR(read, i)", "'read' is a function of the C library"},
        {"PITH_REDUCE(k, i, (SUM, pith_loc_f64, x))", "the SUM parameter x must be a number"},
        {"PITH_REDUCE(k, i, (MAX, pith_cf64, x))", "the MAX parameter x must be an integer or a real"},
        {"PITH_REDUCE(k, i, (MINLOC, double, x))", "must be pith_loc_f64"},
    };
    for (size_t k = 0; k < COUNT(cases); ++k) {
        write_kernel("", cases[k][0], "");
        assert_rejected(3, cases[k][1]);
    }
    write_kernel("typedef struct { PITH_GLOBAL float *data; } span;", "PITH_FOR(k, i, (VALUE, span, s))", "");
    assert_rejected(2, "holds a pointer");
    write_kernel("", "PITH_FOR(k, i, (FIXED, float, x))", "");
    assert_rejected(3, "the FIXED parameter x must be an integer");
}

/* Each is told what to write instead, in the same words under gcc and clang. */
static void habits_from_c_openmp_cuda_and_kokkos(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"for (int i = 0; i < 9; ++i) y[i] = 1;", "hides the kernel's index 'i'"},
        {"*sum = x[i];", "write *sum += term"},
        {"*top = x[i];", "write *top = pith_max(*top, term)"},
        {"_Pragma(\"omp atomic\") y[0] += 1;", "'#pragma omp' has no effect"},
        {"return 1;", "returns no value"},
        {"if (i) continue;", "which 'return' ends"},
        {"if (i) break;", "cannot stop the others"},
        {"malloc(8);", "an array of constant size"},
        {"y[i] = abs(1);", "use pith_abs"},
        {"k(1);", "only the host launches"},
        {"y[i] = sqr(2);", "each PITH_FUNCTION that is declared before it"},
        {"y[i] = dt;", "pass each as a parameter"},
        {"float t[i + 1];", "must be a constant"},
        {"x[i] = 1;", "'x' is IN"},
        {"PITH_AT(m, i, 0) += 1;", "'m' is IN"},
        {"a += x[i];", "make it a reducer such as (SUM, float, a)"},
        {"++i;", "the launch sets 'i'"},
        {"sum += x[i];", "'sum' is a pointer to its value"},
        {"*sum++;", "'sum' is a pointer to its value"},
        {"y(i) = 1;", "an element of a view is y[i]"},
        {"y[i] = m[i][0];", "PITH_AT(m, i, j)"},
        {"y[i] = PITH_AT(m, i);", "as many indices as the view's RANK"},
        {"y[threadIdx.x] = 1;", "replaces CUDA's"},
        {"__syncthreads();", "pith_team_barrier"},
        {"atomicAdd(y, 1);", "pith_atomic_add"},
        {"pith_atomic_add(y[0], 1);", "takes the address"},
    };
    for (size_t k = 0; k < COUNT(cases); ++k) {
        write_kernel(
            "",
            "PITH_REDUCE(k, i, (SUM, float, sum), (MAX, float, top), (VALUE, float, a), (IN, float, x), "
            "(IN, float, m, RANK(2)), (OUT, float, y))",
            cases[k][0]);
        assert_rejected(4, cases[k][1]);
    }
    write_text("kernels.h", "#include <pith/pith.h>\nPITH_FOR(k, i) {}\n");
    assert_rejected(2, "must include <pith/kernel.h>");

    write_kernel("", NULL, "x[i] = 1");
    assert_rejected(4, "expected");
    assert_null(strstr(shell_err, "PITH_GLOBAL"));
    assert_null(strstr(shell_err, "<stdin>"));
}

static void what_only_looks_like_a_mistake(void **state)
{
    (void)state;
    write_kernel("#include <pith/pith.h>\nvoid report(FILE *to, pith_view *x);\n"
                 "PITH_FUNCTION float max(float a, float b) { return a > b ? a : b; }",
                 "PITH_REDUCE(k, i, (MAX, float, top), (ANY, bool, any), (INOUT, float, x))",
                 "for (int j = 0; j < 2; ++j) x[i] = max(x[i], M_PI);\n"
                 "if (x[i] > *top) *top = x[i];\n"
                 "if (i < 0) return; PITH_GLOBAL float *at = x + i; if (*at > 4) *any = true;");
    shell(0, "pith-kernels kernels.h -o kernels.o --debug -- $COMPILE -std=c11");
}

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

/* A view that is wrongly taken for overwritten would lose its other elements, and one wrongly taken
 * to be touched at the index would have a sound launch refused. */
static void what_a_body_proves_about_a_view(void **state)
{
    (void)state;
    static const struct {
        const char *body, *pace_overwritten_at_index;
    } cases[] = {
        {"if (i > 3) { } x[i] = 1;", "1, 1, 1"},
        {"x[3 * i + 1] = 1;", "3, 0, 0"},
        {"x[i] = 1; x[i] += 1;", "1, 0, 1"},
        {"if (i > 3) { } else x[i] = 1;", "0, 0, 0"},
        {"; for (int i = 0; i < 1; ++i) { x[i] = 1; }", "0, 0, 0"},
        {"if (i > 3) goto done; x[i] = 1; done:;", "0, 0, 0"},
        {"x[i - 1] = i < 3 ? x[i] : 0;", "1, 0, 0"},
        {"if (i < 3 && x[i] > 0) { }", "1, 0, 0"},
        {"pith_prefetch(&x[i], 1);", "1, 0, 0"},
        {"if (i < 3) x[0] = (pith_cf32){1, 2}.re + x[i];", "0, 0, 0"},
    };
    for (size_t k = 0; k < COUNT(cases); ++k) {
        write_kernel("", NULL, cases[k].body);
        shell(0, "pith-kernels kernels.h -o unit.c -- $COMPILE -Wno-shadow && grep PITH_PARAMETER_ unit.c | "
                 "cut -d, -f6-8");
        assert_contains(shell_out, cases[k].pace_overwritten_at_index);
    }
}

static void what_is_proved_is_true_of_the_body_that_runs(void **state)
{
    (void)state;
    static const struct {
        const char *cpu_only, *flags;
    } cases[] = {{"PITH_ON_CPU", ""},
                 {"defined(__GNUC__)", ""},
                 {"defined(__OPTIMIZE__)", ""},
                 {"defined(_OPENMP)", "-fopenmp"},
                 {"defined(__GLIBC__)", ""}};
    for (size_t k = 0; k < COUNT(cases); ++k) {
        char body[256];
        snprintf(body, sizeof body,
                 "\n#if %s\nif (i > 3) x[i] = (float)sin(pith_atomic_add(x, 1));\n#else\nx[i] = 1;\n#endif\n",
                 cases[k].cpu_only);
        write_kernel("", NULL, body);
        shell(0,
              "pith-kernels kernels.h -o unit.c -- $COMPILE %s && grep -E 'PITH_PARAMETER_|^    [.][lh]' "
              "unit.c",
              cases[k].flags);
        assert_contains(shell_out, "float, 0, 0, 0, 0, 0, 0)");
        assert_contains(shell_out, ".lanes_differ = 1");
        assert_contains(shell_out, ".has_atomics = 1");
    }

    /* Only a GPU may skip x[i], and only it may contract. */
    write_kernel("#if !PITH_ON_CPU\nPITH_ALLOW_CONTRACTION;\n#endif", NULL,
                 "\n#if !PITH_ON_CPU\nif (i < 3)\n#endif\nx[i] = 1;");
    shell(0, "pith-kernels kernels.h -o unit.c -- $COMPILE && grep -E 'PITH_PARAMETER_|contract =' unit.c");
    assert_contains(shell_out, "float, 0, 0, 1, 1, 0, 0)");
    assert_contains(shell_out, ".contract = 1");
    shell(1, "grep fp-contract=fast unit.c.flags");

    write_kernel("#if PITH_ON_CPU\n#define MODE INOUT\n#else\n#define MODE IN\n#endif",
                 "PITH_FOR(k, i, (MODE, float, x))", "");
    shell(1, "pith-kernels kernels.h -o kernels.o -- $COMPILE");
    assert_contains(shell_err, "kernels.h:7: error: from the kernel 'k' on, a CPU and a GPU see different");
}

/* NVRTC's is unsigned where the host's is, as on Arm. */
static void a_plain_char_is_signed_on_a_gpu(void **state)
{
    (void)state;
    write_kernel("", NULL,
                 "const char a = '\\xff'; unsigned const char b = 1; char unsigned c = 1; x[i] = a + b + c;");
    shell(0, "pith-kernels kernels.h -o unit.c -- $COMPILE && grep -m1 'a = .*b = ' unit.c");
    assert_contains(
        shell_out,
        "const signed char a = ((signed char)'\\\\xff') ; unsigned const char b = 1 ; char unsigned c");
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

/* Translates kernels.h. Requires that `count` kernels are marked, and that clang is sent to libmvec if any
 * is. */
static void assert_callers_of_libmvec(const char *count, bool any)
{
    shell(0, "pith-kernels kernels.h -o unit.c -- $COMPILE");
    shell(0, "test $(grep -c 'lanes_differ = 1' unit.c) = %s", count);
#if defined(__clang__) && defined(__x86_64__) && defined(__GLIBC__)
    shell(!any, "grep -q fveclib=libmvec unit.c.flags");
#else
    (void)any;
#endif
}

/* Unmarked, such a kernel's last bits would depend on the number of threads. */
static void callers_of_libmvec_are_marked(void **state)
{
    (void)state;
    /* A kernel for each function that the dialect declares to gcc, and for its float twin; powf is inline. */
    shell(0, "sed -n 's/^PITH_IN_LIBMVEC_(\\(.*\\))$/\\1(1) \\1f(1)/p' "
             "$ROOT/include/pith/kernel/host_math/libm.h | "
             "sed 's/^pow.*/pow(1,1)/' >calls && echo '#include <pith/kernel.h>' >kernels.h && "
             "for call in $(cat calls); do "
             "echo \"PITH_FOR(k_${call%%(*}, i, (OUT, double, x)) { x[i] = $call; }\"; done >>kernels.h");
    assert_callers_of_libmvec("$(wc -w <calls)", true);

    write_kernel("PITH_FUNCTION float helper(float x) { return tanf(x); }", NULL, "x[i] = helper(x[i]);");
    assert_callers_of_libmvec("1", true);
    write_kernel("", NULL, "x[i] = pith_fast_sinf(x[i]) + pith_fast_cosf(x[i]) + powf(x[i], x[i]);");
    assert_callers_of_libmvec("0", false);
}

static void a_prefix_map_hides_the_folder(void **state)
{
    (void)state;
    write_kernel("", NULL, "PITH_ASSERT(x[i] > 0);");
    shell(0, "pith-kernels kernels.h -o unit.c -- $COMPILE \"-ffile-prefix-map=$(pwd -P)=/elsewhere\"");
    shell(0, "grep -q '#line.*/elsewhere/kernels.h' unit.c && grep -q 'k: /elsewhere/kernels.h:4' unit.c");
    shell(1, "grep -v '^#include' unit.c | grep -F \"$(pwd -P)\"");
}

static void clang_vectorises_a_loop_that_passes_structs(void **state)
{
    (void)state;
#if defined(__clang__) && defined(__x86_64__)
    write_kernel("typedef struct { float a, b; bool swapped; } pair; "
                 "PITH_FUNCTION pair sort(pair p) { return p.a > p.b ? (pair){p.b, p.a, true} : p; }",
                 NULL, "pair p = sort((pair){x[i], x[i] * x[i], false}); x[i] = p.swapped ? p.a : 2 * p.b;");
    shell(0, "pith-kernels kernels.h -o kernels.o -- $COMPILE -fno-sanitize=all -Rpass=loop-vectorize");
    assert_contains(shell_err, "vectorized loop");
#else
    skip();
#endif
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
        shell_test(c_outside_the_subset),
        shell_test(bad_signatures),
        shell_test(habits_from_c_openmp_cuda_and_kokkos),
        shell_test(what_only_looks_like_a_mistake),
        shell_test(wrong_arguments_do_not_compile),
        shell_test(files_as_people_save_them),
        shell_test(the_mistakes_that_the_tutorial_invites),
        shell_test(what_a_body_proves_about_a_view),
        shell_test(what_is_proved_is_true_of_the_body_that_runs),
        shell_test(a_plain_char_is_signed_on_a_gpu),
        shell_test(no_output_replaces_an_input),
        shell_test(callers_of_libmvec_are_marked),
        shell_test(a_prefix_map_hides_the_folder),
        shell_test(clang_vectorises_a_loop_that_passes_structs),
        shell_test(bad_usage),
    };
    open_workshop();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
