/* Making matrices, and inspecting them. */
#include "matrices.h"

#include <stdlib.h>

#define OFFSETS(...) ((const int64_t[]){__VA_ARGS__})
#define INDICES(...) ((const int32_t[]){__VA_ARGS__})
#define ENTRIES(rows, cols, ...) \
    ((test_matrix){rows, cols, COUNT(((test_entry[]){__VA_ARGS__})), (test_entry[]){__VA_ARGS__}})

static void host_arrays_are_copied(void **state)
{
    (void)state;
    pith_matrix *matrix, *on_host;
    const test_matrix expected = ENTRIES(3, 4, {0, 3, {1, 0}}, {0, 1, {2, 0}}, {2, 0, {3, 0}});
    assert_ok(pith_matrix_create(test_queue, 3, 4, OFFSETS(0, 2, 2, 3), INDICES(3, 1, 0), PITH_F32,
                                 (float[]){1, 2, 3}, &matrix));
    assert_ptr_equal(pith_matrix_retain(matrix), matrix);
    pith_matrix_release(matrix);
    assert_matrix(test_keep_matrix(matrix), PITH_F32, expected);

    assert_ok(pith_matrix_copy(pith_device_queue(pith_host()), matrix, &on_host));
    assert_matrix(test_keep_matrix(on_host), PITH_F32, expected);
    assert_ptr_equal(pith_matrix_describe(on_host)->device, pith_host());
    if (!pith_device_describe(test_device)->host_memory)
        assert_fails(PITH_ERROR_ARGUMENT, pith_matrix_sort_rows(test_queue, on_host),
                     "the matrix is in host memory");

    assert_ok(pith_matrix_create(test_queue, 0, 0, OFFSETS(0), NULL, 0, NULL, &matrix));
    assert_matrix(test_keep_matrix(matrix), 0, (test_matrix){0});
}

static void refuse_csr(pith_index cols, const int64_t *offsets, const int32_t *columns, pith_view *values,
                       const char *cause)
{
    pith_matrix *matrix = (pith_matrix *)&matrix;
    assert_fails(PITH_ERROR_ARGUMENT,
                 pith_matrix_wrap(test_queue, 2, cols, test_view(PITH_I64, PITH_SHAPE(3), offsets),
                                  test_view(PITH_I32, PITH_SHAPE(3), columns), values, &matrix),
                 cause);
    assert_null(matrix);
}

static void bad_arrays_are_refused(void **state)
{
    (void)state;
    const int64_t *offsets = OFFSETS(0, 1, 3);
    const int32_t *columns = INDICES(0, 1, 2);
    refuse_csr(3, OFFSETS(1, 2, 3), columns, NULL, "offsets[0] is 1");
    refuse_csr(3, OFFSETS(0, 4, 3), columns, NULL, "offsets[2] is less than offsets[1]");
    refuse_csr(3, OFFSETS(0, 1, 2), columns, NULL, "offsets[2] is 2, but there are 3 entries");
    refuse_csr(2, offsets, columns, NULL, "columns[2] is 2, outside [0, 2)");
    refuse_csr(3, offsets, INDICES(0, -1, 7), NULL, "columns[1] is -1");
    refuse_csr(-1, offsets, columns, NULL, "2 x -1");
    refuse_csr(1L << 31, offsets, columns, NULL, "0 to 2147483647");
    refuse_csr(3, offsets, columns, test_view(PITH_F64, PITH_SHAPE(2), NULL), "values must have 3 elements");
    refuse_csr(3, offsets, columns, test_view(PITH_I64, PITH_SHAPE(3), NULL), "not i64");

    pith_matrix *matrix;
    pith_view *indices = test_view(PITH_I32, PITH_SHAPE(3), columns);
    assert_fails(PITH_ERROR_ARGUMENT, pith_matrix_wrap(test_queue, 2, 3, indices, indices, NULL, &matrix),
                 "offsets must hold i64");
    assert_fails(PITH_ERROR_ARGUMENT, pith_matrix_wrap(NULL, 2, 3, indices, indices, NULL, &matrix),
                 "queue is NULL");
    assert_fails(PITH_ERROR_ARGUMENT,
                 pith_matrix_create(test_queue, 2, 2, offsets, columns, 0, NULL, &matrix), "columns[2] is 2");
    assert_fails(PITH_ERROR_ARGUMENT,
                 pith_matrix_create(test_queue, 2, 3, offsets, columns, PITH_F64, NULL, &matrix),
                 "values is NULL");
    assert_fails(PITH_ERROR_ARGUMENT,
                 pith_matrix_create(test_queue, 2, 3, OFFSETS(1, 2, 4), columns, 0, NULL, &matrix),
                 "offsets[0] is 1");
    assert_fails(PITH_ERROR_ARGUMENT,
                 pith_matrix_from_triplets(test_queue, 2, 3, indices, indices, NULL, &matrix),
                 "row_indices[2] is 2");
    assert_fails(PITH_ERROR_ARGUMENT,
                 pith_matrix_from_triplets(test_queue, 3, 1, indices, indices, NULL, &matrix),
                 "column_indices[1] is 1");
    assert_fails(PITH_ERROR_ARGUMENT, pith_matrix_transpose(test_queue, NULL, &matrix), "matrix is NULL");
    assert_null(matrix);
}

