/* What Matrix Market files mean, and writing them. */
#include "files.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Requires that a file, read and written again, gives this after its banner. */
static void assert_reads_as(const char *text, const char *expected)
{
    pith_matrix *matrix = read_matrix(file_of(text), NULL);
    assert_ok(pith_matrix_market_write(test_queue, new_file(), matrix));
    assert_string_equal(strchr(file_text(), '\n') + 1, expected);
    pith_matrix_release(matrix);
}

static void rows_are_sorted_repeats_summed_and_zeros_kept(void **state)
{
    (void)state;
    pith_matrix_market_header header;
    pith_matrix *expected,
        *actual = read_matrix(file_of(REAL_BANNER "3 4 5\n3 4 1.5\n1 3 0\n3 2 -2\n1 1 7\n3 4 0.25\n"),
                              &(pith_matrix_market_options){.header = &header});
    assert_ok(pith_matrix_create(test_queue, 3, 4, (int64_t[]){0, 2, 2, 4}, (int32_t[]){0, 2, 1, 3}, PITH_F64,
                                 (double[]){7, 0, -2, 1.75}, &expected));
    assert_same_matrix(actual, expected);
    pith_matrix_release(expected);
    assert_string_equal(header.format, "coordinate");
    assert_string_equal(header.field, "real");
    assert_string_equal(header.symmetry, "general");
    assert_int_equal(header.entries, 5);
}

static void symmetries_mirror_what_is_off_the_diagonal(void **state)
{
    (void)state;
    assert_reads_as(BANNER "coordinate integer symmetric\n2 2 2\n1 1 5\n2 1 3\n",
                    "2 2 3\n1 1 5\n1 2 3\n2 1 3\n");
    assert_reads_as(BANNER "coordinate real symmetric\n2 2 2\n1 2 3\n1 1 5\n",
                    "2 2 3\n1 1 5\n1 2 3\n2 1 3\n");
    assert_reads_as(BANNER "coordinate real skew-symmetric\n2 2 1\n2 1 3\n", "2 2 2\n1 2 -3\n2 1 3\n");
    assert_reads_as(BANNER "coordinate pattern symmetric\n3 3 3\n2 1\n2 3\n3 3\n",
                    "3 3 5\n1 2 1\n2 1 1\n2 3 1\n3 2 1\n3 3 1\n");
    assert_reads_as(BANNER "coordinate complex hermitian\n2 2 2\n1 1 5 0\n2 1 3 4\n",
                    "2 2 3\n1 1 5 0\n1 2 3 -4\n2 1 3 4\n");
    assert_reads_as(BANNER "coordinate complex symmetric\n2 2 1\n2 1 3 4\n", "2 2 2\n1 2 3 4\n2 1 3 4\n");
    assert_reads_as(BANNER "coordinate complex skew-symmetric\n2 2 1\n2 1 3 4\n",
                    "2 2 2\n1 2 -3 -4\n2 1 3 4\n");
}

static void arrays_are_column_major(void **state)
{
    (void)state;
    assert_reads_as(BANNER "array real general\n2 2\n1\n2\n0\n4\n", "2 2 4\n1 1 1\n1 2 0\n2 1 2\n2 2 4\n");
    assert_reads_as(BANNER "array complex hermitian\n2 2\n1 0\n2 3\n4 0\n",
                    "2 2 4\n1 1 1 0\n1 2 2 -3\n2 1 2 3\n2 2 4 0\n");
    assert_reads_as(BANNER "array integer skew-symmetric\n3 3\n1\n2\n3\n",
                    "3 3 6\n1 2 -1\n1 3 -2\n2 1 1\n2 3 -3\n3 1 2\n3 2 3\n");
}

static void matrices_may_be_empty(void **state)
{
    (void)state;
    assert_reads_as(REAL_BANNER "0 0 0\n", "0 0 0\n");
    assert_reads_as(REAL_BANNER "3 0 0", "3 0 0\n");
    assert_reads_as(BANNER "array real general\n0 5\n", "0 5 0\n");
    assert_reads_as(BANNER "array real skew-symmetric\n1 1\n", "1 1 0\n");
}

