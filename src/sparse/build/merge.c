/* Making a matrix whose rows are sorted and whose repeats are summed. */
#include "sparse/build/group.h"
#include "sparse/build/merge_kernels.h"

static pith_status merge_sorted(pith_queue *queue, const pith_matrix_info *a, pith_matrix **merged)
{
    const pith_index words = a->entries / 32 + 1;
    PITH_WORKSPACE(workspace, queue, {PITH_U32, words}, {PITH_I64, words});
    pith_view *heads = &workspace.view[0], *before = &workspace.view[1];
    const pith_policy entries = pith_range(0, a->entries), offsets = pith_range(0, a->rows + 1);
    pith_index count = 0; /* with the head that stands for the end */
    PITH_TRY(pith_mark_new_columns(queue, pith_range(0, words), a->entries, a->columns, heads));
    PITH_TRY(pith_mark_new_rows(queue, offsets, a->offsets, heads));
    PITH_TRY(pith_count_heads(queue, pith_range(0, words), &count, heads, before));

    PITH_TRY(pith_matrix_allocate(queue, a->rows, a->cols, count - 1, a->type, merged));
    const pith_matrix_info *made = &(*merged)->info;
    PITH_TRY(pith_merge_offsets(queue, offsets, heads, before, a->offsets, made->offsets));
    PITH_TRY(pith_merge_columns(queue, entries, heads, before, a->columns, made->columns));
    if (!a->values)
        return PITH_OK;
    return PITH_FOR_SCALAR(a->type, pith_merge_values, )(queue, entries, heads, before, a->values,
                                                         made->values);
}

pith_status pith_make_canonical(pith_queue *queue, pith_matrix **matrix)
{
    pith_row_order order;
    PITH_TRY(pith_survey_order(queue, *matrix, &order));
    if (order.falls > 0) {
        PITH_TRY(pith_sort_each_row(queue, *matrix));
        PITH_TRY(pith_survey_order(queue, *matrix, &order));
    }
    if (order.repeats == 0)
        return PITH_OK;
    PITH_SCOPED(pith_matrix) *sorted = PITH_KEEP(*matrix);
    return merge_sorted(queue, &sorted->info, matrix);
}

pith_status pith_matrix_merge_duplicates(pith_queue *queue, const pith_matrix *matrix, pith_matrix **merged)
{
    PITH_TRY(pith_check_result(__func__, merged));
    PITH_TRY(pith_check_matrix(__func__, queue, matrix));
    PITH_SCOPED(pith_matrix) *made = NULL;
    PITH_TRY(pith_matrix_copy(queue, matrix, &made));
    PITH_TRY(pith_make_canonical(queue, &made));
    return pith_matrix_publish(queue, &made, merged);
}

pith_status pith_matrix_from_triplets(pith_queue *queue, pith_index rows, pith_index cols,
                                      pith_view *row_indices, pith_view *column_indices, pith_view *values,
                                      pith_matrix **matrix)
{
    PITH_TRY(pith_check_result(__func__, matrix));
    PITH_TRY(pith_check_shape(__func__, queue, rows, cols));
    PITH_TRY(pith_check_indices(__func__, queue, "row_indices", row_indices, -1, rows));
    PITH_TRY(
        pith_check_indices(__func__, queue, "column_indices", column_indices, row_indices->info.count, cols));
    PITH_TRY(pith_check_values(__func__, queue, values, row_indices->info.count));
    const pith_entry_list list = {
        .rows = rows, .cols = cols, .targets = row_indices, .columns = column_indices, .values = values};
    PITH_SCOPED(pith_matrix) *made = NULL;
    PITH_TRY(pith_group_entries(queue, &list, &made));
    PITH_TRY(pith_make_canonical(queue, &made));
    return pith_matrix_publish(queue, &made, matrix);
}
