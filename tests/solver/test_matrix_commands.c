/* pith matrix and pith solve, as a user runs them. */
#include "command/shell.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define PITH "PITH_DEVICE=openmp pith "

static void save(const char *name, const char *kind, const char *lines)
{
    FILE *file = fopen(name, "w");
    fprintf(file, "%%%%MatrixMarket matrix %s\n%s", kind, lines);
    assert_int_equal(fclose(file), 0);
}

static double number_at(const char *path)
{
    assert_true(json_is_number(json_at(path)));
    return json_number_value(json_at(path));
}

static void info_describes_files_pipes_and_generated_matrices(void **state)
{
    (void)state;
    save("h.mtx", "coordinate complex hermitian", "2 2 2\n1 1 5 0\n2 1 3 4\n");
    shell(0, "gzip <h.mtx | " PITH "matrix info - --json -");
    assert_same(number_at("entries"), 3);
    assert_same(number_at("sum/0"), 11);
    assert_same(number_at("sum/1"), 0);
    assert_same(number_at("norm2_A_ones"), sqrt(105));
    assert_string_equal(text_at("symmetry"), "hermitian");
    shell(0, PITH "matrix info poisson2d:3 --json -");
    assert_same(number_at("rows"), 9);
    assert_same(number_at("sum"), 12);
    assert_same(number_at("bandwidth/upper"), 3);
    shell(0, PITH "matrix info poisson3d:2");
    assert_contains(shell_out, "entries            32\n");
}

static void transpose_and_color_write_their_files(void **state)
{
    (void)state;
    save("a.mtx", "coordinate real general", "2 3 2\n1 3 0.1\n2 1 -2\n");
    shell(0, PITH "matrix transpose a.mtx -o t.mtx >/dev/null && cat t.mtx");
    assert_string_equal(shell_out, "%%MatrixMarket matrix coordinate real general\n3 2 2\n1 2 -2\n3 1 0.1\n");
    assert_refused(PITH "matrix color a.mtx -o t.mtx", "not square");
    shell(0, "grep -q 0.1 t.mtx");
    save("triangle.mtx", "coordinate pattern general", "3 3 3\n1 2\n2 3\n3 1\n");
    shell(0, PITH "matrix color triangle.mtx -o - | sort");
    assert_string_equal(shell_out, "1\n2\n3\n");
}

static void solve_chooses_a_method_and_writes_x(void **state)
{
    (void)state;
    shell(0, PITH "solve poisson3d:17 --json -");
    assert_string_equal(text_at("status"), "converged");
    assert_string_equal(text_at("method"), "cg");
    assert_true(number_at("residual") <= 1e-8 && number_at("iterations") > 1 &&
                number_at("seconds/solve") >= 0);

    save("a.mtx", "coordinate real general", "2 2 2\n1 2 2\n2 1 4\n");
    save("b.mtx", "array real general", "2 1\n2\n0\n");
    shell(0, PITH "solve a.mtx --rhs b.mtx -o x.mtx --json -");
    assert_string_equal(text_at("method"), "direct");
    assert_contains(text_at("reason"), "not symmetric");
    shell(0, "cat x.mtx");
    assert_string_equal(shell_out, "%%MatrixMarket matrix array real general\n2 1\n0\n1\n");
    shell(0, PITH "solve a.mtx --rhs b.mtx --guess x.mtx --json -");
    assert_true(number_at("iterations") == 0);
    shell(0, PITH "solve poisson2d:20 --precond jacobi --atol 1e-3 --history --json -");
    assert_true(number_at("residual") > 1e-5 && number_at("residual") < 1e-3 / 9);
    assert_true((double)json_array_size(json_at("history")) == number_at("iterations"));
    save("c.mtx", "array complex general", "2 1\n0 2\n0 0\n");
    shell(0, PITH "solve a.mtx --rhs c.mtx -o -");
    assert_contains(shell_out, "complex general\n2 1\n0 0\n0 1\n");
}

static void solve_says_why_it_cannot(void **state)
{
    (void)state;
    save("wide.mtx", "coordinate real general", "2 3 0\n");
    save("hollow.mtx", "coordinate real symmetric", "2 2 1\n2 1 1\n");
    save("saddle.mtx", "coordinate real symmetric", "2 2 2\n1 1 1\n2 2 -2\n");
    save("nan.mtx", "array real general", "1 1\nnan\n");
    assert_refused(PITH "solve wide.mtx", "not square");
    assert_refused(PITH "solve hollow.mtx --precond jacobi", "zero diagonal");
    assert_refused(PITH "solve hollow.mtx --rhs nan.mtx", "has 1 elements, but hollow.mtx has 2 rows");
    shell(1, "echo old >x.mtx; " PITH "solve saddle.mtx --method cg -o x.mtx --json -");
    assert_string_equal(text_at("status"), "indefinite");
    assert_contains(shell_err, "not positive definite; let Pith choose");
    shell(0, "grep -q old x.mtx");
    shell(1, PITH "solve poisson2d:20 --precond none --max-iter 3 --json -");
    assert_string_equal(text_at("status"), "max_iterations");
    shell(1, PITH "solve nan.mtx --json -");
    assert_true(json_is_null(json_at("residual")));
}

static void bad_usage_and_bad_files_are_refused(void **state)
{
    (void)state;
    save("bad.mtx", "coordinate real general", "2 2 1\n1 1 x\n");
    static const char *const cases[][2] = {
        {PITH "matrix", "name an action"},
        {PITH "matrix colour poisson2d:3", "color"},
        {PITH "matrix info", "name a matrix"},
        {PITH "matrix info bad.mtx", "bad.mtx: line 3: 'x' is not a number"},
        {PITH "matrix info absent.mtx", "No such file"},
        {PITH "matrix info poison2d:3", "poisson2d"},
        {PITH "matrix info poisson2d:x", "whole number"},
        {PITH "matrix info poisson3d:100000", "100000"},
        {PITH "matrix transpose poisson2d:3", "needs -o"},
        {PITH "solve poisson2d:3 --method gmre", "gmres"},
        {PITH "solve poisson2d:3 --rtol 0", "--rtol"},
        {PITH "solve poisson2d:3 --backend serial,openmp", "one device"},
        {PITH "solve poisson2d:3 -o no/x.mtx", "cannot write"},
        {PITH "solve poisson2d:3 -o - --json -", "cannot both"}};
    for (size_t k = 0; k < COUNT(cases); ++k)
        assert_refused(cases[k][0], cases[k][1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        shell_test(info_describes_files_pipes_and_generated_matrices),
        shell_test(transpose_and_color_write_their_files),
        shell_test(solve_chooses_a_method_and_writes_x),
        shell_test(solve_says_why_it_cannot),
        shell_test(bad_usage_and_bad_files_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
