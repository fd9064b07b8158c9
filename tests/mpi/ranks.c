#include "ranks.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#define LEAK_CHECKER(action) __lsan_##action()
#else
#define LEAK_CHECKER(action) ((void)0)
#endif

int test_rank, test_ranks;
traffic test_traffic;

/* ---- Watching the messages ---- */

/* MPI may buffer a send or not, and a program must work either way. On three ranks nothing is buffered. */
static bool sends_wait_for_receivers(void)
{
    return test_ranks == 3;
}

int MPI_Send(const void *buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm)
{
    return (sends_wait_for_receivers() ? PMPI_Ssend : PMPI_Send)(buf, count, datatype, dest, tag, comm);
}

int MPI_Isend(const void *buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm,
              MPI_Request *request)
{
    test_traffic.sends += 1;
    test_traffic.receivers |= 1U << dest;
    return (sends_wait_for_receivers() ? PMPI_Issend : PMPI_Isend)(buf, count, datatype, dest, tag, comm,
                                                                   request);
}

int MPI_Irecv(void *buf, int count, MPI_Datatype datatype, int source, int tag, MPI_Comm comm,
              MPI_Request *request)
{
    test_traffic.received_into = buf;
    return PMPI_Irecv(buf, count, datatype, source, tag, comm, request);
}

int MPI_Sendrecv(const void *sendbuf, int sendcount, MPI_Datatype sendtype, int dest, int sendtag,
                 void *recvbuf, int recvcount, MPI_Datatype recvtype, int source, int recvtag, MPI_Comm comm,
                 MPI_Status *status)
{
    test_traffic.swaps += 1;
    test_traffic.largest_swap = sendcount > test_traffic.largest_swap ? sendcount : test_traffic.largest_swap;
    return PMPI_Sendrecv(sendbuf, sendcount, sendtype, dest, sendtag, recvbuf, recvcount, recvtype, source,
                         recvtag, comm, status);
}

int MPI_Allreduce(const void *sendbuf, void *recvbuf, int count, MPI_Datatype datatype, MPI_Op op,
                  MPI_Comm comm)
{
    test_traffic.agreements += 1;
    return PMPI_Allreduce(sendbuf, recvbuf, count, datatype, op, comm);
}

/* ---- Fixtures ---- */

enum { MAX_KEPT = 256 };

static struct {
    pith_mpi_partition *partition;
    pith_mpi_matrix *matrix;
    pith_matrix *whole;
} kept[MAX_KEPT];
static int kept_count;

static int next_kept(void)
{
    assert_true(kept_count < MAX_KEPT);
    return kept_count++;
}

static void release_kept(void)
{
    for (int k = 0; k < kept_count; ++k) {
        pith_mpi_partition_release(kept[k].partition);
        pith_mpi_matrix_release(kept[k].matrix);
        pith_matrix_release(kept[k].whole);
    }
    memset(kept, 0, sizeof kept);
    kept_count = 0;
}

pith_mpi_partition *default_partition(pith_index rows)
{
    pith_mpi_partition *partition;
    assert_ok(pith_mpi_partition_create(WORLD, rows, &partition));
    return kept[next_kept()].partition = partition;
}

pith_mpi_partition *ragged_partition(pith_index rows)
{
    const pith_index share = test_rank * (rows / test_ranks / test_ranks);
    const pith_index earlier = test_rank * (test_rank - 1) / 2 * (rows / test_ranks / test_ranks);
    pith_mpi_partition *partition;
    assert_ok(pith_mpi_partition_from_counts(WORLD, IS_LAST ? rows - earlier : share, &partition));
    return kept[next_kept()].partition = partition;
}

pith_mpi_matrix *keep_matrix(pith_mpi_matrix *matrix)
{
    return kept[next_kept()].matrix = matrix;
}

pith_matrix *keep_whole(pith_matrix *matrix)
{
    return kept[next_kept()].whole = matrix;
}

pith_view *random_vector(pith_type type, pith_index count, uint64_t seed)
{
    pith_view *vector = test_view(type, PITH_SHAPE(count), NULL);
    assert_ok(pith_random_fill_normal(test_queue, vector, seed, 0));
    return vector;
}