static void single_precision_is_mirrored_too(void **state)
{
    (void)state;
    pith_matrix *real = read_matrix(file_of(BANNER "coordinate real skew-symmetric\n2 2 1\n2 1 3\n"),
                                    &(pith_matrix_market_options){.type = PITH_F32});
    pith_matrix *hermitian = read_matrix(file_of(BANNER "coordinate complex hermitian\n2 2 1\n2 1 3 4\n"),
                                         &(pith_matrix_market_options){.type = PITH_CF32});
    assert_memory_equal(test_read(pith_matrix_describe(real)->values), ((float[]){-3, 3}), sizeof(float[2]));
    assert_memory_equal(test_read(pith_matrix_describe(hermitian)->values), ((float[]){3, -4, 3, 4}),
                        sizeof(float[4]));
    pith_matrix_release(real);
    pith_matrix_release(hermitian);
}

static void files_as_people_save_them_read_as_clean_ones(void **state)
{
    (void)state;
    static const char *const files[] = {
        BANNER "coordinate real general\r\n2 2 2\r\n1 1 0.15\r\n2 1 -200\r\n",
        BANNER "coordinate real general\r2 2 2\r1 1 0.15\r2 1 -200\r",
        "\xEF\xBB\xBF" REAL_BANNER "2 2 2\n1 1 0.15\n2 1 -200",
        "\n%%matrixmarket MATRIX Coordinate REAL General \n\n% a\n \n%\xE9\n2 2 2\n\n1 1 0.15\n% b\n2 1 -200 "
        "% c\n\n\n",
        REAL_BANNER "\t2\t2\t2\t\n   1\t 1   1.5D-01  \n+2 01 -.2d+3\n",
        REAL_BANNER "2 2 2\n1 1 +15.E-2\n2 1 -0.2+003\n",
        "%MatrixMarket matrix coordinate double general\n2 2 2\n1 1 0.15\n2 1 -200\n"};
    for (size_t k = 0; k < COUNT(files); ++k)
        assert_reads_as(files[k], "2 2 2\n1 1 0.15\n2 1 -200\n");
}

/* Entries in no order, with repeats and long rows, over more than one block of text. */
static void large_files_match_their_triplets_for_any_threads(void **state)
{
    (void)state;
    enum { N = 3000, ENTRIES = 150000 };
    if (!pith_device_describe(test_device)->host_memory)
        skip(); /* the parsing is the same for every device */
    const double *u = test_random(3L * ENTRIES, 7);
    int32_t *rows = test_zeros(2L * ENTRIES, sizeof *rows),
            *columns = test_zeros(2L * ENTRIES, sizeof *columns);
    double *values = test_zeros(2L * ENTRIES, sizeof *values);
    pith_index count = 0;
    FILE *file = new_file();
    fprintf(file, "%scoordinate real symmetric\n%d %d %d\n", BANNER, N, N, ENTRIES);
    for (int k = 0; k < ENTRIES; ++k, u += 3) {
        const int32_t row = (int32_t)(fabs(u[0]) * (N - 1)),
                      column = (int32_t)(pow(u[1], 4) * (row + 1) * 0.999);
        fprintf(file, "%d %d %.17e\n%s", row + 1, column + 1, u[2], k % 1000 ? "" : "\n% note\n");
        for (int image = 0; image <= (row != column); ++image, ++count) {
            rows[count] = image ? column : row;
            columns[count] = image ? row : column;
            values[count] = u[2];
        }
    }
    pith_matrix *expected;
    assert_ok(pith_matrix_from_triplets(test_queue, N, N, test_view(PITH_I32, PITH_SHAPE(count), rows),
                                        test_view(PITH_I32, PITH_SHAPE(count), columns),
                                        test_view(PITH_F64, PITH_SHAPE(count), values), &expected));
    assert_true(strlen(file_text()) > 4 << 20);
    assert_same_matrix(read_matrix(file_path(), &(pith_matrix_market_options){.threads = 1}), expected);
    assert_same_matrix(read_matrix(file_path(), &(pith_matrix_market_options){.threads = 5}), expected);
    assert_same_matrix(read_matrix(gzipped_file_of(file_text()), NULL), expected);
    assert_ok(pith_matrix_market_write(test_queue, new_file(), expected));
    assert_same_matrix(read_matrix(file_path(), NULL), expected);
    pith_matrix_release(expected);
}

