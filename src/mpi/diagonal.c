/* What Jacobi needs of a distributed matrix, made on the device. */
#include "mpi/diagonal_kernels.h"
#include "mpi/matrix.h"

#define FOR_TYPE(type, name)             \
    ((type) == PITH_F32    ? name##_f32  \
     : (type) == PITH_F64  ? name##_f64  \
     : (type) == PITH_CF32 ? name##_cf32 \
                           : name##_cf64)

pith_status pith_mpi_own_diagonal(pith_queue *queue, const pith_mpi_matrix *matrix, pith_view *diagonal)
{
    const pith_matrix_info *interior = pith_matrix_describe(matrix->interior),
                           *boundary = pith_matrix_describe(matrix->boundary);
    const pith_mpi_halo *halo = matrix->halo;
    pith_view *own = PITH_WINDOW(halo->picks, halo->sent, PITH_I32, halo->ghosts - halo->received);
    PITH_TRY(FOR_TYPE(halo->type, pith_interior_diagonal)(queue, pith_range(0, interior->rows),
                                                          matrix->interior_first, interior->offsets,
                                                          interior->columns, interior->values, diagonal));
    return FOR_TYPE(halo->type, pith_boundary_diagonal)(queue, pith_range(0, boundary->rows), halo->received,
                                                        own, matrix->boundary_rows, boundary->offsets,
                                                        boundary->columns, boundary->values, diagonal);
}
