/* Partitions, devices, and reductions over all ranks. */
#include "distributed_kernels.h"
#include "ranks.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void the_default_partition_deals_out_whole_chunks(void **state)
{
    (void)state;
    const pith_index cases[][2] = {
        {0, 1024}, {5, 1024}, {7000, 1024}, {3000000, 4096}, {(1L << 40) + 1, 8192}};
    for (size_t k = 0; k < COUNT(cases); ++k) {
        const pith_index rows = cases[k][0], chunk = cases[k][1];
        const pith_mpi_partition_info *info = pith_mpi_partition_describe(default_partition(rows));
        assert_true(info->reproducible && info->rank == test_rank && info->ranks == test_ranks);
        assert_true(info->starts[0] == 0 && info->starts[test_ranks] == rows && info->rows == rows);
        assert_true(info->first == info->starts[test_rank]);
        assert_true(info->first + info->count == info->starts[test_rank + 1]);
        assert_true(info->first % chunk == 0 || info->first == rows);
        assert_true(labs(info->count - rows / test_ranks) <= chunk);
    }
}

static void bad_partitions_fail_everywhere(void **state)
{
    (void)state;
    pith_mpi_partition *p;
    assert_all_fail(PITH_ERROR_ARGUMENT, pith_mpi_partition_from_counts(WORLD, IS_LAST ? -1 : 5, &p),
                    "not -1");
    assert_null(p);
    assert_all_fail(PITH_ERROR_ARGUMENT, pith_mpi_partition_create(WORLD, 5, IS_LAST ? NULL : &p), "is NULL");
    assert_fails(PITH_ERROR_ARGUMENT, pith_mpi_partition_create(MPI_COMM_NULL, 5, &p), "MPI_COMM_NULL");
    if (test_ranks > 1) {
        assert_all_fail(PITH_ERROR_ARGUMENT, pith_mpi_partition_create(WORLD, 5 + IS_LAST, &p), "differs");
        assert_all_fail(PITH_ERROR_ARGUMENT, pith_mpi_partition_from_counts(WORLD, 1L << 58, &p), "together");
    }
}

static void a_rank_without_memory_fails_all(void **state)
{
    (void)state;
    pith_mpi_partition *p;
    pith_view *vector;
    char cause[64] = "";
    snprintf(cause, sizeof cause, test_ranks > 1 ? "rank %d: view 'x'" : "view 'x'", test_ranks - 1);
    assert_ok(pith_mpi_partition_from_counts(WORLD, IS_LAST ? 1L << 50 : 3, &p));
    assert_all_fail(PITH_ERROR_MEMORY, pith_mpi_vector_create(test_device, "x", PITH_F64, p, &vector), cause);
    assert_null(vector);
    pith_mpi_partition_release(p);
}

static void ranks_share_the_devices_and_cores(void **state)
{
    (void)state;
    pith_device *device;
    assert_all_fail(PITH_ERROR_ARGUMENT,
                    pith_mpi_device_open(WORLD, IS_LAST ? "cdua" : "serial", NULL, &device),
                    "no back end 'cdua'");
    assert_null(device);

    const pith_device_info *own = pith_device_describe(test_device);
    int count;
    assert_ok(pith_device_count(own->backend, &count));
    if (test_backend_is("cuda"))
        assert_int_equal(strtol(strchr(own->name, ':') + 1, NULL, 10), test_rank % count);

    assert_ok(pith_mpi_device_open(WORLD, "openmp", NULL, &device));
    const int threads = pith_device_describe(device)->compute_units;
    assert_true(getenv("OMP_NUM_THREADS") || threads == 1 ||
                (long)threads * test_ranks <= sysconf(_SC_NPROCESSORS_ONLN));
    if (test_ranks == 1) /* even if OpenMP has bound this thread to one core */
        assert_int_equal(threads, pith_device_describe(pith_host())->compute_units);
    pith_device_close(device);
}

