/* Checks of the arguments of the routines on matrices and graphs. */
#include "runtime/core/status.h"
#include "sparse/check_kernels.h"
#include "sparse/matrix.h"

pith_status pith_check_result(const char *caller, pith_matrix **result)
{
    if (!result)
        return pith_refuse("%s: the pointer for the result is NULL", caller);
    *result = NULL;
    return PITH_OK;
}

pith_status pith_check_shape(const char *caller, const pith_queue *queue, pith_index rows, pith_index cols)
{
    if (!queue)
        return pith_refuse("%s: the queue is NULL", caller);
    if (rows < 0 || rows > INT32_MAX || cols < 0 || cols > INT32_MAX)
        return pith_refuse("%s: the shape is %ld x %ld, but rows and columns must number 0 to %d", caller,
                           rows, cols, INT32_MAX);
    return pith_check_recordable(caller, queue);
}

pith_status pith_check_value_type(const char *caller, pith_type type)
{
    if (type > 0 && pith_type_in(type, PITH_SCALAR_TYPES))
        return PITH_OK;
    const char *name = pith_type_name(type);
    return pith_refuse("%s: values must hold f32, f64, cf32 or cf64, not %s", caller,
                       name ? name : "an unknown type");
}

pith_status pith_check_matrix(const char *caller, const pith_queue *queue, const pith_matrix *matrix)
{
    char place[32];
    if (!queue || !matrix)
        return pith_refuse("%s: the %s is NULL", caller, queue ? "matrix" : "queue");
    if (!pith_can_use(queue->device, matrix->info.offsets))
        return pith_refuse("%s: the matrix is %s, which a queue of %s cannot use; see pith_matrix_copy",
                           caller, pith_view_whereabouts(matrix->info.offsets, place), queue->device->name);
    return pith_check_recordable(caller, queue);
}

pith_status pith_check_square(const char *caller, const pith_queue *queue, const pith_matrix *matrix)
{
    PITH_TRY(pith_check_matrix(caller, queue, matrix));
    if (matrix->info.rows == matrix->info.cols)
        return PITH_OK;
    return pith_refuse("%s: the matrix is %ld x %ld, not square", caller, matrix->info.rows,
                       matrix->info.cols);
}

pith_status pith_check_has_values(const char *caller, const pith_queue *queue, const pith_matrix *matrix)
{
    PITH_TRY(pith_check_matrix(caller, queue, matrix));
    return matrix->info.values ? PITH_OK : pith_refuse("%s: the matrix has no values", caller);
}

pith_status pith_check_vector(const char *caller, const pith_queue *queue, const char *what,
                              const pith_view *array, pith_type type, pith_index count)
{
    PITH_TRY(pith_check_array(caller, queue, what, array, 1 << type));
    if (count < 0 || array->info.count == count)
        return PITH_OK;
    return pith_refuse("%s: %s must have %ld elements, but view '%s' has %ld", caller, what, count,
                       array->info.label, array->info.count);
}

pith_status pith_check_indices(const char *caller, pith_queue *queue, const char *what, pith_view *indices,
                               pith_index count, pith_index limit)
{
    PITH_TRY(pith_check_vector(caller, queue, what, indices, PITH_I32, count));
    pith_index first;
    PITH_TRY(
        pith_find_stray_index(queue, pith_range(0, indices->info.count), &first, (int32_t)limit, indices));
    if (first == PITH_INDEX_MAX)
        return PITH_OK;
    int32_t stray;
    PITH_TRY(pith_array_read(indices, first, &stray));
    return pith_refuse("%s: %s[%ld] is %d, outside [0, %ld)", caller, what, first, stray, limit);
}

pith_status pith_check_values(const char *caller, const pith_queue *queue, const pith_view *values,
                              pith_index count)
{
    if (!values)
        return PITH_OK;
    PITH_TRY(pith_check_value_type(caller, values->info.type));
    return pith_check_vector(caller, queue, "values", values, values->info.type, count);
}

static pith_status check_offsets(const char *caller, pith_queue *queue, pith_view *offsets,
                                 pith_index entries)
{
    const pith_index rows = offsets->info.count - 1;
    pith_index falling, first, last;
    PITH_TRY(pith_find_falling_offset(queue, pith_range(1, rows + 1), &falling, offsets));
    PITH_TRY(pith_array_read(offsets, 0, &first));
    PITH_TRY(pith_array_read(offsets, rows, &last));
    if (first != 0)
        return pith_refuse("%s: offsets[0] is %ld, not 0", caller, first);
    if (falling != PITH_INDEX_MAX)
        return pith_refuse("%s: offsets[%ld] is less than offsets[%ld]", caller, falling, falling - 1);
    if (last != entries)
        return pith_refuse("%s: offsets[%ld] is %ld, but there are %ld entries", caller, rows, last, entries);
    return PITH_OK;
}

pith_status pith_check_csr(const char *caller, pith_queue *queue, pith_index rows, pith_index cols,
                           pith_view *offsets, pith_view *columns, pith_view *values)
{
    PITH_TRY(pith_check_shape(caller, queue, rows, cols));
    PITH_TRY(pith_check_vector(caller, queue, "offsets", offsets, PITH_I64, rows + 1));
    PITH_TRY(pith_check_indices(caller, queue, "columns", columns, -1, cols));
    PITH_TRY(pith_check_values(caller, queue, values, columns->info.count));
    return check_offsets(caller, queue, offsets, columns->info.count);
}
