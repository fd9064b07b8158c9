/* Distributed matrices and their products. */
#include "ranks.h"

#include <stdlib.h>
#include <sys/mman.h>

static pith_mpi_matrix *generated(pith_generator generator, pith_index size)
{
    pith_mpi_matrix *matrix;
    assert_ok(pith_mpi_matrix_generate(test_queue, WORLD, generator, size, NULL, &matrix));
    return keep_matrix(matrix);
}

static void generated_matrices_match_those_of_one_device(void **state)
{
    (void)state;
    const struct {
        pith_generator generator;
        pith_index size;
    } cases[] = {{PITH_POISSON_2D, 0}, {PITH_POISSON_2D, 3}, {PITH_POISSON_3D, 17}, {PITH_RMAT, 11}};
    for (size_t k = 0; k < COUNT(cases); ++k) {
        pith_matrix *whole;
        bool hermitian;
        pith_mpi_matrix *distributed = generated(cases[k].generator, cases[k].size);
        assert_ok(pith_matrix_generate(test_queue, cases[k].generator, cases[k].size, NULL, &whole));
        assert_same_matrix(distributed, keep_whole(whole));
        assert_ok(pith_mpi_matrix_is_hermitian(test_queue, distributed, &hermitian));
        assert_int_equal(hermitian, cases[k].generator != PITH_RMAT);
    }
}

/* Rows are empty, short, or long enough to be summed in pieces; near the diagonal or anywhere; and unsorted.
 */
static void assemble_random(pith_mpi_partition *rows, pith_mpi_partition *cols, pith_type type)
{
    const pith_mpi_partition_info *own = pith_mpi_partition_describe(rows);
    const pith_index height = own->rows, width = pith_mpi_partition_describe(cols)->rows;
    int64_t *offsets = test_zeros(height + 1, sizeof *offsets);
    for (pith_index i = 0; i < height; ++i)
        offsets[i + 1] = offsets[i] + (i % 1000 == 7 ? 2100 : i % 100 == 3 ? 70 : i % 4);
    const pith_index entries = offsets[height];
    int32_t *narrow = test_zeros(entries, sizeof *narrow);
    int64_t *wide = test_zeros(entries, sizeof *wide);
    const double *draws = test_random(entries, 9);
    for (pith_index i = 0; i < height; ++i) {
        const double reach = i % 3 == 0 ? (double)width : 20;
        for (pith_index k = offsets[i]; k < offsets[i + 1]; ++k)
            wide[k] = narrow[k] =
                (int32_t)((i * width / height + (pith_index)((draws[k] + 1) * reach)) % width);
    }
    const char *values = test_read(random_vector(type, entries, 4));
    pith_matrix *whole;
    assert_ok(pith_matrix_create(test_queue, height, width, offsets, narrow, type, values, &whole));

    const int64_t before = offsets[own->first];
    for (pith_index i = 0; i <= own->count; ++i)
        offsets[own->first + i] -= before;
    pith_mpi_matrix *distributed;
    assert_ok(pith_mpi_matrix_create(test_queue, rows, cols, offsets + own->first, wide + before, type,
                                     values + before * pith_type_size(type), &distributed));
    assert_same_matrix(keep_matrix(distributed), keep_whole(whole));
}

static void a_product_has_the_same_bits_for_any_partition(void **state)
{
    (void)state;
    pith_mpi_partition *even = default_partition(4200), *ragged = ragged_partition(4200);
    assemble_random(even, even, PITH_F32);
    assemble_random(ragged, ragged, PITH_F64);
    assemble_random(even, ragged_partition(300), PITH_CF32);
    assemble_random(ragged_partition(50), even, PITH_CF64);
}

static void a_product_talks_to_neighbours_alone(void **state)
{
    (void)state;
    enum { SIDE = 64 };
    pith_mpi_matrix *a = generated(PITH_POISSON_2D, SIDE);
    const pith_mpi_matrix_info *info = pith_mpi_matrix_describe(a);
    pith_view *x = own_rows(info->row_partition, random_vector(PITH_F64, info->rows, 1));
    pith_view *y = own_rows(info->row_partition, random_vector(PITH_F64, info->rows, 2));
    assert_ok(pith_mpi_matrix_multiply(test_queue, PITH_REAL(1), a, x, PITH_REAL(0), y));

    pith_device_usage before, after;
    assert_ok(pith_device_get_usage(test_device, &before));
    test_traffic = (traffic){0};
    assert_ok(pith_mpi_matrix_multiply(test_queue, PITH_REAL(1), a, x, PITH_REAL(0), y));
    assert_ok(pith_device_get_usage(test_device, &after));
    const int neighbours = (test_rank > 0) + !IS_LAST;
    assert_int_equal(test_traffic.sends, neighbours);
    assert_int_equal(test_traffic.receivers, (5U << test_rank >> 1) % (1U << test_ranks));
    assert_int_equal(test_traffic.swaps + test_traffic.agreements, 0);
    assert_int_equal(pith_mpi_halo_describe(info->halo)->sent_bytes, neighbours * SIDE * 8);
    assert_int_equal(after.allocations, before.allocations);
}

