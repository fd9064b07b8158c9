/* No compiler and no flag fuses what the source keeps apart. */
#include "workshop.h"

/* Lists the functions of an object or an archive that hold a fused multiply-add, of x86-64 or of Arm. */
#define LIST_FUSED(file)                                                                 \
    "objdump -d --no-show-raw-insn " file " >code && awk '/^[0-9a-f]+ </ { name = $2 } " \
    "/\\t(vfn?m(add|sub)|fn?m(add|sub|ad|sb|la|ls)|fcmla)/ { print name }' code | sort -u"

/* These say fma, or call a math function that does. */
static void the_library_fuses_only_where_it_says_so(void **state)
{
    (void)state;
    shell(0,
          "build=$(dirname \"$(command -v pith-kernels)\") && " LIST_FUSED("\"$build/libpith.a\"") " >fused");
    shell(1, "grep -vE '^<pith_(fill_normal|sum_(plain_)?squares|sum_products|vector_raise)_' fused");
    shell(0, "grep -q '<pith_vector_product_cf64_' code");
}

static void build_with(const char *flags)
{
    shell(0,
          "folder=\"$ROOT/tests/build_step\" build=$(dirname \"$(command -v pith-kernels)\") && "
          "pith-kernels \"$folder/interleaved.h\" -o kernels.o -- $COMPILE -I\"$folder\" %s && "
          "$COMPILE -I\"$folder\" \"$folder/interleaved_main.c\" kernels.o \"$build/libpith.a\" -fopenmp -lm "
          "-o program",
          flags);
}

static void a_users_kernels_are_strict_under_any_flags(void **state)
{
    (void)state;
    static const char *const flags[] = {
        "",
#if defined(__x86_64__)
        "-march=native -Ofast -ffp-contract=fast -flto",
#endif
#if defined(__x86_64__) && !defined(__clang__)
        "-mfpmath=387 -fsingle-precision-constant -masm=intel -funsafe-math-optimizations",
#endif
    };
    for (size_t k = 0; k < COUNT(flags); ++k) {
        build_with(flags[k]);
        shell(0, LIST_FUSED("kernels.o") " && ./program");
        assert_string_equal(shell_out, "0 wrong\n");
    }
}

static void the_search_finds_what_is_fused(void **state)
{
    (void)state;
    write_text("kernels.h", "#include <pith/kernel.h>\nPITH_ALLOW_CONTRACTION;\n"
                            "PITH_FOR(loose, i, (INOUT, double, x)) { x[i] = x[i] * x[i] + 1; }\n");
    shell(0, "pith-kernels kernels.h -o kernels.o -- $COMPILE && " LIST_FUSED("kernels.o"));
    assert_contains(shell_out, "<loose_");
}

/* Whatever operands the compiler picks, the macros of detail/strict.h compute what two instructions do. */
static void every_form_of_the_instruction_is_taken_apart(void **state)
{
    (void)state;
#if defined(__x86_64__) && !defined(__clang__) && __GNUC__ < 13
    if (!__builtin_cpu_supports("avx512vl"))
        skip();
    write_text(
        "main.c",
        "#include <pith/detail/strict.h>\n#include <immintrin.h>\n#include <stdio.h>\n"
        "#define SHOW(code) { __m128d to = _mm_set1_pd(1 + 0x1p-30), by = _mm_set1_pd(1 - 0x1p-30); "
        "double memory[4] = {0, 0, 1, 1}; "
        "__asm__(\"kmovw %4, %%k1;\" code : \"+v\"(to) : \"v\"(by), \"r\"(memory), \"r\"(2L), \"r\"(1), "
        "\"m\"(memory) : \"k1\"); printf(\"%a %a, \", to[0], to[1]); }\n"
        "int main(void) {\n"
        "    SHOW(\"vfmaddsub213pd (%2,%3,8), %1, %0\")\n"
        "    SHOW(\"vfmsubadd213pd 16(%2), %1, %0%{%%k1%}\")\n"
        "    SHOW(\"vfmaddsub132pd %0, %1, %0%{%%k1%}%{z%}\")\n"
        "    SHOW(\"vfmsubadd231pd %1, %0, %0\")\n"
        "}\n");
    shell(0, "$COMPILE -O1 -mavx512vl -mno-red-zone main.c -o program && ./program");
    assert_string_equal(
        shell_out, "0x0p+0 0x1p+1, 0x1p+1 0x1.00000004p+0, 0x1.8p-29 0x0p+0, 0x1.00000002p+1 -0x1p-30, ");
#else
    skip();
#endif
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        shell_test(the_library_fuses_only_where_it_says_so),
        shell_test(a_users_kernels_are_strict_under_any_flags),
        shell_test(the_search_finds_what_is_fused),
        shell_test(every_form_of_the_instruction_is_taken_apart),
    };
    open_workshop();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
