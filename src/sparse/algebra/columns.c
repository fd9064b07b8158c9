/* The product of a matrix with several vectors. */
#include "sparse/algebra/algebra.h"
#include "sparse/algebra/value_kernels.h"

pith_status pith_check_columns(const char *call, const char *name, const pith_view *view, pith_type type,
                               pith_index rows, pith_index count)
{
    if (!view)
        return pith_refuse("%s: %s is NULL", call, name);
    const pith_view_info *info = &view->info;
    if (info->type != type || info->shape.rank != 2 || info->shape.extent[0] != rows)
        return pith_refuse("%s: %s (view '%s') must hold %s, in %ld rows and a column for each vector", call,
                           name, info->label, pith_type_name(type), rows);
    if (count >= 0 && info->shape.extent[1] != count)
        return pith_refuse("%s: %s (view '%s') has %ld columns, but must have %ld", call, name, info->label,
                           info->shape.extent[1], count);
    return PITH_OK;
}

pith_status pith_matrix_multiply_many(pith_queue *queue, pith_scalar alpha, const pith_matrix *matrix,
                                      pith_view *x, pith_scalar beta, pith_view *y)
{
    PITH_TRY(pith_check_has_values(__func__, queue, matrix));
    const pith_matrix_info *a = &matrix->info;
    PITH_TRY(pith_check_factors(__func__, matrix, alpha, beta));
    PITH_TRY(pith_check_columns(__func__, "x", x, a->type, a->cols, -1));
    const pith_index count = x->info.shape.extent[1];
    PITH_TRY(pith_check_columns(__func__, "y", y, a->type, a->rows, count));
    return PITH_FOR_SCALAR(a->type, pith_multiply_columns, )(queue, pith_range_2d(0, a->rows, 0, count),
                                                             alpha, beta, PITH_CSR(matrix), x, y);
}