/* Only the touched pages of x take memory. Each rank's one row reads the next rank's last element. */
static void columns_may_pass_32_bits(void **state)
{
    (void)state;
    if (!pith_device_describe(test_device)->host_memory)
        skip();
    const pith_index share = 1500000000;
    pith_mpi_partition *rows, *cols;
    assert_ok(pith_mpi_partition_from_counts(WORLD, 1, &rows));
    assert_ok(pith_mpi_partition_from_counts(WORLD, share, &cols));
    const size_t bytes = (size_t)share * sizeof(float);
    float *elements =
        mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    assert_true(elements != MAP_FAILED);
    elements[share - 1] = (float)test_rank + 1;

    const int next = (test_rank + 1) % test_ranks;
    pith_mpi_matrix *a;
    pith_view *x, *y = test_view(PITH_F32, PITH_SHAPE(1), NULL);
    assert_ok(pith_view_wrap(test_device, "x", PITH_F32, PITH_SHAPE(share), NULL, elements, &x));
    assert_ok(pith_mpi_matrix_create(test_queue, rows, cols, (int64_t[]){0, 1},
                                     (int64_t[]){(next + 1) * share - 1}, PITH_F32, (float[]){10}, &a));
    assert_ok(pith_mpi_matrix_multiply(test_queue, PITH_REAL(1), keep_matrix(a), x, PITH_REAL(0), y));
    assert_same(*(float *)test_read(y), 10.0 * (next + 1));
    pith_view_release(x);
    munmap(elements, bytes);
    pith_mpi_partition_release(rows);
    pith_mpi_partition_release(cols);
}

static void bad_rows_fail_everywhere(void **state)
{
    (void)state;
    pith_mpi_partition *p;
    pith_mpi_matrix *a;
    assert_ok(pith_mpi_partition_from_counts(WORLD, 2, &p));
    const double values[] = {1, 1};
    const struct {
        int64_t offsets[3], columns[2];
        pith_type type;
        const char *cause;
    } good = {{0, 1, 2}, {0, 1}, PITH_F64, ""},
      mistakes[] = {{{1, 1, 2}, {0, 1}, PITH_F64, "offsets[0] is 1"},
                    {{0, 2, 1}, {0, 1}, PITH_F64, "offsets[2] is 1"},
                    {{0, 1, 2}, {0, -1}, PITH_F64, "has the column -1"},
                    {{0, 1, 2}, {0, 1L << 32}, PITH_F64, "has the column 4294967296"},
                    {{0, 1, 2}, {0, 1}, PITH_I64, "must be of type"},
                    {{0, 1, 2}, {0, 1}, PITH_CF32, "the type differs"}};
    for (size_t k = 0; k < COUNT(mistakes) - (test_ranks == 1); ++k) {
        assert_all_fail(PITH_ERROR_ARGUMENT,
                        pith_mpi_matrix_create(test_queue, p, NULL, (IS_LAST ? mistakes[k] : good).offsets,
                                               (IS_LAST ? mistakes[k] : good).columns,
                                               (IS_LAST ? mistakes[k] : good).type, values, &a),
                        mistakes[k].cause);
        assert_null(a);
    }
    pith_mpi_partition_release(p);
    assert_all_fail(PITH_ERROR_ARGUMENT,
                    pith_mpi_matrix_generate(test_queue, WORLD, PITH_POISSON_3D, IS_LAST ? -1 : 4, NULL, &a),
                    "not -1");
}

static void a_bad_product_fails_the_next_reduction(void **state)
{
    (void)state;
    pith_mpi_matrix *a = generated(PITH_POISSON_2D, 64);
    pith_mpi_partition *p = pith_mpi_matrix_describe(a)->row_partition;
    pith_view *x = own_rows(p, random_vector(PITH_F64, 4096, 1)),
              *y = own_rows(p, random_vector(PITH_F64, 4096, 2));
    pith_view *shorter = random_vector(PITH_F64, 3, 1);
    double norm;
    assert_ok(pith_mpi_matrix_multiply(test_queue, PITH_REAL(1), a, IS_LAST ? shorter : x, PITH_REAL(0), y));
    assert_ok(pith_mpi_matrix_multiply(test_queue, PITH_REAL(1), a, x, PITH_REAL(0), y));
    assert_all_fail(PITH_ERROR_ARGUMENT, pith_mpi_vector_norm(test_queue, p, &norm, y), "has 3 elements");
    assert_ok(pith_mpi_matrix_multiply(test_queue, PITH_REAL(1), a, x, PITH_REAL(0), IS_LAST ? x : y));
    assert_all_fail(PITH_ERROR_ARGUMENT, pith_mpi_fence(test_queue, p), "x and y overlap");
    assert_ok(pith_mpi_vector_norm(test_queue, p, &norm, y));
}

static const struct CMUnitTest tests[] = {
    cmocka_unit_test(generated_matrices_match_those_of_one_device),
    cmocka_unit_test(a_product_has_the_same_bits_for_any_partition),
    cmocka_unit_test(a_product_talks_to_neighbours_alone),
    cmocka_unit_test(columns_may_pass_32_bits),
    cmocka_unit_test(bad_rows_fail_everywhere),
    cmocka_unit_test(a_bad_product_fails_the_next_reduction),
};
const test_group matrix_tests = {tests, COUNT(tests)};
