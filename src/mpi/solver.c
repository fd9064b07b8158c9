/* The operator and the inner product with which the library's own solvers run on a partition. */
#include "mpi/collectives.h"
#include "mpi/matrix.h"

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
                  {"restart", o->restart},
                  {"the degree", o->degree},
                  {"block_size", o->block_size},
                  {"the number of near-null vectors",
                   o->near_null ? pith_view_describe(o->near_null)->shape.extent[1] : 0}};
    for (size_t k = 0; k < sizeof shared / sizeof *shared; ++k)
        PITH_TRY(pith_mpi_check_same(call, comm, shared[k].name, shared[k].value));
    return PITH_OK;
}

/* ---- The inner product of a partition ---- */

static pith_status defer(void *partition, pith_status failure)
{
    return pith_mpi_defer(partition, failure);
}

static pith_status agree(void *partition, pith_status status, bool *flag)
{
    return pith_mpi_check_in(partition, status, flag);
}

static void release_partition(void *partition)
{
    pith_mpi_partition_release(partition);
}

static pith_solver_inner_product inner_product_of(pith_mpi_partition *partition)
{
    return (pith_solver_inner_product){pith_mpi_range(partition),
                                       partition->info.first,
                                       partition->info.rows,
                                       .communicates = true,
                                       defer,
                                       agree,
                                       release_partition,
                                       pith_mpi_partition_retain(partition),
                                       &pith_mpi_collectives,
                                       partition->info.rank,
                                       partition->info.ranks};
}

/* Makes the solver on every rank or on none, after checks that came to `status`. If they passed, it takes
 * over `a`. */
static pith_status create(const char *call, pith_queue *queue, pith_mpi_partition *partition,
                          pith_status status, pith_solver_operator a, const pith_solver_options *options,
                          pith_solver **solver)
{
    pith_status agreed = pith_agreed(partition->comm, status);
    if (!agreed)
        agreed = check_same_options(call, partition->comm, a.base.type,
                                    options ? options : &(pith_solver_options){0});
    if (agreed && !status)
        pith_solver_operator_drop(&a);
    return agreed ? agreed
                  : pith_bridge.solver_create_from(queue, a, inner_product_of(partition), options, solver);
}

pith_status pith_mpi_solver_create_operator(pith_queue *queue, pith_mpi_partition *partition,
                                            const pith_operator *a, const pith_solver_options *options,
                                            pith_solver **solver)
{
    if (solver)
        *solver = NULL;
    if (!partition)
        return pith_refuse_null("the partition");
    pith_solver_operator checked = {0};
    pith_status status;
    if (!queue || !a || !solver)
        status = pith_refuse_null(!queue ? "queue" : !a ? "the operator" : "solver");
    else if (a->size != partition->info.count)
        status = pith_refuse("%s: the operator's size is %ld, but this rank owns %ld rows", __func__, a->size,
                             partition->info.count);
    else
        status = pith_bridge.solver_operator_from(a, &checked);
    return create(__func__, queue, partition, status, checked, options, solver);
}

/* ---- The operator of a matrix ---- */

static pith_status multiply(void *matrix, pith_queue *queue, pith_view *x, pith_view *y)
{
    return pith_mpi_matrix_multiply(queue, PITH_REAL(1), matrix, x, PITH_REAL(0), y);
}

static pith_status diagonal(const pith_operator *a, pith_queue *queue, pith_view *elements)
{
    return pith_mpi_own_diagonal(queue, a->context, elements);
}

static pith_status block(const pith_operator *a, pith_queue *queue, pith_matrix **own)
{
    const pith_mpi_partition_info *cols = &((const pith_mpi_matrix *)a->context)->info.column_partition->info;
    return pith_mpi_own_entries(queue, a->context, cols->first, cols->count, own);
}

static pith_status own_rows(const pith_operator *a, pith_queue *queue, pith_matrix **own)
{
    return pith_mpi_own_entries(queue, a->context, 0, ((const pith_mpi_matrix *)a->context)->info.cols, own);
}

static void release_matrix(const pith_operator *a)
{
    pith_mpi_matrix_release(a->context);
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
    PITH_SCOPED(pith_view) *x = NULL;
    PITH_SCOPED(pith_view) *y = NULL;
    PITH_TRY(pith_mpi_vector_create(a->device, "x", a->type, a->column_partition, &x));
    PITH_TRY(pith_mpi_vector_create(a->device, "y", a->type, a->row_partition, &y));
    PITH_TRY(multiply(matrix, queue, x, y));
    return pith_mpi_fence(queue, a->row_partition);
}

pith_status pith_mpi_solver_create(pith_queue *queue, pith_mpi_matrix *matrix,
                                   const pith_solver_options *options, pith_solver **solver)
{
    if (solver)
        *solver = NULL;
    if (!matrix)
        return pith_refuse_null("the matrix");
    pith_mpi_partition *partition = matrix->info.row_partition;
    PITH_TRY(multiply_once(queue, matrix));
    const pith_status status = solver ? check_matrix(__func__, &matrix->info) : pith_refuse_null("solver");
    const pith_solver_operator a = {{matrix->info.type, partition->info.count, multiply,
                                     .context = status ? NULL : pith_mpi_matrix_retain(matrix)},
                                    diagonal,
                                    block,
                                    own_rows,
                                    release_matrix,
                                    .is_matrix = true};
    return create(__func__, queue, partition, status, a, options, solver);
}
