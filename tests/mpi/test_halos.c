/* The halo exchange. */
#include "ranks.h"

#include <pthread.h>
#include <string.h>

enum { ROWS = 5000 };

typedef struct {
    int16_t digits[3];
} odd_sized;

typedef struct {
    double x, y, z;
} point;

/* A whole vector of any type, in which no two elements are alike. */
static pith_view *numbered(pith_type type)
{
    return test_view(type, PITH_SHAPE(ROWS), test_random(ROWS * pith_type_size(type) / 8 + 1, 5));
}

static void assert_ghosts(pith_view *ghosts, pith_view *whole, const pith_index *wanted)
{
    const pith_view_info *info = pith_view_describe(ghosts);
    const pith_index size = pith_type_size(info->type);
    const char *got = test_read(ghosts), *all = test_read(whole);
    for (pith_index k = 0; k < info->count; ++k)
        assert_memory_equal(got + k * size, all + wanted[k] * size, (size_t)size);
}

static void any_rows_of_any_type_arrive(void **state)
{
    (void)state;
    const pith_type types[] = {PITH_U8, PITH_F32, PITH_CF64, PITH_TYPE(odd_sized), PITH_TYPE(point)};
    const pith_index count = test_rank == 1 ? 0 : 700;
    pith_index *wanted = test_zeros(count, sizeof *wanted);
    const double *draws = test_random(count, (uint64_t)test_rank);
    for (pith_index k = 0; k < count; ++k)
        wanted[k] = (pith_index)((draws[k] + 1) / 2 * ROWS);
    for (size_t k = 0; k < COUNT(types); ++k) {
        pith_mpi_partition *p = k % 2 ? ragged_partition(ROWS) : default_partition(ROWS);
        pith_view *whole = numbered(types[k]), *ghosts = test_view(types[k], PITH_SHAPE(count), NULL);
        pith_mpi_halo *halo;
        assert_ok(pith_mpi_halo_create(test_queue, p, types[k], count, wanted, &halo));
        assert_ok(pith_mpi_halo_begin(test_queue, halo, own_rows(p, whole), ghosts));
        assert_ok(pith_mpi_halo_end(halo));
        assert_ok(pith_mpi_fence(test_queue, p));
        assert_ghosts(ghosts, whole, wanted);
        pith_mpi_halo_destroy(halo);
    }
}

/* One fetches the row before a rank's first, and one the row after its last, around a ring. */
static void two_exchanges_overlap_while_x_changes(void **state)
{
    (void)state;
    pith_mpi_partition *p = default_partition(ROWS);
    const pith_mpi_partition_info *info = pith_mpi_partition_describe(p);
    const pith_index wanted[2] = {(info->first + ROWS - 1) % ROWS, (info->first + info->count) % ROWS};
    pith_view *x = own_rows(p, numbered(PITH_F64)), *ghosts[2];
    pith_mpi_halo *halos[2];
    for (int k = 0; k < 2; ++k) {
        ghosts[k] = test_view(PITH_F64, PITH_SHAPE(1), NULL);
        assert_ok(pith_mpi_halo_create(test_queue, p, PITH_F64, 1, &wanted[k], &halos[k]));
    }
    for (int k = 0; k < 2; ++k)
        assert_ok(pith_mpi_halo_begin(test_queue, halos[k], x, ghosts[k]));
    assert_ok(pith_vector_fill(test_queue, x, PITH_REAL(0)));
    assert_ok(pith_mpi_fence(test_queue, p));
    for (int k = 1; k >= 0; --k) {
        assert_ok(pith_mpi_halo_end(halos[k]));
        assert_ghosts(ghosts[k], numbered(PITH_F64), &wanted[k]);
        const pith_mpi_halo_info *cost = pith_mpi_halo_describe(halos[k]);
        assert_true(cost->sends == (test_ranks > 1) && cost->receives == cost->sends);
        assert_true(cost->sent_bytes == 8L * cost->sends && cost->received_bytes == cost->sent_bytes);
        pith_mpi_halo_destroy(halos[k]);
    }
}

