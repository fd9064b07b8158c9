/* pith-mpi, against what `pith solve` and `pith run` give. */
#include "command/shell.h"

#include <stdio.h>
#include <string.h>

/* A tridiagonal matrix of 3000 rows whose upper diagonal is `above`, and a right-hand side. */
static void write_system(const char *above)
{
    shell(0,
          "awk 'BEGIN { n = 3000; print \"%%%%MatrixMarket matrix coordinate real general\"; print n, n, 3 * "
          "n - 2;"
          " for (i = 1; i <= n; i++) { print i, i, 3 + i %% 7; if (i > 1) print i, i - 1, -1;"
          " if (i < n) print i, i + 1, %s } }' > A.mtx;"
          "awk 'BEGIN { print \"%%%%MatrixMarket matrix array real general\"; print 3000, 1;"
          " for (i = 1; i <= 3000; i++) print sin(i) }' > b.mtx",
          above);
}

/* Only the ranks and the times may differ. */
static void assert_same_solve(int ranks, const char *arguments, const char *method)
{
    shell(0, "pith solve %s --backend serial -o alone.mtx --json -", arguments);
    json_t *alone = json_deep_copy(shell_json());
    shell(0, MPIRUN " %d pith-mpi solve %s --backend serial -o distributed.mtx --json -", ranks, arguments);
    assert_int_equal(json_integer_value(json_at("ranks")), ranks);
    assert_string_equal(text_at("method"), method);
    json_object_set(alone, "ranks", json_at("ranks"));
    json_object_set(alone, "seconds", json_at("seconds"));
    assert_true(json_equal(alone, shell_json()));
    json_decref(alone);
    shell(0, "cmp alone.mtx distributed.mtx");
}

static void a_solve_is_that_of_one_process(void **state)
{
    (void)state;
    assert_same_solve(4, "poisson3d:17", "cg");
    write_system("-1");
    assert_same_solve(3, "A.mtx --rhs b.mtx", "direct");
    write_system("-0.5");
    shell(0, "gzip A.mtx");
    assert_same_solve(2, "- --rhs b.mtx --precond amg < A.mtx.gz", "gmres");
}

static void files_may_be_packed_or_standard_input(void **state)
{
    (void)state;
    write_system("-1");
    shell(0, "pith solve A.mtx --rhs b.mtx -o x.mtx && mkdir A && cp A.mtx A && cp b.mtx "
             "A/A_b.mtx && "
             "tar -czf A.tar.gz A && tar -cf A.tar A && xz -k A.mtx");
    static const char *const inputs[] = {"A.tar.gz --rhs A.tar", "A.mtx.xz --rhs - <b.mtx"};
    for (size_t k = 0; k < COUNT(inputs); ++k)
        shell(0,
              "rm -f x.gz; " MPIRUN
              " 2 pith-mpi solve %s --backend serial -o x.gz && gzip -d <x.gz | cmp - x.mtx",
              inputs[k]);
}

#define BLAST " pith-mpi euler --backend serial --variant blast --nx 130 --ny 20 "

static void euler_has_the_bits_of_one_process_and_resumes(void **state)
{
    (void)state;
    shell(0, "pith run euler --backend serial --set nx=130 --set ny=20 --set steps=1000 --set variant=blast "
             "--repeat 1 --save alone");
    for (int ranks = 1; ranks <= 6; ranks += ranks)
        shell(0, MPIRUN " %d" BLAST "--steps 1000 -o whole.npy && cmp whole.npy alone/out/state.npy", ranks);
    shell(0, MPIRUN " 6" BLAST "--steps 10 -o early.npy");
    shell(0, MPIRUN " 3" BLAST "--steps 990 --start early.npy -o late.npy && cmp late.npy whole.npy");
}

/* mpirun adds words of its own. */
static void assert_one_message(int status, const char *arguments, const char *cause)
{
    shell(status, MPIRUN " 3 pith-mpi %s", arguments);
    const char *message = strstr(shell_err, "pith-mpi: ");
    assert_non_null(message);
    assert_contains(message, cause);
    assert_null(strstr(message + 1, "pith-mpi: "));
}

static void a_failure_is_one_message_and_one_status(void **state)
{
    (void)state;
    write_system("-1");
    shell(0, "sed '8000s/$/ x/' A.mtx > bad.mtx; echo kept > x.mtx");
    assert_one_message(2, "solve bad.mtx --backend serial -o x.mtx", "bad.mtx: line 8000: unexpected 'x'");
    assert_one_message(2, "solve poisson2d:40 --backend serial --rhs b.mtx", "b.mtx has 3000 elements");
    assert_one_message(2, "solve A.mtx --backend serial -o absent/x.mtx", "cannot write 'absent/x.mtx'");
    assert_one_message(2, "solve A.mtx --methd cg", "the nearest is 'method'");
    assert_one_message(2, "euler --backend serial --nx 9 --start A.mtx -o x.mtx", "A.mtx: ");
    assert_one_message(1, "solve A.mtx --backend serial -o /dev/full", "cannot write");
    assert_one_message(1, "solve A.mtx --backend serial --precond jacobi --max-iter 2 -o x.mtx",
                       "CG did not converge");
    assert_contains(shell_out, "max_iterations");
    assert_null(strchr(shell_out, '\033'));
    shell(0, "grep kept x.mtx");
}

static void no_input_is_written_over(void **state)
{
    (void)state;
    write_system("-1");
    shell(0, "ln -s b.mtx link; cat A.mtx b.mtx >both");
    assert_one_message(2, "solve A.mtx --rhs b.mtx -o link", "-o would write over the input 'b.mtx'");
    assert_one_message(2, "solve - --rhs - </dev/null", "standard input can be read only once");
    shell(2, "PITH_TRACE=A.mtx " MPIRUN " 2 pith-mpi solve A.mtx");
    assert_contains(shell_err, "PITH_TRACE would write over the input 'A.mtx'");
    shell(0, "cat A.mtx b.mtx | cmp - both");
}

static void help_is_printed_once(void **state)
{
    (void)state;
    shell(0, MPIRUN " 2 pith-mpi solve --help");
    assert_ptr_equal(strstr(shell_out, "Usage: pith-mpi solve"), shell_out);
    assert_null(strstr(shell_out + 1, "Usage"));
}

static void each_rank_has_its_own_profile(void **state)
{
    (void)state;
    shell(0, "PITH_PROFILE=1 PITH_TRACE=%%r.json " MPIRUN " 2 pith-mpi solve poisson2d:9 > /dev/null && ls");
    assert_string_equal(shell_out, "0.json\n1.json\n");
    assert_contains(shell_err, ", rank 0)");
    assert_contains(shell_err, ", rank 1)");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        shell_test(a_solve_is_that_of_one_process),
        shell_test(euler_has_the_bits_of_one_process_and_resumes),
        shell_test(a_failure_is_one_message_and_one_status),
        shell_test(files_may_be_packed_or_standard_input),
        shell_test(no_input_is_written_over),
        shell_test(help_is_printed_once),
        shell_test(each_rank_has_its_own_profile),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
