/* Setting up the library's own solvers on a partition. */
#include "mpi/matrix.h"
#include "solver/create.h"

#include <string.h>

static int64_t bits_of(double x)
{
    int64_t bits;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

/* Ranks that differed in any of these would make different calls, and wait for each other. */
static pith_status check_same_options(const char *call, MPI_Comm comm, pith_type type,
                                      const pith_solver_options *o)
{
    const struct {
        const char *name;
        int64_t value;
    } shared[] = {{"the type", type},
                  {"the method", o->method},
                  {"the preconditioner", o->precondition ? -1 : (int64_t)o->preconditioner},
                  {"rtol", bits_of(o->rtol)},
                  {"atol", bits_of(o->atol)},
                  {"max_iterations", o->max_iterations},
                  {"restart", o->restart}};
    pith_status status = PITH_OK;
    for (size_t k = 0; !status && k < sizeof shared / sizeof *shared; ++k)
        status = pith_mpi_check_same(call, comm, shared[k].name, shared[k].value);
    return status;
}

/* Makes the solver on every rank or on none, after checks that came to `status`. It takes over `kept`. */
static pith_status create(const char *call, pith_queue *queue, pith_mpi_partition *partition,
                          pith_status status, const pith_operator *a, const pith_solver_options *options,
                          pith_reference kept, pith_solver **solver)
{
    pith_solver *made = NULL;
    if (!status)
        status = pith_solver_create_distributed(queue, a, options, &partition->rows.base, kept, &made);
    status = pith_agreed(partition->comm, status);
    if (!status)
        status =
            check_same_options(call, partition->comm, a->type, options ? options : &(pith_solver_options){0});
    if (!made)
        kept.release(kept.object);
    if (status)
        pith_solver_destroy(made);
    else
        *solver = made;
    return status;
}

static void release_partition(void *partition)
{
    pith_mpi_partition_release(partition);
}

pith_status pith_mpi_solver_create_operator(pith_queue *queue, pith_mpi_partition *partition,
                                            const pith_operator *a, const pith_solver_options *options,
                                            pith_solver **solver)
{
    if (solver)
        *solver = NULL;
    if (!partition)
        return pith_refuse_null("the partition");
    pith_status status = PITH_OK;
    if (!queue || !a || !solver)
        status = pith_refuse_null(!queue ? "queue" : !a ? "the operator" : "solver");
    else if (a->size != partition->info.count)
        status = pith_refuse("%s: the operator's size is %ld, but this rank owns %ld rows", __func__, a->size,
                             partition->info.count);
    const pith_reference kept = {pith_mpi_partition_retain(partition), release_partition};
    return create(__func__, queue, partition, status, a, options, kept, solver);
}

/* ---- For a matrix ---- */

static pith_status multiply(void *matrix, pith_queue *queue, pith_view *x, pith_view *y)
{
    return pith_mpi_matrix_multiply(queue, PITH_REAL(1), matrix, x, PITH_REAL(0), y);
}

static void release_matrix(void *matrix)
{
    pith_mpi_matrix_release(matrix);
}

static pith_status check_matrix(const char *call, const pith_mpi_matrix_info *a)
{
    const pith_mpi_partition_info *rows = &a->row_partition->info, *cols = &a->column_partition->info;
    if (a->rows != a->cols)
        return pith_refuse("the matrix is not square: it has %ld rows and %ld columns", a->rows, a->cols);
    if (rows->first != cols->first || rows->count != cols->count)
        return pith_refuse("%s: the matrix's rows and columns are partitioned differently", call);
    return PITH_OK;
}

/* The first product analyses the matrix and connects the neighbours, which belongs to setting up. */
static pith_status multiply_once(pith_queue *queue, pith_mpi_matrix *matrix)
{
    const pith_mpi_matrix_info *a = &matrix->info;
    pith_view *x = NULL, *y = NULL;
    pith_status status = pith_mpi_vector_create(a->device, "x", a->type, a->column_partition, &x);
    if (!status)
        status = pith_mpi_vector_create(a->device, "y", a->type, a->row_partition, &y);
    if (!status)
        status = multiply(matrix, queue, x, y);
    if (!status)
        status = pith_mpi_fence(queue, a->row_partition);
    pith_view_release(x);
    pith_view_release(y);
    return status;
}

pith_status pith_mpi_solver_create(pith_queue *queue, pith_mpi_matrix *matrix,
                                   const pith_solver_options *options, pith_solver **solver)
{
    if (solver)
        *solver = NULL;
    if (!matrix)
        return pith_refuse_null("the matrix");
    pith_mpi_partition *partition = matrix->info.row_partition;
    pith_operator a = {matrix->info.type, partition->info.count, multiply, .context = matrix};
    pith_status status = multiply_once(queue, matrix);
    if (!status)
        status = solver ? check_matrix(__func__, &matrix->info) : pith_refuse_null("solver");
    if (!status && options && options->preconditioner)
        status = options->preconditioner == PITH_SGS ? pith_mpi_own_block(queue, matrix, &a.approximation)
                                                     : pith_mpi_own_diagonal(queue, matrix, &a.approximation);
    const pith_reference kept = {pith_mpi_matrix_retain(matrix), release_matrix};
    status = create(__func__, queue, partition, status, &a, options, kept, solver);
    pith_matrix_release(a.approximation);
    return status;
}
