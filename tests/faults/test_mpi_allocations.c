/* Each allocation of each rank fails in turn, while the other ranks have memory. All must then have one
 * status and one message, and none may be left waiting. */
#include "inputs.h"
#include "launch_kernels.h"

#include <fnmatch.h>
#include <pith/mpi_grid.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define WORLD MPI_COMM_WORLD

/* Of each rank. A range is cut only between chunks, so the partitions here are by counts. */
enum { ROWS = 3, SKIPPED = 77 };

static int rank, ranks;

static void release_partition(void *partition)
{
    pith_mpi_partition_release(partition);
}

static void release_matrix(void *matrix)
{
    pith_mpi_matrix_release(matrix);
}

static pith_mpi_partition *even_partition(pith_index rows)
{
    pith_mpi_partition *partition;
    MUST(pith_mpi_partition_from_counts(WORLD, rows, &partition));
    at_end(release_partition, partition);
    return partition;
}

static pith_status fence(pith_mpi_matrix *a)
{
    return pith_mpi_fence(queue, pith_mpi_matrix_describe(a)->row_partition);
}

/* Keeps the matrix, and watches its product with a vector. */
static void watch_matrix(pith_mpi_matrix *a)
{
    const pith_index rows = pith_mpi_partition_describe(pith_mpi_matrix_describe(a)->row_partition)->count;
    at_end(release_matrix, a);
    MUST(pith_mpi_matrix_multiply(queue, PITH_REAL(1), a, random_vector(rows, 1), PITH_REAL(0),
                                  zero_vector(PITH_F64, rows)));
    MUST(fence(a));
}

/* This rank's rows of a matrix with 4 on the diagonal and -1 beside it, around a ring. */
static struct {
    int64_t offsets[ROWS + 1], columns[3 * ROWS];
    double values[3 * ROWS];
} ring;

static void fill_ring(void)
{
    for (int k = 0; k < 3 * ROWS; ++k) {
        ring.offsets[k / 3 + 1] = k + 1;
        ring.columns[k] = (ROWS * (ranks + rank) + k / 3 + k % 3 - 1) % (ROWS * ranks);
        ring.values[k] = k % 3 == 1 ? 4 : -1;
    }
}

/* ---- Scenarios ---- */

static void devices_and_partitions(void)
{
    pith_device *opened;
    pith_mpi_partition *first, *second;
    pith_view *vector;
    MAKE(opened, pith_mpi_device_open(WORLD, NULL, NULL, &opened));
    pith_device_close(opened);
    MAKE(first, pith_mpi_partition_create(WORLD, 10, &first));
    MAKE(second, pith_mpi_partition_from_counts(WORLD, rank + 1, &second));
    MAKE_VIEW(vector, pith_mpi_vector_create(device, "part", PITH_F64, second, &vector));
    TRY(pith_mpi_agree(WORLD, pith_vector_fill(queue, vector, PITH_REAL(0))));
    NEEDS_NO_MEMORY((pith_mpi_partition_describe(pith_mpi_partition_retain(first)), pith_mpi_range(first),
                     pith_mpi_partition_release(first)));
    pith_mpi_partition_release(first);
    pith_mpi_partition_release(second);
}

static void reductions(void)
{
    WATCHED(pith_scalar, dot);
    WATCHED(double, norm);
    WATCHED(int64_t, sum);
    pith_mpi_partition *rows = even_partition(5000);
    pith_view *x = random_vector(5000, 1), *counts = index_vector(5000, 3, 7);
    TRY(total(queue, pith_mpi_range(rows), &sum, counts));
    TRY(pith_mpi_vector_dot(queue, rows, &dot, x, x));
    TRY(pith_mpi_vector_norm(queue, rows, &norm, x));
}

/* An exchange reports its failure at the next fence. */
static void halos(void)
{
    pith_mpi_partition *rows = even_partition(ROWS);
    const pith_index wanted[] = {ROWS * (pith_index)ranks - 1, 0, 1};
    pith_view *x = random_vector(ROWS, (unsigned short)rank), *ghosts = zero_vector(PITH_F64, 3);
    pith_mpi_halo *halo;
    MAKE(halo, pith_mpi_halo_create(queue, rows, PITH_F64, 3, wanted, &halo));
    TRY_WRITING(
        ghosts, NULL,
        (pith_mpi_halo_begin(queue, halo, x, ghosts), pith_mpi_halo_end(halo), pith_mpi_fence(queue, rows)));
    pith_view *sums = zero_vector(PITH_F64, ROWS + 3);
    TRY_WRITING(sums, NULL, add_thirds(queue, pith_mpi_replicated(pith_range(0, ROWS + 3), rows), sums));
    TRY_WRITING(sums, NULL, add_thirds(queue, pith_mpi_assembled(pith_range(0, ROWS + 3), halo), sums));
    NEEDS_NO_MEMORY((pith_mpi_halo_describe(halo), pith_mpi_halo_destroy(halo)));
}

