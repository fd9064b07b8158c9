/* What pith-kernels refuses, with the line and the remedy; and the right programs that it must not. */
#include "workshop.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

static void assert_rejected(int line, const char *cause)
{
    char place[32];
    snprintf(place, sizeof place, "kernels.h:%d:", line);
    shell(1, "cat kernels.h && pith-kernels kernels.h -o kernels.o -- $COMPILE");
    assert_int_not_equal(access("kernels.o", F_OK), 0);
    assert_contains(shell_err, cause);
    assert_contains(shell_err, place);
}

/* Each case is a body, and what its author is told. */
static void assert_bodies_rejected(const char *declarations, const char *signature,
                                   const char *const cases[][2], size_t count)
{
    for (size_t k = 0; k < count; ++k) {
        write_kernel(declarations, signature, cases[k][0]);
        assert_rejected(4, cases[k][1]);
    }
}

static void c_outside_the_subset(void **state)
{
    (void)state;
    static const struct {
        const char *declarations, *body;
        int line;
        const char *cause;
    } cases[] = {
        {"", "x[i] *= 1.5L;", 4, "long double"},
        {"", "long double y = 1;", 4, "long double"},
        {"", "float _Complex z;", 4, "pith_cf32"},
        {"", "_Atomic int n;", 4, "pith_atomic_add"},
        {"", "static int calls;", 4, "static"},
        {"", "float t[i + 1]; t[0] = 1;", 4, "variable length"},
        {"", "x[i] = ({ 1; });", 4, "statement expressions"},
        {"", "__asm__(\"nop\");", 4, "devices differ"},
        {"", "x[i] = pith_add(x[i], 1.0);", 4, "of one type"},
        {"", "x[i] = PITH_AT(x, i);", 4, "declared with its rank"},
        {"", "float own = 0, *at = i ? x : &own; *at = 1;", 4, "use a pointer for each"},
        {"", "*(float *)(uintptr_t)i = 1;", 4, "add an offset to a pointer"},
        {"", "printf(\"%*d\", 3, 4);", 4, "a constant width"},
        {"#include <assert.h>", "assert(i);", 4, "PITH_ASSERT"},
        {"#include <string.h>", "memcpy(x, x + 9, (size_t)i);", 4, "constant size"},
        {"float scale = 2;", "x[i] *= scale;", 4, "'scale' of line 2"},
        {"static const float table[1] = {1};", "*(float *)table = 2;", 4, "constant table"},
        {"static inline int f(void) { return rand(); }", "x[i] = f();", 2, "<pith/random.h>"},
        {"static inline int f(int n) { return n ? f(n - 1) : 0; }", "x[i] = f(3);", 2, "recursion"},
        {"static inline float f(float (*g)(float)) { return g(1); }", "x[i] = f(sqrtf);", 4,
         "function pointers"},
        {"typedef struct { int a : 3; } s;", "s v; v.a = 1;", 4, "shifts and masks"},
    };
    for (size_t k = 0; k < COUNT(cases); ++k) {
        write_kernel(cases[k].declarations, NULL, cases[k].body);
        assert_rejected(cases[k].line, cases[k].cause);
    }
}

