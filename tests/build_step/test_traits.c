/* What pith-kernels works out about a kernel, for the library and the compiler. */
#include "workshop.h"

#include <stdio.h>

/* The library is told this of the view x, which the kernel file must build with. */
static void assert_traits(const char *flags, const char *traits)
{
    shell(0, "pith-kernels kernels.h -o unit.c -- $COMPILE %s && grep -E '^ +[.](pace|contract) ' unit.c",
          flags);
    assert_contains(shell_out, traits);
}

/* A view that is wrongly taken for overwritten would lose its other elements, and one that is wrongly taken
 * for exclusive would hide its races from the check device. */
static void what_a_body_proves_about_a_view(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"if (i > 3) { } x[i] = 1;", ".pace = 1, .overwritten = 1, .exclusive = 1"},
        {"const pith_index j = i, *at = &j; x[*at] = 1;", ".pace = 1, .overwritten = 1, .exclusive = 1"},
        {"pith_index j = i; x[read_index(&j)] = 1;", ".pace = 1, .overwritten = 1, .exclusive = 1"},
        {"pith_index j = i; halve(&j); x[j] = 1;", ".pace = 0, .overwritten = 0, .exclusive = 0"},
        {"pith_index j = i, *at = &j; j /= 2; x[*at] = 1;", ".overwritten = 0, .exclusive = 0"},
        {"pith_index j = i, z = 0; memcpy(&j, &z, 8); x[j] = 1;", ".overwritten = 0, .exclusive = 0"},
        {"int j = 0; (void)frexp(x[i], &j); x[i + j] = 1;", ".overwritten = 0, .exclusive = 0"},
        {"x[3 * i + 1] = 1;", ".pace = 3, .overwritten = 0, .exclusive = 0"},
        {"x[i] = 1; x[i] += 1;", ".pace = 1, .overwritten = 0, .exclusive = 1"},
        {"if (i > 3) { } else x[i] = 1;", ".overwritten = 0, .exclusive = 1"},
        {"; for (int i = 0; i < 1; ++i) { x[i] = 1; }", ".pace = 0, .overwritten = 0, .exclusive = 0"},
        {"if (i > 3) goto done; x[i] = 1; done:;", ".overwritten = 0, .exclusive = 0"},
        {"x[i - 1] = i < 3 ? x[i] : 0;", ".pace = 1, .overwritten = 0, .exclusive = 0"},
        {"pith_prefetch(&x[i], 1);", ".overwritten = 0"},
    };
    for (size_t k = 0; k < COUNT(cases); ++k) {
        write_kernel("#include <string.h>\n"
                     "static inline pith_index read_index(const pith_index *at) { return *at; }\n"
                     "static inline void halve(const pith_index *at) { *(pith_index *)at /= 2; }",
                     NULL, cases[k][0]);
        assert_traits("-w", cases[k][1]);
    }
}

static void what_is_proved_is_true_of_the_body_that_runs(void **state)
{
    (void)state;
    static const char *const cases[][2] = {{"PITH_ON_CPU", ""},
                                           {"defined(__GNUC__)", ""},
                                           {"defined(__OPTIMIZE__)", "-O1"},
                                           {"defined(_OPENMP)", "-fopenmp"},
                                           {"defined(__GLIBC__)", ""}};
    for (size_t k = 0; k < COUNT(cases); ++k) {
        char body[256];
        snprintf(body, sizeof body,
                 "\n#if %s\nif (i > 3) x[i] = (float)sin(pith_atomic_add(x, 1));\n#else\nx[i] = 1;\n#endif\n",
                 cases[k][0]);
        write_kernel("", NULL, body);
        assert_traits(cases[k][1], ".overwritten = 0, .exclusive = 0");
        shell(0, "grep -q 'kernel/math.h' unit.c");
    }

    /* Only a GPU may skip x[i], and only it may contract. */
    write_kernel("#if !PITH_ON_CPU\nPITH_ALLOW_CONTRACTION;\n#endif", NULL,
                 "\n#if !PITH_ON_CPU\nif (i < 3)\n#endif\nx[i] = 1;");
    assert_traits("", ".pace = 1, .overwritten = 1");
    assert_contains(shell_out, ".contract = 1");
    shell(1, "grep fp-contract=fast unit.c.flags");
}

static void clang_vectorises_a_loop_that_passes_structs(void **state)
{
    (void)state;
#if defined(__clang__) && defined(__x86_64__)
    write_kernel("typedef struct { float a, b; bool swapped; } pair; "
                 "static inline pair sort(pair p) { return p.a > p.b ? (pair){p.b, p.a, true} : p; }",
                 NULL, "pair p = sort((pair){x[i], x[i] * x[i], false}); x[i] = p.swapped ? p.a : 2 * p.b;");
    shell(0, "pith-kernels kernels.h -o kernels.o -- $COMPILE -fno-sanitize=all -Rpass=loop-vectorize");
    assert_contains(shell_err, "vectorized loop");
#else
    skip();
#endif
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        shell_test(what_a_body_proves_about_a_view),
        shell_test(what_is_proved_is_true_of_the_body_that_runs),
        shell_test(clang_vectorises_a_loop_that_passes_structs),
    };
    open_workshop();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