static void dots_and_norms_have_the_bits_of_one_device(void **state)
{
    (void)state;
    const pith_index lengths[] = {0, 1, 1025, 7168, 23001};
    for (size_t k = 0; k < COUNT(lengths); ++k) {
        pith_mpi_partition *p = default_partition(lengths[k]);
        for (pith_type type = PITH_F32; type <= PITH_CF64; ++type) {
            pith_view *x = random_vector(type, lengths[k], 1), *y = random_vector(type, lengths[k], 2);
            pith_scalar dot, whole_dot;
            double norm, whole_norm;
            assert_ok(pith_mpi_vector_dot(test_queue, p, &dot, own_rows(p, x), own_rows(p, y)));
            assert_ok(pith_mpi_vector_norm(test_queue, p, &norm, own_rows(p, x)));
            assert_ok(pith_vector_dot(test_queue, &whole_dot, x, y));
            assert_ok(pith_vector_norm(test_queue, &whole_norm, x));
            assert_same(dot.re, whole_dot.re);
            assert_same(dot.im, whole_dot.im);
            assert_same(norm, whole_norm);
        }
    }
}

/* Only the last rank's squares overflow. */
static void a_norm_is_scaled_on_all_ranks_or_none(void **state)
{
    (void)state;
    enum { ROWS = 4096 };
    pith_mpi_partition *p = default_partition(ROWS);
    pith_view *x = random_vector(PITH_F64, ROWS, 1);
    double norm;
    assert_ok(pith_vector_fill(test_queue, test_slice(x, PITH_SLICES(pith_span(ROWS - 4, ROWS))),
                               PITH_REAL(0x1p900)));
    assert_ok(pith_mpi_vector_norm(test_queue, p, &norm, own_rows(p, x)));
    assert_same(norm, 0x1p901);
}

/* A part alone would have shorter chunks than the whole. */
static void a_long_range_keeps_its_chunks_and_sends_little(void **state)
{
    (void)state;
    const pith_index rows = (1 << 20) + 345 * 2048 + 7;
    pith_mpi_partition *p = default_partition(rows);
    float sum, whole;
    test_traffic = (traffic){0};
    assert_ok(harmonic(test_queue, pith_mpi_range(p), &sum, pith_mpi_partition_describe(p)->first, -1));
    assert_in_range(test_traffic.swaps, test_ranks > 1, 3);
    assert_in_range(test_traffic.largest_swap, 0, 32 + sizeof sum * 2 * 10);
    assert_int_equal(test_traffic.agreements, 0);
    assert_ok(harmonic(test_queue, pith_range(0, rows), &whole, 0, -1));
    assert_same(sum, whole);

    pith_view *result = test_view(PITH_F32, PITH_SHAPE(1), NULL);
    assert_ok(
        harmonic_into(test_queue, pith_mpi_range(p), result, pith_mpi_partition_describe(p)->first, -1));
    assert_same(*(float *)test_read(result), whole);
}

static void any_reducers_span_the_ranks(void **state)
{
    (void)state;
    enum { ROWS = 9001 };
    pith_view *x = random_vector(PITH_F64, ROWS, 3);
    pith_view *sum_into = test_view(PITH_F64, PITH_SHAPE(1), NULL);
    pith_view *least_into = test_view(PITH_TYPE(pith_loc_f64), PITH_SHAPE(1), NULL);
    double sum, whole_sum;
    pith_loc_f64 least, whole_least;
    assert_ok(summarize(test_queue, pith_range(0, ROWS), &whole_sum, &whole_least, 0, x));
    for (int ragged = 0; ragged < 2; ++ragged) {
        pith_mpi_partition *p = ragged ? ragged_partition(ROWS) : default_partition(ROWS);
        const pith_mpi_partition_info *info = pith_mpi_partition_describe(p);
        assert_ok(summarize(test_queue, pith_mpi_range(p), &sum, &least, info->first, own_rows(p, x)));
        assert_ok(
            summarize_into(test_queue, pith_mpi_range(p), sum_into, least_into, info->first, own_rows(p, x)));
        assert_int_equal(info->reproducible, !ragged || test_ranks < 3);
        assert_true(fabs(sum - whole_sum) <= (info->reproducible ? 0 : 1e-11));
        assert_int_equal(least.index, whole_least.index);
        assert_same(*(double *)test_read(sum_into), sum);
        assert_int_equal(((pith_loc_f64 *)test_read(least_into))->index, least.index);
        double on_rank_0 = sum;
        MPI_Bcast(&on_rank_0, 1, MPI_DOUBLE, 0, WORLD);
        assert_same(sum, on_rank_0);
    }
    assert_ok(summarize(test_queue, pith_mpi_range(default_partition(0)), &sum, &least, 0, x));
    assert_true(sum == 0 && least.index == -1);
}