static void a_scattered_view_is_only_added_to(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"x[i] = 1;", "set its elements in an earlier kernel"},
        {"x[i] *= 2;", "set its elements in an earlier kernel"},
        {"y[i] = x[i];", "read it in a later kernel"},
        {"pith_atomic_add(x, 1);", "read it in a later kernel"},
        {"y[i] = x[i] += 1;", "known only when the launch ends"},
        {"if (x[i]++) y[i] = 1;", "known only when the launch ends"},
        {"*(i ? x : y) += 1;", "a view of another mode"},
        {"*(int *)x += 1;", "through a pointer to its own kind of real"},
        {"*(double *)x += 1;", "through a pointer to its own kind of real"},
    };
    for (size_t k = 0; k < COUNT(cases); ++k) {
        write_kernel("", "PITH_FOR(k, i, (SCATTER, float, x), (OUT, float, y))", cases[k][0]);
        assert_rejected(4, cases[k][1]);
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
        {"PITH_FOR(k, i, (SCATTER, int, x))", "must hold floats, doubles"},
        {"PITH_FOR(k, i, (SCATTER, float, x, ALIASED))", "cannot be ALIASED"},
        {"PITH_FOR(k, i, (SUM, float, x))", "PITH_REDUCE"},
        {"PITH_REDUCE(k, i, (IN, float, x))", "needs a reducer"},
        {"PITH_FOR(k, i, (SCRATCH, float, x))", "only a team kernel"},
        {"PITH_FOR(k, i, (IN, float, x),)", "no parameter follows the last ','"},
        {"PITH_FOR(k, i, (IN, float, x), (OUT, float, x))", "the name 'x' twice"},
        {"PITH_FOR_2D(k, i, j, (IN, float, j))", "the name 'j' twice"},
        {"PITH_FOR(k, i, (IN, x, float))", "a parameter is written (MODE, type, name)"},
        {"PITH_FOR(exp, i)", "'exp' is a function of the C library"},
        {"PITH_FOR(read, i)", "'read' is a function of the C library"},
        {"PITH_REDUCE(k, i, (SUM, pith_loc_f64, x))", "the SUM parameter x must be a number"},
        {"PITH_REDUCE(k, i, (MAX, pith_cf64, x))", "the MAX parameter x must be an integer or a real"},
        {"PITH_FOR(k, i, j, (IN, float, x))", "the name of the pattern gives the number of indices"},
        {"PITH_FOR_4D(k, i, j, l, (IN, float, x))", "PITH_FOR_4D(name, i, j, k, l, parameters...)"},
        {"PITH_FOR_7D(k, a, b, c, d, e, f, g)", "has no PITH_FOR_7D"},
        {"PITH_REDUCE_2d(k, i, j, (SUM, float, x))", "did you mean PITH_REDUCE_2D?"},
        {"PITH_FOR(k, i, (VIEWS, float, x))", "whose type comes from PITH_VIEWS"},
        {"PITH_FOR(k, i, (VALUE, int, n, ONE_OF(1, 2)))", "a FIXED value's is ONE_OF"},
        {"PITH_REDUCE(k, i, (SUM, double, s, ELEMENTS(0)))", "at least one element"},
        {"PITH_REDUCE(k, i, (SUM, double, s, ELEMENTS(512)), (ANY, bool, b))", "pass 4 KiB; use a view"},
        {"PITH_REDUCE(k, i, (CUSTOM, float, s))", "float float_identity(void)"},
        {"PITH_REDUCE(k, i, (MINLOC, double, x))", "must be pith_loc_f64"},
    };
    for (size_t k = 0; k < COUNT(cases); ++k) {
        write_kernel("", cases[k][0], "");
        assert_rejected(3, cases[k][1]);
    }
    write_kernel("typedef struct { float *data; } span;", "PITH_FOR(k, i, (VALUE, span, s))", "");
    assert_rejected(3, "holds a pointer");
    write_kernel("", "PITH_FOR(k, i, (FIXED, float, x))", "");
    assert_rejected(3, "the FIXED parameter x must be an integer");
    write_kernel("#if PITH_ON_CPU\n#define MODE INOUT\n#else\n#define MODE IN\n#endif",
                 "PITH_FOR(k, i, (MODE, float, x))", "");
    assert_rejected(7, "from the kernel 'k' on, a CPU and a GPU see different");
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
        {"k(1);", "only the host launches"},
        {"y[i] = sqr(2);", "each helper whose body is in the kernel file"},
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
        {"y[i] = PITH_AT(m, i);", "'m' has RANK(2), so PITH_AT takes 2 indices, not 1"},
        {"y[i] = PITH_AT(m, i, 0, 0);", "takes 2 indices, not 3"},
        {"y[i] = PITH_EXTENT(m, 2);", "from 0 to 1"},
        {"y[i] = PITH_ATT(m, i, 0);", "did you mean PITH_AT?"},
        {"pith_atomic_ad(y, 1);", "did you mean pith_atomic_add?"},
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
    assert_null(strstr(shell_err, "<stdin>"));
}

