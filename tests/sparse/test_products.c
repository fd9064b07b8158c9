/* Products with vectors: their values, and the order of their sums. */
#include "matrices.h"

#include <math.h>
#include <pthread.h>

/* On both sides of each length at which the method changes. */
static const int lengths[] = {0, 1, 7, 64, 64, 64, 64, 64, 65, 3, 0, 0, 255, 257, 1024, 2, 1025, 5000, 33};

static pith_cf64 times(pith_cf64 a, pith_cf64 b)
{
    return PITH_COMPLEX(a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re);
}

static pith_cf64 plus(pith_cf64 a, pith_cf64 b)
{
    return PITH_COMPLEX(a.re + b.re, a.im + b.im);
}

static pith_view *small_integers(pith_type type, pith_index count, uint64_t seed)
{
    pith_cf64 *values = test_zeros(count, sizeof *values);
    for (pith_index k = 0; k < count; ++k) {
        values[k].re = test_draw(&seed, 7) - 3;
        values[k].im = test_draw(&seed, 7) - 3;
    }
    return test_vector(type, count, values);
}

/* Everything is a small integer, so any order of summing gives the exact result. */
static void assert_product(const pith_matrix *matrix, bool transposed, pith_scalar alpha, pith_scalar beta)
{
    const pith_type type = pith_matrix_describe(matrix)->type;
    const test_matrix a = transposed ? test_flipped(test_download(matrix)) : test_download(matrix);
    pith_view *x = small_integers(type, a.cols, 1), *y = small_integers(type, a.rows, 2);
    const pith_cf64 *given = test_vector_values(x);
    pith_cf64 *expected = test_vector_values(y);
    for (pith_index i = 0; i < a.rows; ++i)
        expected[i] = times(beta, expected[i]);
    for (const test_entry *entry = a.entry; entry < a.entry + a.count; ++entry)
        expected[entry->row] =
            plus(expected[entry->row], times(alpha, times(entry->value, given[entry->column])));

    if (beta.re == 0 && beta.im == 0)
        assert_ok(pith_vector_fill(test_queue, y, PITH_REAL(transposed ? INFINITY : NAN)));
    assert_ok((transposed ? pith_matrix_multiply_transposed : pith_matrix_multiply)(test_queue, alpha, matrix,
                                                                                    x, beta, y));
    const pith_cf64 *found = test_vector_values(y);
    for (pith_index i = 0; i < a.rows; ++i)
        assert_true(found[i].re == expected[i].re && found[i].im == expected[i].im);
}

static void assert_all_products(const pith_matrix *matrix)
{
    const pith_type type = pith_matrix_describe(matrix)->type;
    const double im = type == PITH_CF32 || type == PITH_CF64;
    for (int transposed = 0; transposed < 2; ++transposed) {
        assert_product(matrix, transposed, PITH_COMPLEX(2, im), PITH_COMPLEX(3 * im - 3, 2 * im));
        assert_product(matrix, transposed, PITH_REAL(-1), PITH_REAL(0));
    }
}

static void every_type_and_row_length(void **state)
{
    (void)state;
    for (pith_type type = PITH_F32; type <= PITH_CF64; ++type) {
        assert_all_products(test_upload(test_sample(45, 300, lengths, COUNT(lengths), 7), type));
        assert_all_products(test_generate(PITH_POISSON_2D, 11, (pith_generator_options){.type = type}));
    }
}

static void empty_shapes(void **state)
{
    (void)state;
    const test_matrix shapes[] = {{0, 0, 0, NULL}, {0, 5, 0, NULL}, {5, 0, 0, NULL}, {300, 4, 0, NULL}};
    for (size_t k = 0; k < COUNT(shapes); ++k)
        assert_all_products(test_upload(shapes[k], PITH_F64));
}

/* A Laplacian times ones counts, in each row, the faces that its point is on. */
static void assert_faces_are_counted(pith_index side)
{
    pith_matrix *a;
    pith_view *x, *y;
    pith_scalar sum;
    double magnitude;
    assert_ok(pith_matrix_generate(test_queue, PITH_POISSON_3D, side,
                                   &(pith_generator_options){.type = PITH_F32}, &a));
    assert_int_equal(pith_matrix_describe(a)->entries, (7 * side - 6) * side * side);
    assert_ok(pith_view_create(test_device, "x", PITH_F32, PITH_SHAPE(side * side * side), &x));
    assert_ok(pith_view_create(test_device, "y", PITH_F32, PITH_SHAPE(side * side * side), &y));
    assert_ok(pith_vector_fill(test_queue, x, PITH_REAL(1)));
    assert_ok(pith_matrix_multiply(test_queue, PITH_REAL(1), a, x, PITH_REAL(0), y));
    assert_ok(pith_vector_sum(test_queue, &sum, y));
    assert_ok(pith_vector_abs_sum(test_queue, &magnitude, y));
    assert_same(sum.re, (double)(6 * side * side));
    assert_same(magnitude, sum.re);
    pith_view_release(x);
    pith_view_release(y);
    pith_matrix_release(a);
}