static void a_packed_triangle_is_followed_across_pieces(void **state)
{
    (void)state;
    enum { N = 70 };
    FILE *file = new_file();
    fprintf(file, "%sarray integer symmetric\n%d %d\n", BANNER, N, N);
    for (int column = 0; column < N; ++column)
        for (int row = column; row < N; ++row)
            fprintf(file, "%d\n", 100 * row + column);
    pith_matrix *matrix = read_matrix(file_path(), NULL);
    assert_int_equal(pith_matrix_describe(matrix)->entries, N * N);
    const double *values = test_read(pith_matrix_describe(matrix)->values);
    for (int row = 0; row < N; ++row)
        for (int column = 0; column < N; ++column)
            assert_same(values[row * N + column], row > column ? 100 * row + column : 100 * column + row);
    pith_matrix_release(matrix);
}

static void vectors_are_columns_or_rows(void **state)
{
    (void)state;
    static const char *const files[] = {BANNER "array real general\n3 1\n1\n0\n3\n",
                                        BANNER "array real general\n1 3\n1\n0\n3\n",
                                        REAL_BANNER "3 1 2\n3 1 3\n1 1 1\n",
                                        "%%MatrixMarket vector coordinate real general\n3 2\n1 1\n3 3\n"};
    pith_view *vector;
    for (size_t k = 0; k < COUNT(files); ++k) {
        assert_ok(pith_matrix_market_read_vector(test_queue, file_of(files[k]), NULL, &vector));
        assert_ok(pith_matrix_market_write_vector(test_queue, new_file(), test_keep(vector)));
        assert_string_equal(file_text(), files[0]);
    }
    assert_fails(PITH_ERROR_FILE,
                 pith_matrix_market_read_vector(test_queue, file_of(REAL_BANNER "2 2 0\n"), NULL, &vector),
                 "line 2: a vector has one column or one row");
    assert_null(vector);
}

static void a_graph_is_written_as_a_pattern(void **state)
{
    (void)state;
    pith_matrix *graph;
    assert_ok(pith_matrix_create(test_queue, 3, 2, (int64_t[]){0, 0, 0, 1}, (int32_t[]){1}, 0, NULL, &graph));
    assert_ok(pith_matrix_market_write(test_queue, new_file(), graph));
    assert_string_equal(file_text(), BANNER "coordinate pattern general\n3 2 1\n3 2\n");
    FILE *full = fopen("/dev/full", "w");
    assert_fails(PITH_ERROR_FILE, pith_matrix_market_write(test_queue, full, graph), "No space left");
    fclose(full);
    pith_matrix_release(graph);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rows_are_sorted_repeats_summed_and_zeros_kept),
        cmocka_unit_test(symmetries_mirror_what_is_off_the_diagonal),
        cmocka_unit_test(arrays_are_column_major),
        cmocka_unit_test(matrices_may_be_empty),
        cmocka_unit_test(single_precision_is_mirrored_too),
        cmocka_unit_test(files_as_people_save_them_read_as_clean_ones),
        cmocka_unit_test(large_files_match_their_triplets_for_any_threads),
        cmocka_unit_test(a_packed_triangle_is_followed_across_pieces),
        cmocka_unit_test(vectors_are_columns_or_rows),
        cmocka_unit_test(a_graph_is_written_as_a_pattern),
    };
    return test_run_on_device(tests, COUNT(tests));
}