static void misuse_of_a_reducer_of_each_mode(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"*sum *= x[i];", "joins the SUM reducer 'sum' with '*'; write *sum += term"},
        {"*sum = 0; *sum += x[i];", "discards the earlier terms of 'sum'"},
        {"double *alias = sum; *alias = x[i];", "discards the earlier terms of 'sum'"},
        {"for (int v = 0; v < 5; ++v) sum[v] += x[v];", "(SUM, double, sum, ELEMENTS(n))"},
        {"*sum += x[i]; y[i] = *sum;", "PITH_SCAN gives each index"},
        {"pith_atomic_add(sum, x[i]);", "needs no atomic"},
        {"sums[i % 3] = x[i];", "write sums[k] += term"},
        {"*product += x[i];", "write *product *= term"},
        {"*low = fmax(*low, x[i]);", "write *low = pith_min(*low, term)"},
        {"if (x[i] > *low) *low = x[i];", "keeps the higher value in the MIN reducer"},
        {"*where = pith_maxloc(*where, x[i], i);", "pith_minloc(*where, term, index)"},
        {"where->value = x[i];", "discards the earlier terms of 'where'"},
        {"*all = x[i] >= 0;", "write *all = *all && term"},
        {"if (x[i] > 0) *all = true;", "write *all = *all && term"},
        {"*any = *any && x[i] > 0;", "write *any = *any || term"},
        {"*common |= (int)i;", "write *common &= term"},
        {"*some = (int)i;", "write *some |= term"},
    };
    assert_bodies_rejected(
        "",
        "PITH_REDUCE(k, i, (SUM, double, sum), (SUM, double, sums, ELEMENTS(3)), (PRODUCT, double, product), "
        "(MIN, double, low), (MINLOC, pith_loc_f64, where), (ALL, bool, all), (ANY, bool, any), "
        "(BIT_AND, int, common), (BIT_OR, int, some), (IN, double, x), (OUT, double, y))",
        cases, COUNT(cases));
}

static void a_custom_reduction_that_needs_an_order(void **state)
{
    (void)state;
    static const char latest[] =
        "typedef struct { int v; } t; static inline t t_identity(void) { return (t){0}; } "
        "static inline t t_join(t a, t b) { return b.v ? b : a; }";
    write_kernel(latest, "PITH_REDUCE(k, i, (CUSTOM, t, s), (IN, int, x))", "*s = t_join(*s, (t){x[i]});");
    assert_rejected(3, "t_join(a, b) differs from t_join(b, a)");
    write_kernel(latest, "PITH_REDUCE(k, i, (CUSTOM, t, s), (IN, int, x))", "*s = (t){x[i]};");
    assert_rejected(4, "discards the earlier terms");
    write_kernel(latest, "PITH_TEAM(k, team, (IN, int, x))",
                 "t s; PITH_TEAM_REDUCE(team, CUSTOM, t, s, j, 9) s = t_join(s, (t){x[j]});");
    assert_rejected(4, "use PITH_SCAN or PITH_TEAM_SCAN");
}

static void mistakes_in_the_loops_of_a_team(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"PITH_TEAM_FOR(team, j, 9) if (x[j]) break;", "'break' cannot leave PITH_TEAM_FOR"},
        {"int s; PITH_VECTOR_SUM(team, int, s, j, 9) { if (x[j]) return; s += 1; }",
         "'return' cannot leave PITH_VECTOR_SUM"},
        {"PITH_TEAM_FOR(team, j, 9) goto done; done:;", "'goto' cannot enter or leave"},
        {"goto in; PITH_TEAM_FOR(team, j, 9) { in:; }", "'goto' cannot enter or leave"},
        {"for (;;) PITH_TEAM_SINGLE(team) break;", "on one thread alone"},
        {"for (;;) PITH_TEAM_SINGLE(team) continue;", "on one thread alone"},
        {"switch (*x) { case 0: PITH_TEAM_FOR(team, j, 9) { case 1:; } }", "would enter one of Pith's loops"},
        {"int s; PITH_TEAM_SUM(team, int, s, j, 9) s = x[j];", "write s += term"},
        {"pith_cf32 s; PITH_TEAM_SUM(team, int, s, j, 9) s += x[j];", "must have its type, int"},
        {"int s; PITH_TEAM_SCAN(team, SUM, int, s, last, j, 9) x[j] = s += x[j];", "under 'if (last)'"},
        {"PITH_TEAM_FOR(team, j) x[j] = 1;", "this is written PITH_TEAM_FOR(team"},
        {"PITH_TEAM_FORR(team, j, 9) x[j] = 1;", "did you mean PITH_TEAM_FOR?"},
    };
    assert_bodies_rejected("", "PITH_TEAM(k, team, (INOUT, int, x))", cases, COUNT(cases));
}

