/* Pith's side of the scaling benchmark. It takes the arguments and the commands of PETSc's side,
 * peers/sparse/petsc_program.c:
 *
 *     mpirun -n RANKS pith-mpi-cg cg FOLDER SIDE ITERATIONS
 *
 * It solves poisson3d:SIDE for b = A times ones, from zero, with Jacobi's preconditioner. */
#include <fcntl.h>
#include <limits.h>
#include <pith/mpi.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    int rank, ranks;
    pith_device *device;
    pith_queue *queue;
    pith_mpi_matrix *a;
    pith_mpi_partition *partition;
    pith_view *b, *x;
    pith_solver *solver;
    pith_index iterations;
} job;

static void require(bool condition, const char *cause)
{
    if (!condition) {
        fprintf(stderr, "pith-mpi-cg: %s\n", cause);
        MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
        exit(EXIT_FAILURE);
    }
}

static void check(pith_status status)
{
    require(status == PITH_OK, pith_error_message());
}

/* Rank r takes the r-th core that it may use, as PETSc's ranks do, if there is one for each. */
static void take_a_core(const job *j)
{
    cpu_set_t cores;
    if (sched_getaffinity(0, sizeof cores, &cores) != 0 || CPU_COUNT(&cores) < j->ranks)
        return;
    for (size_t core = 0, passed = 0; core < CPU_SETSIZE; ++core)
        if (CPU_ISSET(core, &cores) && passed++ != (size_t)j->rank)
            CPU_CLR(core, &cores);
    sched_setaffinity(0, sizeof cores, &cores);
}

static void prepare(job *j, pith_index side)
{
    const pith_solver_options options = {PITH_CG, PITH_JACOBI, .rtol = PITH_NO_RTOL,
                                         .max_iterations = j->iterations};
    check(pith_mpi_device_open(MPI_COMM_WORLD, NULL, NULL, &j->device));
    j->queue = pith_device_queue(j->device);
    check(pith_mpi_matrix_generate(j->queue, MPI_COMM_WORLD, PITH_POISSON_3D, side, NULL, &j->a));
    j->partition = pith_mpi_matrix_describe(j->a)->row_partition;
    check(pith_mpi_solver_create(j->queue, j->a, &options, &j->solver));
    check(pith_mpi_vector_create(j->device, "b", PITH_F64, j->partition, &j->b));
    check(pith_mpi_vector_create(j->device, "x", PITH_F64, j->partition, &j->x));
    check(pith_vector_fill(j->queue, j->x, PITH_REAL(1)));
    check(pith_mpi_matrix_multiply(j->queue, PITH_REAL(1), j->a, j->x, PITH_REAL(0), j->b));
}

/* The time includes clearing x and the first and last true residuals, as a user's solve would. */
static double solve(const job *j)
{
    pith_solver_result result;
    check(pith_mpi_fence(j->queue, j->partition));
    const double start = MPI_Wtime();
    check(pith_vector_fill(j->queue, j->x, PITH_REAL(0)));
    pith_solver_solve(j->queue, j->solver, j->b, j->x, &result);
    require(result.iterations == j->iterations, pith_error_message());
    MPI_Barrier(MPI_COMM_WORLD);
    return MPI_Wtime() - start;
}

/* As raw doubles, in FOLDER/answer. */
static void save(const job *j, const char *folder)
{
    const pith_mpi_partition_info *rows = pith_mpi_partition_describe(j->partition);
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/answer", folder);
    pith_view *copy;
    void *values;
    check(pith_view_mirror(j->x, pith_host(), &copy));
    check(pith_deep_copy(copy, j->x));
    check(pith_view_host_pointer(copy, &values));
    const pith_index size = sizeof(double);
    const int file = open(path, O_WRONLY | O_CREAT, 0600);
    require(file >= 0 &&
                pwrite(file, values, (size_t)(rows->count * size), rows->first * size) ==
                    rows->count * size &&
                close(file) == 0,
            "cannot write the answer");
    pith_view_release(copy);
    MPI_Barrier(MPI_COMM_WORLD);
}

/* The first letter of the next line, or 0 at the end. Waiting ranks sleep, since the peer has their cores. */
static int next_command(const job *j)
{
    char line[16] = "";
    if (j->rank > 0 || !fgets(line, sizeof line, stdin))
        line[0] = 0;
    MPI_Request request;
    int done = 0;
    MPI_Ibcast(line, 1, MPI_CHAR, 0, MPI_COMM_WORLD, &request);
    while (MPI_Request_get_status(request, &done, MPI_STATUS_IGNORE) == MPI_SUCCESS && !done)
        usleep(5000);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    return line[0];
}

int main(int argc, char **argv)
{
    int provided;
    job j = {0};
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &j.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &j.ranks);
    require(argc == 5 && strcmp(argv[1], "cg") == 0, "usage: pith-mpi-cg cg FOLDER SIDE ITERATIONS");
    setvbuf(stdout, NULL, _IOLBF, 0);
    take_a_core(&j);
    j.iterations = strtol(argv[4], NULL, 10);
    prepare(&j, strtol(argv[3], NULL, 10));
    if (j.rank == 0)
        puts("ready");
    for (int command; (command = next_command(&j)) != 0;) {
        if (command == 's')
            save(&j, argv[2]);
        const double seconds = command == 's' ? 0 : solve(&j);
        if (j.rank == 0)
            printf("%.9f\n", seconds);
    }
    pith_solver_destroy(j.solver);
    pith_view_release(j.b);
    pith_view_release(j.x);
    pith_mpi_matrix_release(j.a);
    pith_device_close(j.device);
    MPI_Finalize();
    return EXIT_SUCCESS;
}
