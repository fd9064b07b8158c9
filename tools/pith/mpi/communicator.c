/* A matrix on all the ranks of the job. Rank 0 reports. */
#include "../communicator.h"

#include <limits.h>
#include <pith/mpi.h>
#include <string.h>

#define WORLD MPI_COMM_WORLD

/* A job loads one matrix. */
static struct {
    pith_mpi_matrix *matrix;
    pith_matrix_info whole; /* without its arrays */
} loaded;

static int own_rank(void)
{
    int rank;
    MPI_Comm_rank(WORLD, &rank);
    return rank;
}

bool comm_is_root(void)
{
    return own_rank() == 0;
}

bool comm_broadcast(bool value)
{
    MPI_Bcast(&value, 1, MPI_C_BOOL, 0, WORLD);
    return value;
}

/* Once the ranks share a failure they need no more words, so it does not matter how often each asks. */
outcome comm_agree(outcome own)
{
    static outcome shared = DONE;
    if (shared)
        return own ? own : shared;
    int culprit = own ? own_rank() : INT_MAX;
    MPI_Allreduce(MPI_IN_PLACE, &culprit, 1, MPI_INT, MPI_MIN, WORLD);
    if (culprit == INT_MAX)
        return DONE;
    struct {
        outcome status;
        char cause[2 * PATH_MAX];
    } failure = {.status = own};
    snprintf(failure.cause, sizeof failure.cause, "%s", last_cause());
    MPI_Bcast(&failure, sizeof failure, MPI_BYTE, culprit, WORLD);
    set_cause("%s", failure.cause);
    return shared = failure.status;
}

pith_status comm_agree_status(pith_status own)
{
    return pith_mpi_agree(WORLD, own);
}

outcome comm_open(const arguments *given, matrix_input *in)
{
    const char *name = last_value(given, &backend_option);
    pith_device_options options = {0};
    outcome status = count_value(given, &threads_option, MAX_THREADS, &options.threads);
    if (!status && name && (strchr(name, ',') || !strcmp(name, "all")))
        status = REFUSAL("--backend must name one back end here, not '%s'", name);
    PITH_TRY(comm_agree(status));
    MPI_Comm_size(WORLD, &in->ranks);
    const pith_status opened = pith_mpi_device_open(WORLD, name, &options, &in->device);
    return outcome_of_input(opened == PITH_ERROR_UNAVAILABLE ? PITH_ERROR_ARGUMENT : opened);
}

void matrix_input_drop(matrix_input *in)
{
    pith_mpi_matrix_release(loaded.matrix);
    pith_device_close(in->device);
}

static pith_status describe(matrix_input *in, pith_status status)
{
    PITH_TRY(status);
    const pith_mpi_matrix_info *a = pith_mpi_matrix_describe(loaded.matrix);
    loaded.whole = (pith_matrix_info){a->device, a->rows, a->cols, a->entries, .type = a->type};
    in->info = &loaded.whole;
    return PITH_OK;
}

pith_status comm_generate_matrix(matrix_input *in, pith_generator generator, pith_index size,
                                 const pith_generator_options *options)
{
    return describe(in, pith_mpi_matrix_generate(in->queue, WORLD, generator, size, options, &loaded.matrix));
}

pith_status comm_read_matrix(matrix_input *in, const char *path, const pith_matrix_market_options *options)
{
    return describe(in, pith_mpi_matrix_market_read(in->queue, WORLD, path, options, &loaded.matrix));
}

static pith_mpi_partition *partition_of(bool columns)
{
    const pith_mpi_matrix_info *a = pith_mpi_matrix_describe(loaded.matrix);
    return columns ? a->column_partition : a->row_partition;
}

pith_status comm_create_vector(const matrix_input *in, const char *label, bool per_column, pith_view **vector)
{
    return pith_mpi_vector_create(in->device, label, in->info->type, partition_of(per_column), vector);
}

/* A vector as long as the matrix has the matrix's partition, since both are the default. */
pith_status comm_read_vector(const matrix_input *in, const char *path,
                             const pith_matrix_market_options *options, pith_view **vector)
{
    pith_mpi_partition *partition;
    const pith_status status =
        pith_mpi_matrix_market_read_vector(in->queue, WORLD, path, options, &partition, vector);
    pith_mpi_partition_release(partition);
    return status;
}

pith_status comm_write_vector(const matrix_input *in, FILE *stream, pith_view *vector)
{
    return pith_mpi_matrix_market_write_vector(in->queue, partition_of(false), stream, vector);
}

pith_status comm_multiply(const matrix_input *in, pith_view *x, pith_view *y)
{
    PITH_TRY(pith_mpi_matrix_multiply(in->queue, PITH_REAL(1), loaded.matrix, x, PITH_REAL(0), y));
    return pith_mpi_fence(in->queue, partition_of(false));
}

pith_status comm_create_solver(const matrix_input *in, const pith_solver_options *options,
                               pith_solver **solver)
{
    return pith_mpi_solver_create(in->queue, loaded.matrix, options, solver);
}
