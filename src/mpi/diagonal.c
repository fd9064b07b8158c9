/* What Jacobi needs of a distributed matrix, made on the device. */
#include "mpi/diagonal_kernels.h"
#include "mpi/matrix.h"
#include "sparse/matrix.h"

pith_status pith_mpi_own_diagonal(pith_queue *queue, const pith_mpi_matrix *matrix, pith_matrix **diagonal)
{
    const pith_index rows = matrix->info.row_partition->info.count;
    const pith_type type = matrix->info.type;
    pith_status status = pith_matrix_allocate(queue, rows, rows, rows, type, diagonal);
    if (status)
        return status;
    const pith_matrix_info *d = pith_matrix_describe(*diagonal),
                           *interior = pith_matrix_describe(matrix->interior),
                           *boundary = pith_matrix_describe(matrix->boundary);
    const pith_mpi_halo *halo = matrix->halo;
    pith_view own =
        pith_view_window(halo->picks, halo->outbox->info.count, PITH_I32, halo->ghosts - halo->received);
    status = pith_diagonal_pattern(queue, pith_range(0, rows + 1), rows, d->offsets, d->columns);
    if (!status)
        status = PITH_FOR_SCALAR(type, pith_interior_diagonal, )(
            queue, pith_range(0, interior->rows), matrix->interior_first, interior->offsets,
            interior->columns, interior->values, d->values);
    if (!status)
        status = PITH_FOR_SCALAR(type, pith_boundary_diagonal, )(
            queue, pith_range(0, boundary->rows), halo->received, &own, matrix->boundary_rows,
            boundary->offsets, boundary->columns, boundary->values, d->values);
    return status;
}