static void offsets_beyond_32_bits(void **state)
{
    (void)state;
    pith_device_usage usage;
    assert_ok(pith_device_get_usage(test_device, &usage));
    if (!test_backend_is("cuda") || usage.available_bytes < 32L << 30)
        skip();
    assert_faces_are_counted(680);
}

/* ---- The order, as the manual gives it ---- */

static double sum_in_lanes(const double *terms, pith_index count)
{
    double lanes[32] = {0};
    for (pith_index k = 0; k < count; ++k)
        lanes[k % 32] += terms[k];
    for (int step = 1; step < 32; step *= 2)
        for (int l = 0; l < 32; l += 2 * step)
            lanes[l] += lanes[l + step];
    return lanes[0];
}

static double sum_row(double *terms, pith_index count)
{
    double sum = 0;
    for (pith_index k = 0; k < count; ++k)
        sum += terms[k];
    if (count <= 64)
        return sum;
    pith_index pieces = 0;
    for (pith_index k = 0; k < count; k += 1024)
        terms[pieces++] = sum_in_lanes(terms + k, count - k < 1024 ? count - k : 1024);
    return pieces == 1 ? terms[0] : sum_in_lanes(terms, pieces);
}

static void assert_order(test_matrix a)
{
    const double *x = test_random(a.cols, 3);
    double *terms = test_random(a.count, 4);
    for (pith_index k = 0; k < a.count; ++k) {
        a.entry[k].value.re = terms[k];
        terms[k] *= x[a.entry[k].column];
    }
    pith_view *y = test_view(PITH_F64, PITH_SHAPE(a.rows), NULL);
    assert_ok(pith_matrix_multiply(test_queue, PITH_REAL(1), test_upload(a, PITH_F64),
                                   test_view(PITH_F64, PITH_SHAPE(a.cols), x), PITH_REAL(0), y));
    const double *found = test_read(y);
    for (pith_index row = 0, begin = 0, end = 0; row < a.rows; ++row, begin = end) {
        while (end < a.count && a.entry[end].row == row)
            ++end;
        assert_same(found[row], sum_row(terms + begin, end - begin));
    }
}

/* Each row is the one above, moved right by one, except that one entry of row 70 is out of line. */
static test_matrix band(int length)
{
    const test_matrix a = test_sample(203, 1000, &length, 1, 5);
    for (pith_index k = 0; k < a.count; ++k)
        a.entry[k].column = k < length ? a.entry[k].column % 700 : a.entry[k - length].column + 1;
    a.entry[71L * length - 1].column = 0;
    return a;
}

static void a_row_is_summed_in_the_documented_order(void **state)
{
    (void)state;
    assert_order(test_sample(test_is_quick() ? 500 : 60, 200000, lengths, COUNT(lengths), 1));
    assert_order(test_sample(2, 4000, (int[]){70001, 2048}, 2, 2));
    for (int length = 1; length <= 65; length += length < 9 || length > 62 ? 1 : 9)
        assert_order(band(length));
    assert_order(
        test_download(test_generate(PITH_POISSON_3D, test_is_quick() ? 41 : 9, (pith_generator_options){0})));
    for (uint64_t seed = 0; seed < 10; ++seed)
        assert_order(test_any_sample(seed, false));
}

/* Three diagonals, with some rows out of line and one long. */
static test_matrix diagonals(pith_index rows)
{
    const int32_t long_row = (int32_t)(rows / 2), long_length = 99;
    test_matrix a = {rows, rows + 2, 0, test_zeros(3 * rows + long_length, sizeof(test_entry))};
    for (int32_t row = 0; row < rows; ++row)
        for (int32_t k = 0; k < (row == long_row ? long_length : 3 - (row % 301 == 300)); ++k, ++a.count)
            a.entry[a.count] = (test_entry){row, row + k % 3, {(double)(a.count % 5), 1}};
    return a;
}

