/* Summing repeated entries. */
#include "sparse/build/entries.h"
#include "sparse/build/merge_kernels.h"

/* `count` includes the head that stands for the end. */
static pith_status find_heads(pith_queue *queue, const pith_matrix_info *a, pith_view *heads,
                              pith_view *before, pith_index *count)
{
    const pith_policy words = pith_range(0, heads->info.count);
    pith_status status = pith_mark_new_columns(queue, words, a->entries, a->columns, heads);
    if (!status)
        status = pith_mark_new_rows(queue, pith_range(0, a->rows + 1), a->offsets, heads);
    return status ? status : pith_count_heads(queue, words, count, heads, before);
}

static pith_status merge_sorted(pith_queue *queue, const pith_matrix_info *a, pith_matrix **merged)
{
    const pith_policy entries = pith_range(0, a->entries);
    const pith_index words = a->entries / 32 + 1;
    pith_index count = 0;
    pith_workspace workspace;
    pith_view *heads = &workspace.view[0], *before = &workspace.view[1];
    pith_status status =
        pith_workspace_begin(queue, PITH_NEEDS({PITH_U32, words}, {PITH_I64, words}), &workspace);
    if (!status)
        status = find_heads(queue, a, heads, before, &count);
    if (!status)
        status = pith_matrix_allocate(queue, a->rows, a->cols, count - 1, a->type, merged);
    if (!status)
        status = pith_merge_offsets(queue, pith_range(0, a->rows + 1), heads, before, a->offsets,
                                    (*merged)->info.offsets);
    if (!status)
        status = pith_merge_columns(queue, entries, heads, before, a->columns, (*merged)->info.columns);
    if (!status && a->values)
        status = PITH_FOR_SCALAR(a->type, pith_merge_values, )(queue, entries, heads, before, a->values,
                                                               (*merged)->info.values);
    pith_workspace_drop(&workspace);
    return status;
}

pith_status pith_make_canonical(pith_queue *queue, pith_matrix **matrix)
{
    pith_row_order order;
    pith_status status = pith_survey_order(queue, *matrix, &order);
    if (!status && order.falls > 0)
        status = pith_sort_each_row(queue, *matrix);
    if (!status && order.falls > 0)
        status = pith_survey_order(queue, *matrix, &order);
    if (status || order.repeats == 0)
        return status;
    pith_matrix *merged = NULL;
    status = merge_sorted(queue, &(*matrix)->info, &merged);
    pith_matrix_release(*matrix);
    *matrix = merged;
    return status;
}

pith_status pith_matrix_merge_duplicates(pith_queue *queue, const pith_matrix *matrix, pith_matrix **merged)
{
    pith_status status = pith_check_result(__func__, merged);
    if (!status)
        status = pith_check_matrix(__func__, queue, matrix);
    if (!status)
        status = pith_matrix_copy(queue, matrix, merged);
    if (!status)
        status = pith_make_canonical(queue, merged);
    return pith_matrix_finish(queue, status, merged);
}