static void mistakes_in_a_scan(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"*s += x[i]; x[i] = *s;", "may write 'x' only in the last pass"},
        {"*s += x[i]; if (!last) x[i] = *s;", "only in the last pass"},
        {"*s += x[i]; if (last || i == 0) x[i] = *s;", "only in the last pass"},
        {"switch ((int)last) { case 0: *s += 1; default: x[i] = *s; }", "only in the last pass"},
        {"*s += pith_atomic_add(x, 1);", "only in the last pass"},
        {"*s = x[i];", "write *s += term"},
        {"if (x[i] > 0) *top = x[i];", "write *top = pith_max(*top, term)"},
        {"if (x[i] > 0) *top = -i;", "write *top = pith_max(*top, term)"},
    };
    assert_bodies_rejected("", "PITH_SCAN(k, i, last, (SUM, int, s), (MAX, int64_t, top), (INOUT, int, x))",
                           cases, COUNT(cases));
}

static void races_and_unwritten_outputs(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"x[i / 8] += 1;", "use pith_atomic_add or its kin, or a reducer"},
        {"if (i < n) x[i >> 1] = x[i >> 1] + 1;", "neighbouring iterations change the same element of 'x'"},
        {"float *cell = x + i / 8; ++*cell;", "neighbouring iterations change"},
        {"x[i] = x[i - 1];", "write to a second view, or use PITH_SCAN"},
        {"x[i] = (x[i - 1] + x[i + 1]) / 2;", "the neighbouring iteration writes"},
        {"y[i] += x[i];", "declare it INOUT, or assign it first"},
        {"y[2 * i] = 1; x[i] = y[2 * i + 1];", "before anything has written it"},
        {"for (int j = 0; j < n; ++j) y[i] = y[i] + x[j];", "before anything has written it"},
    };
    assert_bodies_rejected("", "PITH_FOR(k, i, (VALUE, int, n), (INOUT, float, x), (OUT, float, y))", cases,
                           COUNT(cases));
}

static void what_only_looks_like_a_mistake(void **state)
{
    (void)state;
    write_kernel("#include <pith/pith.h>\nvoid report(FILE *to, pith_view *x);\n"
                 "static inline float max(float a, float b) { return a > b ? a : b; }",
                 "PITH_REDUCE(k, i, (MAX, float, top), (ANY, bool, any), (INOUT, float, x))",
                 "for (int j = 0; j < 2; ++j) x[i] = max(x[i], M_PI);\n"
                 "if (x[i] > *top) *top = x[i];\n"
                 "if (i < 0) return; float *at = x + i; if (*at > 4) *any = true;");
    shell(0, "pith-kernels kernels.h -o kernels.o --debug -- $COMPILE -std=c11");
    shell(0, "pith-kernels \"$ROOT/tests/build_step/right_programs.h\" -- $COMPILE -std=c11 -Wall -Werror");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        shell_test(c_outside_the_subset),
        shell_test(a_scattered_view_is_only_added_to),
        shell_test(bad_signatures),
        shell_test(habits_from_c_openmp_cuda_and_kokkos),
        shell_test(misuse_of_a_reducer_of_each_mode),
        shell_test(a_custom_reduction_that_needs_an_order),
        shell_test(mistakes_in_the_loops_of_a_team),
        shell_test(mistakes_in_a_scan),
        shell_test(races_and_unwritten_outputs),
        shell_test(what_only_looks_like_a_mistake),
    };
    open_workshop();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