/* A CPU stores y past a cache that the matrix exceeds. */
static void a_small_cache_changes_no_result(void **state)
{
    (void)state;
    if (!test_backend_is("serial") && !test_backend_is("openmp"))
        skip();
    pith_device_info *device = (pith_device_info *)pith_device_describe(test_device);
    const pith_index real_cache = device->cache_bytes;
    const pith_matrix *matrix = test_upload(diagonals(1501), PITH_CF32);
    device->cache_bytes = 1024;
    assert_product(matrix, false, PITH_COMPLEX(2, 1), PITH_REAL(0));
    assert_product(matrix, false, PITH_COMPLEX(2, 1), PITH_REAL(3));
    assert_order(diagonals(5001));
    device->cache_bytes = real_cache;
}

/* So wide, and with so much of it in a few columns, that x is packed. */
static void popular_columns_change_no_sum(void **state)
{
    (void)state;
    const pith_index rows = test_backend_is("cuda") ? 3000 : 40; /* more columns than its scratch keeps */
    const test_matrix a = test_sample(rows, 150000, (int[]){2100, 0, 3, 70, 5, 5, 0, 1, 0, 9, 0, 0}, 12, 3);
    for (pith_index k = 0; k < a.count; ++k)
        a.entry[k].column -= k % 20 ? a.entry[k].column % 1000 : 0;
    const pith_matrix *matrix = test_upload(a, PITH_CF32);
    pith_view *x = small_integers(PITH_CF32, a.cols, 1), *y = small_integers(PITH_CF32, a.rows, 2);
    pith_device_usage before, after;
    assert_ok(pith_device_get_usage(test_device, &before));
    assert_ok(pith_matrix_multiply(test_queue, PITH_REAL(1), matrix, x, PITH_REAL(0), y));
    assert_ok(pith_device_get_usage(test_device, &after));
    assert_true(after.used_bytes - before.used_bytes >= a.count * (pith_index)sizeof(int32_t));
    assert_product(matrix, false, PITH_COMPLEX(2, 1), PITH_COMPLEX(0, 2));
    if (test_is_quick())
        assert_order(a);
}

/* ---- What is kept between products ---- */

static void changes_to_the_matrix_are_seen(void **state)
{
    (void)state;
    pith_matrix *matrix = test_upload(band(5), PITH_F64);
    assert_all_products(matrix);
    assert_ok(pith_vector_scale(test_queue, pith_matrix_describe(matrix)->values, PITH_REAL(3)));
    assert_all_products(matrix);
    assert_ok(pith_matrix_sort_rows(test_queue, matrix));
    assert_all_products(matrix);
}

static void a_repeated_product_allocates_nothing(void **state)
{
    (void)state;
    const pith_matrix *matrix = test_upload(test_sample(40, 40, lengths, COUNT(lengths), 1), PITH_F64);
    pith_view *x = small_integers(PITH_F64, 40, 1), *y = small_integers(PITH_F64, 40, 2);
    pith_device_usage usage[2];
    for (int k = 0; k < 2; ++k) {
        assert_ok(pith_matrix_multiply(test_queue, PITH_REAL(1), matrix, x, PITH_REAL(k), y));
        assert_ok(pith_matrix_multiply_transposed(test_queue, PITH_REAL(1), matrix, x, PITH_REAL(k), y));
        assert_ok(pith_device_get_usage(test_device, &usage[k]));
    }
    assert_int_equal(usage[1].allocations, usage[0].allocations);
}

/* The transposed values are more than a queue otherwise keeps, and the sort needs more still. */
static void large_work_space_lasts_as_long_as_the_matrix(void **state)
{
    (void)state;
    if (!pith_device_describe(test_device)->host_memory)
        skip();
    pith_matrix *matrix;
    assert_ok(pith_matrix_generate(test_queue, PITH_POISSON_2D, 700,
                                   &(pith_generator_options){.type = PITH_CF64}, &matrix));
    const pith_matrix_info a = *pith_matrix_describe(matrix);
    pith_view *x = small_integers(PITH_CF64, a.rows, 1), *y = small_integers(PITH_CF64, a.rows, 2);
    pith_view *keys = test_view(PITH_U64, PITH_SHAPE(2 * a.entries + 8), NULL);
    pith_device_usage before, after, released;
    assert_ok(pith_matrix_multiply_transposed(test_queue, PITH_REAL(1), matrix, x, PITH_REAL(0), y));
    assert_ok(pith_sort(test_queue, keys));
    assert_ok(pith_device_get_usage(test_device, &before));
    assert_ok(pith_matrix_multiply_transposed(test_queue, PITH_REAL(1), matrix, x, PITH_REAL(0), y));
    assert_ok(pith_device_get_usage(test_device, &after));
    pith_matrix_release(matrix);
    assert_ok(pith_device_get_usage(test_device, &released));
    assert_int_equal(after.allocations, before.allocations);
    const pith_index entry_bytes = (4 + 16) + (4 + 8) + 16; /* the matrix, its transpose, the work space */
    assert_true(after.used_bytes - released.used_bytes >= a.entries * entry_bytes);
}

