/* The life of a distributed matrix, and its product with a vector. */
#include "mpi/matrix.h"

#include "mpi/gather.h"
#include "mpi/host_rows.h"

static pith_status check_same_ranks(const char *call, const pith_mpi_partition *rows,
                                    const pith_mpi_partition *cols)
{
    int relation;
    MPI_Comm_compare(rows->comm, cols->comm, &relation);
    return relation == MPI_IDENT || relation == MPI_CONGRUENT
               ? PITH_OK
               : pith_refuse("%s: the rows and the columns are partitioned over different ranks", call);
}

/* Goes on from a matrix that every rank has split. */
static pith_status connect(const char *call, pith_queue *queue, pith_mpi_matrix *m)
{
    pith_mpi_matrix_info *info = &m->info;
    MPI_Comm comm = info->row_partition->comm;
    const pith_matrix_info *boundary = pith_matrix_describe(m->boundary);
    PITH_TRY(pith_mpi_check_same(call, comm, "the type", info->type));
    PITH_TRY(pith_mpi_halo_create(queue, info->column_partition, info->type, boundary->cols,
                                  m->boundary_columns, &m->halo));
    info->halo = m->halo;
    info->entries = pith_matrix_describe(m->interior)->entries + boundary->entries;
    MPI_Allreduce(MPI_IN_PLACE, &info->entries, 1, MPI_INT64_T, MPI_SUM, comm);
    return PITH_OK;
}

static pith_status split_locally(const char *call, pith_queue *queue, pith_mpi_partition *rows,
                                 pith_mpi_partition *cols, const pith_mpi_rows *own, pith_mpi_matrix **m)
{
    PITH_TRY(check_same_ranks(call, rows, cols));
    PITH_TRY(PITH_ALLOCATE(*m, 1));
    **m = (pith_mpi_matrix){.info = {.device = pith_queue_device(queue),
                                     .rows = rows->info.rows,
                                     .cols = cols->info.rows,
                                     .type = own->type,
                                     .row_partition = pith_mpi_partition_retain(rows),
                                     .column_partition = pith_mpi_partition_retain(cols)},
                            .references = 1};
    return pith_mpi_split(call, queue, own, *m);
}

static void pith_mpi_matrix_drop(pith_mpi_matrix **matrix)
{
    pith_mpi_matrix_release(*matrix);
}

pith_status pith_mpi_assemble(const char *call, pith_queue *queue, pith_mpi_partition *rows,
                              pith_mpi_partition *cols, const pith_mpi_rows *own, pith_mpi_matrix **matrix)
{
    PITH_SCOPED(pith_mpi_matrix) *m = NULL;
    PITH_TRY(pith_agreed(rows->comm, queue && matrix
                                         ? split_locally(call, queue, rows, cols, own, &m)
                                         : pith_refuse("%s: %s is NULL", call,
                                                       queue ? "the place for the matrix" : "the queue")));
    PITH_TRY(connect(call, queue, m));
    *matrix = PITH_KEEP(m);
    return PITH_OK;
}

pith_status pith_mpi_matrix_create(pith_queue *queue, pith_mpi_partition *rows, pith_mpi_partition *cols,
                                   const int64_t *offsets, const int64_t *columns, pith_type type,
                                   const void *values, pith_mpi_matrix **matrix)
{
    if (matrix)
        *matrix = NULL;
    if (!rows)
        return pith_refuse_null("the partition of the rows");
    const pith_mpi_rows own = {.offsets = offsets, .wide_columns = columns, .type = type, .values = values};
    return pith_mpi_assemble(__func__, queue, rows, cols ? cols : rows, &own, matrix);
}

static pith_status generate_own_rows(pith_queue *queue, const pith_mpi_partition *partition,
                                     pith_generator generator, pith_index size,
                                     pith_generator_options options, pith_host_rows *host)
{
    options.partial = true;
    options.first_row = partition->info.first;
    options.end_row = partition->info.first + partition->info.count;
    pith_matrix *own;
    PITH_TRY(pith_matrix_generate(queue, generator, size, &options, &own));
    const pith_status status = pith_host_rows_fetch(own, host);
    pith_matrix_release(own);
    return status;
}

