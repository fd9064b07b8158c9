#include "mpi/collectives.h"

#include "mpi/algebra.h"
#include "mpi/host_rows.h"
#include "mpi/matrix.h"
#include "mpi/numbering.h"

/* ---- Maps ---- */

static pith_status open_map(void *context, pith_row_map *map)
{
    pith_mpi_partition *solvers = context, *made;
    PITH_TRY(pith_mpi_partition_from_counts(solvers->comm, map->count, &made));
    made->reporter = pith_mpi_partition_retain(solvers);
    *map = (pith_row_map){map->among,          made, made->info.first, made->info.count, made->info.rows,
                          pith_mpi_range(made)};
    return map->total > INT32_MAX ? pith_refuse("it takes at most 2^31 - 1 rows in all") : PITH_OK;
}

static void close_map(pith_row_map *map)
{
    pith_mpi_partition_release(map->partition);
}

static void add_up(const pith_row_map *map, pith_index own, pith_index *before, pith_index *total)
{
    MPI_Comm comm = ((const pith_mpi_partition *)map->partition)->comm;
    MPI_Scan(&own, before, 1, MPI_INT64_T, MPI_SUM, comm);
    MPI_Allreduce(&own, total, 1, MPI_INT64_T, MPI_SUM, comm);
    *before -= own;
}

/* ---- Imports ---- */

static pith_status place_indices(pith_device *device, pith_type type, pith_view *indices, pith_import *import,
                                 pith_numbering *named)
{
    const pith_index count = pith_view_describe(indices)->count;
    PITH_SCOPED(pith_view) *here = pith_view_retain(indices);
    PITH_TRY(pith_move_to(pith_host(), &here));
    PITH_TRY(pith_host_array("places", PITH_I32, count, &import->places));
    PITH_TRY(pith_number_indices(import->from->partition, pith_data_of(here), count,
                                 pith_data_of(import->places), named));
    PITH_TRY(pith_move_to(device, &import->places));
    return pith_view_create(device, "imported elements", type, PITH_SHAPE(named->count), &import->arrived);
}

static pith_status plan_import(pith_queue *queue, pith_type type, pith_view *indices, pith_import *import)
{
    pith_mpi_partition *from = import->from->partition;
    PITH_SCOPED(pith_numbering) named = {0};
    pith_mpi_halo *halo;
    PITH_TRY(pith_agreed(from->comm, place_indices(pith_queue_device(queue), type, indices, import, &named)));
    PITH_TRY(pith_mpi_halo_create(queue, from, type, named.count, named.rows, &halo));
    import->plan = halo;
    return PITH_OK;
}

static void drop_import(void *halo)
{
    pith_mpi_halo_destroy(halo);
}

static void import_elements(pith_queue *queue, const pith_import *import, pith_view *vector)
{
    pith_mpi_halo_begin(queue, import->plan, vector, import->arrived);
    pith_mpi_halo_end(import->plan);
}

/* ---- Products with vectors ---- */

static pith_status connect(pith_queue *queue, pith_matrix_part *a)
{
    pith_mpi_partition *rows = a->rows->partition;
    PITH_SCOPED(pith_host_rows) host = {0};
    pith_mpi_matrix *made;
    PITH_TRY(pith_agreed(rows->comm, pith_host_rows_fetch(a->own, &host)));
    const pith_mpi_rows own = {host.offsets, .narrow_columns = host.columns,
                               pith_matrix_describe(a->own)->type, host.values};
    PITH_TRY(pith_mpi_assemble("a preconditioner", queue, rows, a->cols->partition, &own, &made));
    a->product = made;
    return PITH_OK;
}

static void disconnect(void *matrix)
{
    pith_mpi_matrix_release(matrix);
}

static void apply(pith_queue *queue, void *matrix, pith_view *x, pith_scalar beta, pith_view *y)
{
    pith_mpi_matrix_multiply(queue, PITH_REAL(1), matrix, x, beta, y);
}

const pith_collectives pith_mpi_collectives = {
    .open_map = open_map,
    .close_map = close_map,
    .add_up = add_up,
    .move_rows = pith_mpi_move_rows,
    .transpose = pith_mpi_transpose,
    .multiply = pith_mpi_product,
    .plan_import = plan_import,
    .drop_import = drop_import,
    .connect = connect,
    .disconnect = disconnect,
    .import = import_elements,
    .apply = apply,
};
