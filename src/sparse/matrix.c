/* The life of a matrix. */
#include "sparse/matrix.h"

#include "runtime/core/status.h"

#include <pith/copy.h>
#include <stdlib.h>

pith_status pith_array_create(pith_queue *queue, const char *label, pith_type type, pith_index count,
                              pith_view **array)
{
    return pith_view_create_with(queue->device, label, type, PITH_SHAPE(count),
                                 &(pith_view_options){.uninitialized = true}, array);
}

pith_status pith_array_read(pith_view *array, pith_index index, void *element)
{
    pith_view one = pith_view_window(array, index, array->info.type, 1);
    return pith_view_read(&one, array->info.type, 1, element);
}

pith_status pith_matrix_assemble(pith_index cols, pith_view *offsets, pith_view *columns, pith_view *values,
                                 pith_matrix **matrix)
{
    pith_matrix *made;
    PITH_TRY(PITH_ALLOCATE(made, 1));
    made->info = (pith_matrix_info){.device = offsets->info.device,
                                    .rows = offsets->info.count - 1,
                                    .cols = cols,
                                    .entries = columns->info.count,
                                    .type = pith_value_type(values),
                                    .offsets = pith_view_retain(offsets),
                                    .columns = pith_view_retain(columns),
                                    .values = pith_view_retain(values)};
    atomic_init(&made->references, 1);
    *matrix = made;
    return PITH_OK;
}

pith_status pith_matrix_allocate(pith_queue *queue, pith_index rows, pith_index cols, pith_index entries,
                                 pith_type type, pith_matrix **matrix)
{
    PITH_SCOPED(pith_view) *offsets = NULL, *columns = NULL, *values = NULL;
    PITH_TRY(pith_array_create(queue, "columns", PITH_I32, entries, &columns));
    if (type)
        PITH_TRY(pith_array_create(queue, "values", type, entries, &values));
    PITH_TRY(pith_array_create(queue, "offsets", PITH_I64, rows + 1, &offsets));
    return pith_matrix_assemble(cols, offsets, columns, values, matrix);
}

pith_status pith_matrix_publish(pith_queue *queue, pith_matrix **made, pith_matrix **result)
{
    PITH_TRY(pith_queue_fence(queue));
    *result = PITH_KEEP(*made);
    return PITH_OK;
}

pith_status pith_matrix_wrap(pith_queue *queue, pith_index rows, pith_index cols, pith_view *offsets,
                             pith_view *columns, pith_view *values, pith_matrix **matrix)
{
    PITH_TRY(pith_check_result(__func__, matrix));
    PITH_TRY(pith_check_csr(__func__, queue, rows, cols, offsets, columns, values));
    return pith_matrix_assemble(cols, offsets, columns, values, matrix);
}

/* The offsets say how long the other arrays are, so they are checked before those are read. */
static pith_status check_host_arrays(const char *caller, pith_index rows, const int64_t *offsets,
                                     const int32_t *columns, pith_type type, const void *values)
{
    if (!offsets)
        return pith_refuse("%s: offsets is NULL", caller);
    if (offsets[0] != 0)
        return pith_refuse("%s: offsets[0] is %ld, not 0", caller, offsets[0]);
    if (offsets[rows] < 0)
        return pith_refuse("%s: offsets[%ld] is %ld, which is negative", caller, rows, offsets[rows]);
    if (offsets[rows] > 0 && (!columns || (type && !values)))
        return pith_refuse("%s: %s is NULL", caller, columns ? "values" : "columns");
    return type ? pith_check_value_type(caller, type) : PITH_OK;
}

pith_status pith_matrix_create(pith_queue *queue, pith_index rows, pith_index cols, const int64_t *offsets,
                               const int32_t *columns, pith_type type, const void *values,
                               pith_matrix **matrix)
{
    PITH_TRY(pith_check_result(__func__, matrix));
    PITH_TRY(pith_check_shape(__func__, queue, rows, cols));
    PITH_TRY(check_host_arrays(__func__, rows, offsets, columns, type, values));
    PITH_SCOPED(pith_matrix) *made = NULL;
    PITH_TRY(pith_matrix_allocate(queue, rows, cols, offsets[rows], type, &made));

    const pith_matrix_info *a = &made->info;
    PITH_TRY(pith_view_write(a->offsets, PITH_I64, rows + 1, offsets));
    if (a->entries > 0)
        PITH_TRY(pith_view_write(a->columns, PITH_I32, a->entries, columns));
    if (a->entries > 0 && type)
        PITH_TRY(pith_view_write(a->values, type, a->entries, values));
    PITH_TRY(pith_check_csr(__func__, queue, rows, cols, a->offsets, a->columns, a->values));
    return pith_matrix_publish(queue, &made, matrix);
}

pith_status pith_matrix_copy(pith_queue *queue, const pith_matrix *matrix, pith_matrix **copy)
{
    PITH_TRY(pith_check_result(__func__, copy));
    if (!queue || !matrix)
        return pith_refuse_null(queue ? "the matrix" : "the queue");
    PITH_TRY(pith_check_recordable(__func__, queue));
    const pith_matrix_info *from = &matrix->info;
    PITH_SCOPED(pith_matrix) *made = NULL;
    PITH_TRY(pith_matrix_allocate(queue, from->rows, from->cols, from->entries, from->type, &made));
    PITH_TRY(pith_deep_copy(made->info.offsets, from->offsets));
    PITH_TRY(pith_deep_copy(made->info.columns, from->columns));
    if (from->values)
        PITH_TRY(pith_deep_copy(made->info.values, from->values));
    return pith_matrix_publish(queue, &made, copy);
}

void pith_matrix_forget_analysis(pith_matrix *matrix)
{
    if (matrix->analysis)
        matrix->destroy_analysis(matrix);
    matrix->analysis = NULL;
}

void pith_matrix_release(pith_matrix *matrix)
{
    if (!matrix || atomic_fetch_sub(&matrix->references, 1) > 1)
        return;
    pith_matrix_forget_analysis(matrix);
    pith_view_release(matrix->info.offsets);
    pith_view_release(matrix->info.columns);
    pith_view_release(matrix->info.values);
    free(matrix);
}

pith_matrix *pith_matrix_retain(pith_matrix *matrix)
{
    if (matrix)
        atomic_fetch_add(&matrix->references, 1);
    return matrix;
}

const pith_matrix_info *pith_matrix_describe(const pith_matrix *matrix)
{
    return matrix ? &matrix->info : NULL;
}