pith_view *own_rows(const pith_mpi_partition *partition, pith_view *whole)
{
    const pith_mpi_partition_info *info = pith_mpi_partition_describe(partition);
    return test_slice(whole, PITH_SLICES(pith_span(info->first, info->first + info->count)));
}

void assert_equal_views(pith_view *a, pith_view *b)
{
    const pith_view_info *info = pith_view_describe(a);
    assert_int_equal(info->count, pith_view_describe(b)->count);
    assert_int_equal(info->type, pith_view_describe(b)->type);
    assert_true(memcmp(test_read(a), test_read(b), (size_t)(info->count * pith_type_size(info->type))) == 0);
}

void assert_same_matrix(pith_mpi_matrix *distributed, const pith_matrix *whole)
{
    const pith_mpi_matrix_info *a = pith_mpi_matrix_describe(distributed);
    const pith_matrix_info *expected = pith_matrix_describe(whole);
    assert_int_equal(a->rows, expected->rows);
    assert_int_equal(a->cols, expected->cols);
    assert_int_equal(a->entries, expected->entries);
    pith_view *x = random_vector(a->type, a->cols, 1), *y = random_vector(a->type, a->rows, 2);
    pith_view *part = own_rows(a->row_partition, random_vector(a->type, a->rows, 2));
    for (int beta = 0; beta > -4; beta -= 3) {
        assert_ok(pith_matrix_multiply(test_queue, PITH_REAL(0.7), whole, x, PITH_REAL(beta), y));
        assert_ok(pith_mpi_matrix_multiply(test_queue, PITH_REAL(0.7), distributed,
                                           own_rows(a->column_partition, x), PITH_REAL(beta), part));
        assert_ok(pith_mpi_fence(test_queue, a->row_partition));
        assert_equal_views(part, own_rows(a->row_partition, y));
    }
}

void assert_one_message(void)
{
    char first[1024];
    snprintf(first, sizeof first, "%s", pith_error_message());
    MPI_Bcast(first, sizeof first, MPI_CHAR, 0, WORLD);
    assert_string_equal(first, pith_error_message());
}

/* ---- Running ---- */

/* A rank that fails a test ends the job, since the others may be waiting for it. */
static void run_group(test_group group, const char *filter)
{
    for (const struct CMUnitTest *test = group.tests; test < group.tests + group.count; ++test) {
        if (filter && fnmatch(filter, test->name, FNM_EXTMATCH) != 0)
            continue;
        if (_cmocka_run_group_tests(test->name, test, 1, NULL, NULL) != 0)
            MPI_Abort(WORLD, EXIT_FAILURE);
        release_kept();
        test_release_kept();
    }
}

int main(int argc, char **argv)
{
    int threading;
    LEAK_CHECKER(disable);
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threading);
    LEAK_CHECKER(enable);
    MPI_Comm_rank(WORLD, &test_rank);
    MPI_Comm_size(WORLD, &test_ranks);
    if (test_rank > 0 && !freopen("/dev/null", "w", stdout))
        MPI_Abort(WORLD, EXIT_FAILURE);
    const pith_status status = pith_mpi_device_open(WORLD, NULL, NULL, &test_device);
    if (status)
        printf("%s\n", pith_error_message());
    test_queue = pith_device_queue(test_device);
    const test_group groups[] = {reduction_tests, scatter_tests, halo_tests, matrix_tests,
                                 solver_tests,    file_tests,    grid_tests};
    for (size_t k = 0; !status && k < COUNT(groups); ++k)
        run_group(groups[k], getenv("PITH_TEST_FILTER"));

    /* A destructor or a garbage collector may release these after MPI has ended. */
    pith_mpi_partition *late_rows = NULL;
    pith_mpi_halo *late_halo = NULL;
    if (!status &&
        (pith_mpi_partition_create(WORLD, 1, &late_rows) ||
         pith_mpi_halo_create(pith_device_queue(pith_host()), late_rows, PITH_U8, 0, NULL, &late_halo)))
        MPI_Abort(WORLD, EXIT_FAILURE);
    pith_device_close(test_device);
    LEAK_CHECKER(do_leak_check);
    MPI_Finalize();
    pith_mpi_halo_destroy(late_halo);
    pith_mpi_partition_release(late_rows);
    return !status ? EXIT_SUCCESS : status == PITH_ERROR_UNAVAILABLE ? TEST_SKIPPED : EXIT_FAILURE;
}