typedef struct {
    pith_queue *queue;
    const pith_matrix *matrix;
    pith_view *x, *y;
    pith_status status;
} worker;

static void *accumulate(void *argument)
{
    worker *self = argument;
    for (int k = 0; k < 6 && !self->status; ++k)
        self->status = (k % 2 ? pith_matrix_multiply_transposed : pith_matrix_multiply)(
            self->queue, PITH_REAL(1), self->matrix, self->x, PITH_REAL(1), self->y);
    if (!self->status)
        self->status = pith_queue_fence(self->queue);
    return NULL;
}

static void threads_and_queues_share_a_matrix(void **state)
{
    (void)state;
    const test_matrix a = test_sample(40, 40, lengths, COUNT(lengths), 1);
    const pith_matrix *shared = test_upload(a, PITH_F64), *alone = test_upload(a, PITH_F64);
    worker workers[4];
    pthread_t threads[COUNT(workers)];
    for (size_t k = 0; k < COUNT(workers); ++k) {
        workers[k] = (worker){test_queue, shared, small_integers(PITH_F64, 40, k),
                              small_integers(PITH_F64, 40, 9), PITH_OK};
        if (k >= 2)
            assert_ok(pith_queue_create(test_device, &workers[k].queue));
    }
    for (size_t k = 0; k < COUNT(workers); ++k)
        assert_int_equal(pthread_create(&threads[k], NULL, accumulate, &workers[k]), 0);
    for (size_t k = 0; k < COUNT(workers); ++k)
        pthread_join(threads[k], NULL);
    for (size_t k = 0; k < COUNT(workers); ++k) {
        worker expected = {test_queue, alone, workers[k].x, small_integers(PITH_F64, 40, 9), PITH_OK};
        accumulate(&expected);
        assert_ok(workers[k].status);
        assert_memory_equal(test_read(workers[k].y), test_read(expected.y), 40 * sizeof(double));
        pith_queue_destroy(workers[k].queue);
    }
}

static void mismatched_operands_are_refused(void **state)
{
    (void)state;
    const test_matrix a = test_sample(2, 3, (int[]){2}, 1, 1);
    const pith_matrix *matrix = test_upload(a, PITH_F64);
    const pith_scalar one = PITH_REAL(1);
    pith_view *two = small_integers(PITH_F64, 2, 1), *three = small_integers(PITH_F64, 3, 1);
    assert_fails(PITH_ERROR_ARGUMENT, pith_matrix_multiply(test_queue, one, matrix, two, one, three),
                 "x must have 3 elements");
    assert_fails(PITH_ERROR_ARGUMENT, pith_matrix_multiply_transposed(test_queue, one, matrix, two, one, two),
                 "y must have 3 elements");
    assert_fails(PITH_ERROR_ARGUMENT,
                 pith_matrix_multiply(test_queue, one, matrix, small_integers(PITH_F32, 3, 1), one, two),
                 "x must hold f64");
    assert_fails(PITH_ERROR_ARGUMENT,
                 pith_matrix_multiply(test_queue, one, matrix, three, one,
                                      test_slice(three, PITH_SLICES(pith_span(1, 3)))),
                 "overlaps");
    assert_fails(PITH_ERROR_ARGUMENT,
                 pith_matrix_multiply(test_queue, PITH_COMPLEX(0, 1), matrix, three, one, two), "imaginary");
    assert_fails(PITH_ERROR_ARGUMENT,
                 pith_matrix_multiply(test_queue, one, test_upload(a, 0), three, one, two), "no values");
    assert_fails(PITH_ERROR_ARGUMENT, pith_matrix_multiply(test_queue, one, matrix, NULL, one, two),
                 "x is NULL");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_type_and_row_length),
        cmocka_unit_test(empty_shapes),
        cmocka_unit_test(offsets_beyond_32_bits),
        cmocka_unit_test(a_row_is_summed_in_the_documented_order),
        cmocka_unit_test(a_small_cache_changes_no_result),
        cmocka_unit_test(popular_columns_change_no_sum),
        cmocka_unit_test(changes_to_the_matrix_are_seen),
        cmocka_unit_test(a_repeated_product_allocates_nothing),
        cmocka_unit_test(large_work_space_lasts_as_long_as_the_matrix),
        cmocka_unit_test(threads_and_queues_share_a_matrix),
        cmocka_unit_test(mismatched_operands_are_refused),
    };
    return test_run_with_matrices(tests, COUNT(tests));
}