pith_status pith_mpi_matrix_generate(pith_queue *queue, MPI_Comm comm, pith_generator generator,
                                     pith_index size, const pith_generator_options *options,
                                     pith_mpi_matrix **matrix)
{
    if (matrix)
        *matrix = NULL;
    const pith_generator_options given = options ? *options : (pith_generator_options){0};
    pith_index rows = 0;
    PITH_SCOPED(pith_mpi_partition) *partition = NULL;
    PITH_SCOPED(pith_host_rows) host = {0};
    PITH_TRY(pith_mpi_agree(comm, given.partial
                                      ? pith_refuse("%s: `partial` must be false", __func__)
                                      : pith_bridge.generator_rows(__func__, generator, size, &rows)));
    PITH_TRY(pith_mpi_partition_create(comm, rows, &partition));
    PITH_TRY(pith_mpi_check_same(__func__, partition->comm, "the generator", generator));
    PITH_TRY(pith_mpi_check_same(__func__, partition->comm, "the seed", (int64_t)given.seed));
    PITH_TRY(
        pith_agreed(partition->comm, generate_own_rows(queue, partition, generator, size, given, &host)));
    const pith_mpi_rows own = {.offsets = host.offsets,
                               .narrow_columns = host.columns,
                               .type = given.type ? given.type : PITH_F64,
                               .values = host.values};
    return pith_mpi_assemble(__func__, queue, partition, partition, &own, matrix);
}

void pith_mpi_matrix_release(pith_mpi_matrix *matrix)
{
    if (!matrix || --matrix->references > 0)
        return;
    pith_mpi_halo_destroy(matrix->halo);
    pith_matrix_release(matrix->interior);
    pith_matrix_release(matrix->boundary);
    pith_view_release(matrix->boundary_rows);
    pith_view_release(matrix->boundary_x);
    pith_view_release(matrix->boundary_y);
    pith_mpi_partition_release(matrix->info.row_partition);
    pith_mpi_partition_release(matrix->info.column_partition);
    free(matrix->boundary_columns);
    free(matrix);
}

pith_mpi_matrix *pith_mpi_matrix_retain(pith_mpi_matrix *matrix)
{
    if (matrix)
        ++matrix->references;
    return matrix;
}

const pith_mpi_matrix_info *pith_mpi_matrix_describe(const pith_mpi_matrix *matrix)
{
    return matrix ? &matrix->info : NULL;
}

/* ---- The product ---- */

static pith_status check_product(const char *call, pith_queue *queue, pith_scalar alpha,
                                 const pith_mpi_matrix *m, const pith_view *x, pith_scalar beta,
                                 const pith_view *y)
{
    const pith_mpi_matrix_info *a = &m->info;
    PITH_TRY(pith_mpi_check_part(call, queue, a->column_partition, "x", x, 1 << a->type));
    PITH_TRY(pith_mpi_check_part(call, queue, a->row_partition, "y", y, 1 << a->type));
    PITH_TRY(pith_mpi_check_device(call, queue, m->halo, "matrix"));
    if (pith_bridge.views_overlap(x, y))
        return pith_refuse("%s: x and y overlap", call);
    if (!pith_is_complex(a->type) && (alpha.im != 0 || beta.im != 0))
        return pith_refuse("%s: alpha or beta has an imaginary part, but the matrix is real", call);
    return PITH_OK;
}

/* The interior's empty rows spoil the boundary's part of y, so that is set aside first. */
static pith_status multiply_interior(pith_queue *queue, pith_scalar alpha, const pith_mpi_matrix *m,
                                     pith_view *x, pith_scalar beta, pith_view *y)
{
    const pith_index rows = pith_matrix_describe(m->interior)->rows;
    if (beta.re != 0 || beta.im != 0)
        PITH_TRY(pith_mpi_gather(queue, m->boundary_y, NULL, y, m->boundary_rows));
    return pith_matrix_multiply(queue, alpha, m->interior, x, beta,
                                PITH_WINDOW(y, m->interior_first, m->info.type, rows));
}

static pith_status multiply_boundary(pith_queue *queue, pith_scalar alpha, const pith_mpi_matrix *m,
                                     pith_scalar beta, pith_view *y)
{
    PITH_TRY(pith_matrix_multiply(queue, alpha, m->boundary, m->boundary_x, beta, m->boundary_y));
    return pith_mpi_scatter(queue, y, m->boundary_y, m->boundary_rows);
}

pith_status pith_mpi_matrix_multiply(pith_queue *queue, pith_scalar alpha, pith_mpi_matrix *matrix,
                                     pith_view *x, pith_scalar beta, pith_view *y)
{
    PITH_DEFAULT_FENV;
    if (!matrix)
        return pith_refuse_null("the matrix");
    pith_mpi_partition *rows = matrix->info.row_partition;
    pith_status status = check_product(__func__, queue, alpha, matrix, x, beta, y);
    status = pith_mpi_halo_start(queue, matrix->halo, status, x, matrix->boundary_x);
    if (!status)
        status = multiply_interior(queue, alpha, matrix, x, beta, y);
    pith_mpi_defer(rows, status);
    const pith_status exchanged = pith_mpi_halo_finish(matrix->halo);
    return pith_mpi_defer(rows,
                          status || exchanged ? exchanged : multiply_boundary(queue, alpha, matrix, beta, y));
}