static void a_failed_reduction_fails_everywhere(void **state)
{
    (void)state;
    enum { ROWS = 8192 };
    pith_mpi_partition *p = default_partition(ROWS);
    const pith_policy range = pith_mpi_range(p);
    const pith_index first = pith_mpi_partition_describe(p)->first;
    pith_view *x = own_rows(p, random_vector(PITH_F64, ROWS, 1)), *shorter = random_vector(PITH_F64, 5, 1);
    pith_scalar dot;
    double norm;
    float sum = 7;
    assert_all_fail(PITH_ERROR_ARGUMENT, pith_mpi_vector_dot(test_queue, p, &dot, x, IS_LAST ? shorter : x),
                    "5");
    assert_all_fail(PITH_ERROR_ARGUMENT, pith_mpi_vector_norm(test_queue, p, &norm, IS_LAST ? NULL : x),
                    "NULL");
    assert_all_fail(PITH_ERROR_ARGUMENT, summarize(test_queue, range, NULL, NULL, 0, IS_LAST ? NULL : x),
                    "NULL");
    assert_all_fail(PITH_ERROR_KERNEL, harmonic(test_queue, range, &sum, first, ROWS - 1), "forbidden");
    assert_same(sum, 7);
    assert_all_fail(PITH_ERROR_ARGUMENT, count_up(test_queue, range, NULL), "a scan cannot");
    if (test_ranks > 1)
        assert_all_fail(PITH_ERROR_ARGUMENT,
                        IS_LAST ? harmonic(test_queue, range, &sum, first, -1)
                                : pith_mpi_fence(test_queue, p),
                        "the same reduction");
    assert_ok(pith_mpi_vector_dot(test_queue, p, &dot, x, x));
    assert_true(fabs(dot.re / ROWS - 1) < 0.1);
}

/* The halves do different things at once, and a receive of the caller's own stays unmatched. */
static void a_communicator_may_be_a_part_of_the_world(void **state)
{
    (void)state;
    MPI_Comm half;
    MPI_Request stray;
    pith_mpi_partition *p;
    int matched, word;
    float sum, whole;
    const pith_index rows = 5000 + 3000 * (test_rank % 2);
    MPI_Comm_split(WORLD, test_rank % 2, -test_rank, &half);
    MPI_Irecv(&word, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, half, &stray);
    assert_ok(pith_mpi_partition_create(half, rows, &p));
    assert_ok(harmonic(test_queue, pith_mpi_range(p), &sum, pith_mpi_partition_describe(p)->first, -1));
    assert_ok(harmonic(test_queue, pith_range(0, rows), &whole, 0, -1));
    assert_same(sum, whole);
    MPI_Test(&stray, &matched, MPI_STATUS_IGNORE);
    assert_false(matched);
    MPI_Cancel(&stray);
    MPI_Wait(&stray, MPI_STATUS_IGNORE);
    MPI_Comm_free(&half);
    assert_ok(pith_mpi_fence(test_queue, p));
    pith_mpi_partition_release(p);
}

static const struct CMUnitTest tests[] = {
    cmocka_unit_test(the_default_partition_deals_out_whole_chunks),
    cmocka_unit_test(bad_partitions_fail_everywhere),
    cmocka_unit_test(a_rank_without_memory_fails_all),
    cmocka_unit_test(ranks_share_the_devices_and_cores),
    cmocka_unit_test(dots_and_norms_have_the_bits_of_one_device),
    cmocka_unit_test(a_norm_is_scaled_on_all_ranks_or_none),
    cmocka_unit_test(a_long_range_keeps_its_chunks_and_sends_little),
    cmocka_unit_test(any_reducers_span_the_ranks),
    cmocka_unit_test(a_failed_reduction_fails_everywhere),
    cmocka_unit_test(a_communicator_may_be_a_part_of_the_world),
};
const test_group reduction_tests = {tests, COUNT(tests)};
