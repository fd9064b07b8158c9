/* What the tests on several ranks share. Every rank runs every test. Most compare a rank's part of a result
 * with the whole, which each rank also computes alone. */
#ifndef PITH_TESTS_MPI_RANKS_H
#define PITH_TESTS_MPI_RANKS_H

#include "support.h"

#include <pith/mpi.h>

#define WORLD MPI_COMM_WORLD

extern int test_rank, test_ranks;

/* The rank that does something wrong, where one does. */
#define IS_LAST (test_rank == test_ranks - 1)

typedef struct test_group {
    const struct CMUnitTest *tests;
    size_t count;
} test_group;

extern const test_group reduction_tests, scatter_tests, halo_tests, matrix_tests, solver_tests, file_tests,
    grid_tests;

/* What these return lives until the test ends. The second cuts chunks, and leaves rank 0 of several empty. */
pith_mpi_partition *default_partition(pith_index rows);
pith_mpi_partition *ragged_partition(pith_index rows);
pith_mpi_matrix *keep_matrix(pith_mpi_matrix *matrix);
pith_matrix *keep_whole(pith_matrix *matrix);

/* The same on every rank. */
pith_view *random_vector(pith_type type, pith_index count, uint64_t seed);

/* This rank's rows of a whole vector, shared. */
pith_view *own_rows(const pith_mpi_partition *partition, pith_view *whole);

void assert_equal_views(pith_view *a, pith_view *b);

/* Requires the bits of the whole's product with a random vector. */
void assert_same_matrix(pith_mpi_matrix *distributed, const pith_matrix *whole);

/* As assert_fails, and every rank must have the same message. */
#define assert_all_fail(status, call, text) (assert_fails(status, call, text), assert_one_message())
void assert_one_message(void);

/* Counted through MPI's profiling interface; a test resets what it reads. */
typedef struct traffic {
    int sends, swaps, agreements; /* MPI_Isend, MPI_Sendrecv and MPI_Allreduce */
    int largest_swap;             /* bytes */
    unsigned receivers;           /* of the sends, a bit for each rank */
    const void *received_into;    /* by the latest MPI_Irecv */
} traffic;

extern traffic test_traffic;

#endif