static void matrices(void)
{
    WATCHED(bool, hermitian);
    pith_mpi_partition *rows = even_partition(ROWS);
    pith_view *x = random_vector(ROWS, 1), *y = random_vector(ROWS, 2);
    pith_mpi_matrix *a;
    MAKE(a, pith_mpi_matrix_create(queue, rows, NULL, ring.offsets, ring.columns, PITH_F64, ring.values, &a));
    TRY_WRITING(y, NULL, (pith_mpi_matrix_multiply(queue, PITH_REAL(2), a, x, PITH_REAL(3), y), fence(a)));
    TRY(pith_mpi_matrix_is_hermitian(queue, a, &hermitian));
    NEEDS_NO_MEMORY((pith_mpi_matrix_describe(pith_mpi_matrix_retain(a)), pith_mpi_matrix_release(a)));
    pith_mpi_matrix_release(a);
}

static void generated_matrices(void)
{
    pith_mpi_matrix *a;
    MAKE(a, pith_mpi_matrix_generate(queue, WORLD, PITH_POISSON_2D, 3, NULL, &a));
    watch_matrix(a);
}

static pith_status apply(void *a, pith_queue *on, pith_view *x, pith_view *y)
{
    return pith_mpi_matrix_multiply(on, PITH_REAL(1), a, x, PITH_REAL(0), y);
}

static void solve(bool by_operator, pith_preconditioner preconditioner)
{
    pith_mpi_partition *rows = even_partition(ROWS);
    pith_view *b = random_vector(ROWS, 1), *x = zero_vector(PITH_F64, ROWS);
    pith_mpi_matrix *a;
    pith_solver *solver;
    MUST(pith_mpi_matrix_create(queue, rows, NULL, ring.offsets, ring.columns, PITH_F64, ring.values, &a));
    at_end(release_matrix, a);
    const pith_operator product = {PITH_F64, ROWS, apply, .context = a};
    const pith_solver_options options = {PITH_CG, preconditioner, .rtol = 0.1};
    if (by_operator)
        MAKE(solver, pith_mpi_solver_create_operator(queue, rows, &product, &options, &solver));
    else
        MAKE(solver, pith_mpi_solver_create(queue, a, &options, &solver));
    TRY_WRITING(x, NULL, pith_solver_solve(queue, solver, b, x, NULL));
    pith_solver_destroy(solver);
}

static void solvers(void)
{
    solve(false, PITH_JACOBI);
}

static void solvers_that_sweep(void)
{
    solve(false, PITH_SGS);
}

static void solvers_of_operators(void)
{
    solve(true, PITH_NO_PRECONDITIONER);
}

static void solvers_that_gather(void)
{
    if (pith_device_describe(device)->host_memory)
        solve(false, PITH_AUTO_PRECONDITIONER);
}

/* With two levels. Only a CPU is quick enough for that, as for the one before. */
static void multigrid(void)
{
    pith_mpi_matrix *a;
    pith_solver *solver;
    if (!pith_device_describe(device)->host_memory)
        return;
    MUST(pith_mpi_matrix_generate(queue, WORLD, PITH_POISSON_2D, 33, NULL, &a));
    at_end(release_matrix, a);
    MAKE(solver, pith_mpi_solver_create(queue, a, &(pith_solver_options){PITH_CG, .preconditioner = PITH_AMG},
                                        &solver));
    pith_solver_destroy(solver);
}

static char field_path[] = "/tmp/pith-test-XXXXXX"; /* rank 0's */

static void grids(void)
{
    const pith_policy interior = pith_range_2d(1, 17, 1, 4);
    pith_mpi_grid *grid;
    pith_mpi_exchange *exchange;
    pith_view *field;
    MAKE(grid,
         pith_mpi_grid_create(WORLD, PITH_SHAPE(16, 3), &(pith_mpi_grid_options){.ghosts = {1, 1}}, &grid));
    MAKE_VIEW(field, pith_mpi_field_create(device, "field", PITH_I32, 0, grid, &field));
    MAKE(exchange, pith_mpi_exchange_create(queue, grid, 1, &field, &exchange));
    TRY((pith_mpi_exchange_begin(queue, exchange), pith_mpi_exchange_end(exchange),
         pith_mpi_fence(queue, pith_mpi_grid_describe(grid)->partition)));
    TRY(pith_mpi_field_write(queue, grid, field_path, field));
    TRY(pith_mpi_field_read(queue, grid, field_path, field));
    NEEDS_NO_MEMORY((pith_mpi_grid_range(grid, interior, 0), pith_mpi_grid_rim(grid, interior, 1, 0),
                     pith_mpi_exchange_describe(exchange), pith_mpi_exchange_destroy(exchange),
                     pith_mpi_grid_release(grid)));
}