static void triplets_are_sorted_and_summed_in_order(void **state)
{
    (void)state;
    const test_matrix triplets = ENTRIES(3, 3, {2, 1, {1e17, 0}}, {0, 2, {0, 0}}, {2, 1, {-1e17, 0}},
                                         {0, 0, {5, 0}}, {2, 1, {1, 0}}, {0, 0, {-5, 0}}, {1, 2, {7, 0}});
    assert_matrix(test_assemble(triplets, PITH_F64), PITH_F64,
                  ENTRIES(3, 3, {0, 0, {0, 0}}, {0, 2, {0, 0}}, {1, 2, {7, 0}}, {2, 1, {1, 0}}));
    const pith_type types[] = {0, PITH_F32, PITH_F64, PITH_CF32, PITH_CF64};
    for (uint64_t seed = 0; seed < COUNT(types); ++seed) {
        const test_matrix scattered = test_flipped(test_any_sample(seed, false));
        assert_matrix(test_assemble(scattered, types[seed]), types[seed], test_merged(scattered));
    }
}

/* From the definition: neighbours are points at a distance of 1. */
static test_matrix laplacian(int dimensions, int side)
{
    const int points = side * side * (dimensions == 3 ? side : 1);
    test_matrix matrix = {points, points, 0, test_zeros(7L * points, sizeof(test_entry))};
    for (int i = 0; i < points; ++i) {
        for (int j = 0; j < points; ++j) {
            const int distance = abs(i % side - j % side) + abs(i / side % side - j / side % side) +
                                 abs(i / side / side - j / side / side);
            if (distance <= 1)
                matrix.entry[matrix.count++] = (test_entry){i, j, {distance ? -1 : 2 * dimensions, 0}};
        }
    }
    return matrix;
}

static void assert_part(pith_generator generator, pith_index size, test_matrix whole, int32_t first,
                        int32_t end)
{
    test_matrix part = {end - first, whole.cols, 0, test_zeros(whole.count, sizeof(test_entry))};
    for (const test_entry *entry = whole.entry; entry < whole.entry + whole.count; ++entry)
        if (entry->row >= first && entry->row < end)
            part.entry[part.count++] = (test_entry){entry->row - first, entry->column, entry->value};
    const pith_generator_options options = {.partial = true, .first_row = first, .end_row = end};
    assert_matrix(test_generate(generator, size, options), PITH_F64, part);
}

static void poisson_matrices_are_laplacians(void **state)
{
    (void)state;
    for (int side = 0; side <= 5; ++side) {
        assert_matrix(test_generate(PITH_POISSON_2D, side, (pith_generator_options){0}), PITH_F64,
                      laplacian(2, side));
        assert_matrix(test_generate(PITH_POISSON_3D, side, (pith_generator_options){.type = PITH_CF32}),
                      PITH_CF32, laplacian(3, side));
    }
    assert_part(PITH_POISSON_3D, 5, laplacian(3, 5), 33, 111);
    assert_part(PITH_POISSON_2D, 5, laplacian(2, 5), 7, 7);

    /* The last row of the largest grid, where the entries before it number more than 2^33. */
    const int32_t last = 1290 * 1290 * 1290 - 1;
    const pith_generator_options corner = {.partial = true, .first_row = last, .end_row = last + 1};
    assert_matrix(test_generate(PITH_POISSON_3D, 1290, corner), PITH_F64,
                  ENTRIES(1, last + 1, {0, last - 1290 * 1290, {-1, 0}}, {0, last - 1290, {-1, 0}},
                          {0, last - 1, {-1, 0}}, {0, last, {6, 0}}));
    pith_matrix *matrix;
    assert_fails(PITH_ERROR_ARGUMENT, pith_matrix_generate(test_queue, PITH_POISSON_3D, 1291, NULL, &matrix),
                 "0 to 1290");
    assert_fails(PITH_ERROR_ARGUMENT, pith_matrix_generate(test_queue, PITH_POISSON_3D, 9, &corner, &matrix),
                 "729");
    assert_fails(PITH_ERROR_ARGUMENT, pith_matrix_generate(test_queue, 0, 9, NULL, &matrix),
                 "no generator 0");
}