static void mpi_gets_the_ghosts_themselves_unless_staged(void **state)
{
    (void)state;
    pith_mpi_partition *p = default_partition(ROWS);
    const pith_index wanted = IS_LAST ? 0 : ROWS - 1;
    pith_view *whole = numbered(PITH_F64), *ghosts = test_view(PITH_F64, PITH_SHAPE(1), NULL);
    pith_mpi_halo *halo;
    assert_ok(pith_mpi_halo_create(test_queue, p, PITH_F64, 1, &wanted, &halo));
    assert_ok(pith_mpi_halo_begin(test_queue, halo, own_rows(p, whole), ghosts));
    assert_ok(pith_mpi_halo_end(halo));
    assert_ghosts(ghosts, whole, &wanted);

    void *address = NULL;
    const bool addressable =
        !pith_view_host_pointer(ghosts, &address) || !pith_view_cuda_pointer(ghosts, &address);
    const bool staged = pith_mpi_halo_describe(halo)->staged;
    if (test_backend_is("cuda"))
        print_message("the halo is %s\n", staged ? "staged" : "passed in device memory");
    else
        assert_int_equal(staged, !addressable);
    if (test_ranks > 1)
        assert_int_equal(test_traffic.received_into == address, !staged);
    pith_mpi_halo_destroy(halo);
}

static void a_bad_exchange_fails_everywhere(void **state)
{
    (void)state;
    pith_mpi_partition *p = default_partition(ROWS);
    const pith_index wanted[] = {0, ROWS - 1, ROWS};
    pith_view *whole = numbered(PITH_F64), *x = own_rows(p, whole);
    pith_view *ghosts = test_view(PITH_F64, PITH_SHAPE(2), NULL);
    pith_mpi_halo *halo;
    assert_all_fail(PITH_ERROR_ARGUMENT,
                    pith_mpi_halo_create(test_queue, p, PITH_F64, 2 + IS_LAST, wanted, &halo),
                    "wanted[2] is 5000");
    assert_null(halo);
    if (test_ranks > 1)
        assert_all_fail(PITH_ERROR_ARGUMENT,
                        pith_mpi_halo_create(test_queue, p, IS_LAST ? PITH_F32 : PITH_F64, 2, wanted, &halo),
                        "differs");

    assert_ok(pith_mpi_halo_create(test_queue, p, PITH_F64, 2, wanted, &halo));
    const struct {
        pith_view *x, *ghosts;
        const char *cause;
    } mistakes[] = {{ghosts, ghosts, "has 2 elements, but this rank owns"},
                    {x, whole, "2 rows are wanted"},
                    {x, NULL, "ghosts is NULL"},
                    {x, test_view(PITH_F32, PITH_SHAPE(2), NULL), "made for f64"},
                    {x, test_slice(x, PITH_SLICES(pith_span(0, 2))), "overlap"}};
    for (size_t k = 0; k < COUNT(mistakes); ++k) {
        assert_ok(pith_mpi_halo_begin(test_queue, halo, IS_LAST ? mistakes[k].x : x,
                                      IS_LAST ? mistakes[k].ghosts : ghosts));
        assert_ok(pith_mpi_halo_end(halo));
        assert_all_fail(PITH_ERROR_ARGUMENT, pith_mpi_fence(test_queue, p), mistakes[k].cause);
    }
    assert_ok(pith_mpi_halo_end(halo));
    assert_all_fail(PITH_ERROR_ARGUMENT, pith_mpi_fence(test_queue, p), "no exchange has begun");

    assert_ok(pith_mpi_halo_begin(test_queue, halo, x, ghosts));
    pith_mpi_halo_destroy(halo);
    assert_ok(pith_mpi_fence(test_queue, p));
    assert_ghosts(ghosts, whole, wanted);
}

static void *agree(void *status)
{
    *(pith_status *)status = pith_mpi_agree(WORLD, PITH_OK);
    return NULL;
}

static void another_thread_needs_a_higher_level(void **state)
{
    (void)state;
    int level;
    pthread_t thread;
    pith_status status = PITH_ERROR_DEVICE;
    MPI_Query_thread(&level);
    assert_false(pthread_create(&thread, NULL, agree, &status) || pthread_join(thread, NULL));
    assert_int_equal(status, level < MPI_THREAD_SERIALIZED ? PITH_ERROR_ARGUMENT : PITH_OK);
}

static const struct CMUnitTest tests[] = {
    cmocka_unit_test(any_rows_of_any_type_arrive),
    cmocka_unit_test(two_exchanges_overlap_while_x_changes),
    cmocka_unit_test(mpi_gets_the_ghosts_themselves_unless_staged),
    cmocka_unit_test(a_bad_exchange_fails_everywhere),
    cmocka_unit_test(another_thread_needs_a_higher_level),
};
const test_group halo_tests = {tests, COUNT(tests)};