/* Long enough that every rank parses a block. */
static void matrix_files(void)
{
    const file_in_memory file = open_in_memory();
    fputs("%%MatrixMarket matrix coordinate real symmetric\n9 9 2000\n", file.stream);
    for (int k = 0; k < 2000; ++k)
        fprintf(file.stream, "%d %d 0.5\n", 5 + k % 5, 1 + k % 4);
    fflush(file.stream);
    pith_mpi_matrix *a;
    MAKE(a, pith_mpi_matrix_market_read(queue, WORLD, file.path, NULL, &a));
    watch_matrix(a);
}

/* Rank 0 may have begun the file before another rank failed. */
static FILE *restarted(FILE *stream)
{
    rewind(stream);
    return stream;
}

static void vector_files(void)
{
    pith_mpi_partition *rows = even_partition(1000), *read_rows;
    pith_view *x = random_vector(1000, (unsigned short)rank), *read;
    const file_in_memory plain = open_in_memory();
    TRY(pith_mpi_matrix_market_write_vector(queue, rows, restarted(plain.stream), x));
    const file_in_memory packed = gzipped(plain);
    MAKE_VIEW(read, pith_mpi_matrix_market_read_vector(queue, WORLD, packed.path, NULL, &read_rows, &read));
    pith_mpi_partition_release(read_rows);
}

/* ---- Keeping the ranks in step ---- */

static bool any(bool own)
{
    MPI_Allreduce(MPI_IN_PLACE, &own, 1, MPI_C_BOOL, MPI_LOR, WORLD);
    return own;
}

static bool all_agree(pith_status status)
{
    char own[512], first[sizeof own];
    snprintf(own, sizeof own, "%d %s", status, status ? pith_error_message() : "");
    memcpy(first, own, sizeof own);
    MPI_Bcast(first, sizeof first, MPI_CHAR, 0, WORLD);
    return strcmp(first, own) == 0;
}

static int sweep_all(const char *filter)
{
#define SCENARIO(name) \
    {                  \
#name, name    \
    }
    static const struct {
        const char *name;
        void (*run)(void);
    } scenarios[] = {SCENARIO(devices_and_partitions),
                     SCENARIO(reductions),
                     SCENARIO(halos),
                     SCENARIO(matrices),
                     SCENARIO(generated_matrices),
                     SCENARIO(solvers),
                     SCENARIO(solvers_that_sweep),
                     SCENARIO(solvers_of_operators),
                     SCENARIO(solvers_that_gather),
                     SCENARIO(multigrid),
                     SCENARIO(grids),
                     SCENARIO(matrix_files),
                     SCENARIO(vector_files)};
    int complaints = 0;
    for (size_t k = 0; k < sizeof scenarios / sizeof *scenarios; ++k) {
        for (int culprit = 0; culprit < ranks && fnmatch(filter, scenarios[k].name, FNM_EXTMATCH) == 0;
             ++culprit) {
            if (rank == culprit)
                printf("%s, on rank %d: ", scenarios[k].name, rank);
            complaints += sweep(scenarios[k].run,
                                (sweep_plan){.spared = rank != culprit, .any = any, .all_agree = all_agree});
        }
    }
    return complaints + (strcmp(filter, "*") == 0 ? count_unreached("include/pith/mpi.h") +
                                                        count_unreached("include/pith/mpi_grid.h")
                                                  : 0);
}

int main(int argc, char **argv)
{
    int threading;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_SERIALIZED, &threading);
    MPI_Comm_rank(WORLD, &rank);
    MPI_Comm_size(WORLD, &ranks);
    fill_ring();
    const char *filter = getenv("PITH_TEST_FILTER");
    const pith_status status = pith_mpi_device_open(WORLD, NULL, NULL, &device);
    if (status)
        printf("%s\n", pith_error_message());
    close(mkstemp(field_path));
    const bool failed = status || sweep_all(filter ? filter : "*") > 0;
    unlink(field_path);
    pith_device_close(device);
    MPI_Finalize();
    return status == PITH_ERROR_UNAVAILABLE ? SKIPPED : failed;
}