static void rmat_is_skewed_and_the_same_everywhere(void **state)
{
    (void)state;
    enum { SCALE = 9, DRAWS = 16 << SCALE };
    const test_matrix whole = test_download(test_generate(PITH_RMAT, SCALE, (pith_generator_options){0}));
    int draws = 0, top = 0, bottom_right = 0;
    for (const test_entry *entry = whole.entry; entry < whole.entry + whole.count; ++entry) {
        draws += (int)entry->value.re;
        top += entry->row < 256 ? (int)entry->value.re : 0;
        bottom_right += entry->row >= 256 && entry->column >= 256 ? (int)entry->value.re : 0;
    }
    assert_int_equal(draws, DRAWS);
    assert_in_range(top, DRAWS * 74 / 100, DRAWS * 78 / 100);
    assert_in_range(bottom_right, DRAWS * 4 / 100, DRAWS * 6 / 100);
    if (!test_backend_is("opencl")) /* PoCL takes ten seconds to compile that scan */
        assert_part(PITH_RMAT, SCALE, whole, 3, 300);

    pith_matrix *on_host;
    assert_ok(pith_matrix_generate(pith_device_queue(pith_host()), PITH_RMAT, SCALE, NULL, &on_host));
    assert_matrix(test_keep_matrix(on_host), PITH_F64, test_merged(whole));
    assert_int_not_equal(
        pith_matrix_describe(test_generate(PITH_RMAT, SCALE, (pith_generator_options){.seed = 1}))->entries,
        whole.count);
}

static void the_diagonal_sums_repeats_and_fills_gaps(void **state)
{
    (void)state;
    const test_matrix tall =
        ENTRIES(4, 3, {0, 0, {1, 2}}, {0, 2, {9, 9}}, {0, 0, {3, 4}}, {2, 2, {5, 0}}, {3, 2, {9, 9}});
    pith_view *diagonal = test_vector(PITH_CF64, 3, (pith_cf64[]){{8, 8}, {8, 8}, {8, 8}});
    assert_ok(pith_matrix_diagonal(test_queue, test_upload(tall, PITH_CF64), diagonal));
    assert_memory_equal(test_read(diagonal), ((double[]){4, 6, 0, 0, 5, 0}), 6 * sizeof(double));
    assert_fails(PITH_ERROR_ARGUMENT, pith_matrix_diagonal(test_queue, test_upload(tall, 0), diagonal),
                 "no values");
}

static pith_matrix_structure structure_of(test_matrix matrix, pith_type type)
{
    pith_matrix_structure facts;
    assert_ok(pith_matrix_get_structure(test_queue, test_upload(matrix, type), &facts));
    return facts;
}

static void assert_symmetries(test_matrix matrix, pith_type type, bool pattern, bool symmetric, bool skew,
                              bool hermitian)
{
    const pith_matrix_structure facts = structure_of(matrix, type);
    assert_int_equal(facts.symmetric_pattern, pattern);
    assert_int_equal(facts.symmetric, symmetric);
    assert_int_equal(facts.skew_symmetric, skew);
    assert_int_equal(facts.hermitian, hermitian);
}

static void the_structure_is_measured(void **state)
{
    (void)state;
    pith_matrix_structure facts =
        structure_of(ENTRIES(4, 6, {0, 5, {1, 0}}, {0, 1, {1, 0}}, {3, 1, {1, 0}}), 0);
    assert_true(facts.shortest_row == 0 && facts.longest_row == 2 && facts.empty_rows == 2);
    assert_true(facts.lower_bandwidth == 2 && facts.upper_bandwidth == 5 && !facts.sorted &&
                !facts.symmetric_pattern);
    facts = structure_of(laplacian(3, 4), PITH_CF64);
    assert_true(facts.shortest_row == 4 && facts.longest_row == 7 && facts.lower_bandwidth == 16 &&
                facts.sorted);
    facts = structure_of((test_matrix){0}, 0);
    assert_true(facts.shortest_row == 0 && facts.longest_row == 0 && facts.upper_bandwidth == 0 &&
                facts.symmetric);

    const test_matrix conjugate = ENTRIES(2, 2, {0, 1, {1, 1}}, {0, 1, {1, 1}}, {1, 0, {2, -2}});
    assert_symmetries(conjugate, PITH_CF64, true, false, false, true);
    assert_symmetries(conjugate, 0, true, true, false, true);
    assert_symmetries(ENTRIES(2, 2, {0, 1, {1, 2}}, {1, 0, {1, 2}}), PITH_CF64, true, true, false, false);
    assert_symmetries(ENTRIES(2, 2, {0, 1, {1, 2}}, {1, 0, {-1, -2}}), PITH_CF64, true, false, true, false);
    assert_symmetries(ENTRIES(3, 3, {0, 1, {1, 0}}, {1, 2, {1, 0}}, {2, 0, {1, 0}}), PITH_CF64, false, false,
                      false, false);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(host_arrays_are_copied),
        cmocka_unit_test(bad_arrays_are_refused),
        cmocka_unit_test(triplets_are_sorted_and_summed_in_order),
        cmocka_unit_test(poisson_matrices_are_laplacians),
        cmocka_unit_test(rmat_is_skewed_and_the_same_everywhere),
        cmocka_unit_test(the_diagonal_sums_repeats_and_fills_gaps),
        cmocka_unit_test(the_structure_is_measured),
    };
    return test_run_with_matrices(tests, COUNT(tests));
}
