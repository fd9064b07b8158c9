/* Published matrices, against figures computed without Pith. They are not in the repository:
 * PITH_TEST_MATRICES names a folder with the files and their expected.tsv. */
#include "files.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *in_folder(const char *name)
{
    static char path[4096];
    const char *folder = getenv("PITH_TEST_MATRICES");
    snprintf(path, sizeof path, "%s/%s", folder && *folder ? folder : "../shared/matrices", name);
    return path;
}

static pith_view *times_ones(const pith_matrix *matrix)
{
    const pith_matrix_info *a = pith_matrix_describe(matrix);
    pith_view *ones = test_view(a->type, PITH_SHAPE(a->cols), NULL),
              *product = test_view(a->type, PITH_SHAPE(a->rows), NULL);
    assert_ok(pith_vector_fill(test_queue, ones, PITH_REAL(1)));
    assert_ok(pith_matrix_multiply(test_queue, PITH_REAL(1), matrix, ones, PITH_REAL(0), product));
    return product;
}

/* The fields are the file, rows, cols, entries, sum, norm2_A_ones and spd. */
static void check_matrix(char *fields)
{
    pith_matrix *matrix = read_matrix(in_folder(strsep(&fields, "\t")), NULL);
    const pith_matrix_info *a = pith_matrix_describe(matrix);
    assert_int_equal(a->rows, strtol(fields, &fields, 10));
    assert_int_equal(a->cols, strtol(fields, &fields, 10));
    assert_int_equal(a->entries, strtol(fields, &fields, 10));

    pith_scalar sum;
    double magnitude, norm;
    assert_ok(pith_vector_sum(test_queue, &sum, a->values));
    assert_ok(pith_vector_abs_sum(test_queue, &magnitude, a->values));
    assert_ok(pith_vector_norm(test_queue, &norm, times_ones(matrix)));
    const double tolerance = 1e-12 * magnitude;
    assert_true(fabs(sum.re - strtod(fields, &fields)) <= tolerance);
    assert_int_equal(a->type, *fields == '\t' ? PITH_F64 : PITH_CF64);
    if (a->type == PITH_CF64)
        assert_true(fabs(sum.im - strtod(fields, &fields)) <= tolerance);
    assert_true(fabs(norm - strtod(fields + (*fields == 'i'), NULL)) <= tolerance);
    pith_matrix_release(matrix);
}

static void every_file_matches_its_figures(void **state)
{
    (void)state;
    FILE *table = fopen(in_folder("expected.tsv"), "r");
    char line[1024];
    int lines = 0;
    while (fgets(line, sizeof line, table))
        if (lines++ > 0)
            check_matrix(line);
    fclose(table);
    assert_true(lines > 1);
}

static void jacobi_cg_takes_the_known_iterations(void **state)
{
    (void)state;
    static const struct {
        const char *file;
        pith_index iterations;
    } known[] = {{"gr_30_30.mtx", 41}, {"1138_bus.mtx", 936}, {"bcsstk13.mtx", 1357}};
    for (size_t k = 0; k < (test_backend_is("check") ? 1 : COUNT(known)); ++k) {
        pith_matrix *matrix = read_matrix(in_folder(known[k].file), NULL);
        pith_view *b = times_ones(matrix), *x = test_view(PITH_F64, pith_view_describe(b)->shape, NULL);
        pith_solver *solver;
        pith_solver_result result;
        assert_ok(pith_solver_create(test_queue, matrix,
                                     &(pith_solver_options){.preconditioner = PITH_JACOBI}, &solver));
        assert_ok(pith_solver_solve(test_queue, solver, b, x, &result));
        assert_in_range(result.iterations, known[k].iterations * 9 / 10, known[k].iterations * 11 / 10);
        pith_solver_destroy(solver);
        pith_matrix_release(matrix);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_file_matches_its_figures),
        cmocka_unit_test(jacobi_cg_takes_the_known_iterations),
    };
    if (access(in_folder("expected.tsv"), R_OK) == 0)
        return test_run_on_device(tests, COUNT(tests));
    printf("skipped: %s is absent\n", in_folder("expected.tsv"));
    return TEST_SKIPPED;
}
