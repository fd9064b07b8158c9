/* Symmetric permutation. */
#include "runtime/core/status.h"
#include "sparse/build/entries.h"
#include "sparse/build/permute_kernels.h"

static pith_status invert(const char *caller, pith_queue *queue, pith_view *permutation, pith_index rows,
                          pith_view **inverse)
{
    pith_index repeated;
    pith_status status = pith_check_indices(caller, queue, "permutation", permutation, rows, rows);
    if (!status)
        status = pith_view_create(queue->device, "inverse permutation", PITH_I32, PITH_SHAPE(rows), inverse);
    if (!status)
        status = pith_invert_rows(queue, pith_range(0, rows), permutation, *inverse);
    if (!status)
        status = pith_find_repeated_row(queue, pith_range(0, rows), &repeated, permutation, *inverse);
    if (status || repeated == PITH_INDEX_MAX)
        return status;
    return pith_refuse("%s: permutation[%ld] is repeated later", caller, repeated);
}

static pith_status move_entries(pith_queue *queue, const pith_matrix *matrix, pith_view *new_of_old,
                                pith_view *old_of_new, const pith_matrix_info *to)
{
    const pith_matrix_info *from = &matrix->info;
    pith_view old_words = pith_value_words(from->values, from->columns),
              words = pith_value_words(to->values, to->columns);
    pith_workspace old_rows;
    pith_status status = pith_borrow_rows(queue, matrix, &old_rows);
    if (!status)
        status = pith_permute_offsets(queue, pith_range(0, from->rows + 1), NULL, from->rows, old_of_new,
                                      from->offsets, to->offsets);
    if (!status)
        status = pith_permute_entries(queue, pith_range(0, from->entries), pith_words_per_value(from->values),
                                      new_of_old, &old_rows.view[0], from->offsets, from->columns, &old_words,
                                      to->offsets, to->columns, &words);
    pith_workspace_drop(&old_rows);
    return status;
}

static pith_status permute(const char *caller, pith_queue *queue, const pith_matrix *matrix,
                           pith_view *permutation, bool forward, pith_matrix **permuted)
{
    pith_status status = pith_check_result(caller, permuted);
    if (!status)
        status = pith_check_square(caller, queue, matrix);
    if (status)
        return status;
    const pith_matrix_info *a = &matrix->info;
    pith_view *inverse = NULL;
    status = invert(caller, queue, permutation, a->rows, &inverse);
    if (!status)
        status = pith_matrix_allocate(queue, a->rows, a->cols, a->entries, a->type, permuted);
    if (!status)
        status = move_entries(queue, matrix, forward ? permutation : inverse, forward ? inverse : permutation,
                              &(*permuted)->info);
    if (!status)
        status = pith_sort_each_row(queue, *permuted);
    pith_view_release(inverse);
    return pith_matrix_finish(queue, status, permuted);
}

pith_status pith_matrix_permute(pith_queue *queue, const pith_matrix *matrix, pith_view *permutation,
                                pith_matrix **permuted)
{
    return permute(__func__, queue, matrix, permutation, true, permuted);
}

pith_status pith_matrix_unpermute(pith_queue *queue, const pith_matrix *matrix, pith_view *permutation,
                                  pith_matrix **permuted)
{
    return permute(__func__, queue, matrix, permutation, false, permuted);
}
