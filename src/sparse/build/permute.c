/* Symmetric permutation. */
#include "sparse/build/entries.h"
#include "sparse/build/permute_kernels.h"

#include <pith/copy.h>

static pith_status invert(const char *caller, pith_queue *queue, pith_view *permutation, pith_view *inverse)
{
    const pith_policy rows = pith_range(0, inverse->info.count);
    pith_index repeated;
    PITH_TRY(pith_fill(queue, inverse, PITH_I32, &(int32_t){0}));
    PITH_TRY(pith_invert_rows(queue, rows, permutation, inverse));
    PITH_TRY(pith_find_repeated_row(queue, rows, &repeated, permutation, inverse));
    if (repeated == PITH_INDEX_MAX)
        return PITH_OK;
    return pith_refuse("%s: permutation[%ld] is repeated later", caller, repeated);
}

/* The rows come out unsorted. */
static pith_status renumber(const char *caller, pith_queue *queue, const pith_matrix_info *from,
                            pith_view *permutation, bool forward, pith_matrix **renumbered)
{
    PITH_WORKSPACE(workspace, queue, {PITH_I32, from->rows}, {PITH_I32, from->entries});
    pith_view *inverse = &workspace.view[0], *old_rows = &workspace.view[1];
    pith_view *new_of_old = forward ? permutation : inverse, *old_of_new = forward ? inverse : permutation;
    PITH_TRY(invert(caller, queue, permutation, inverse));
    PITH_TRY(pith_matrix_allocate(queue, from->rows, from->cols, from->entries, from->type, renumbered));
    const pith_matrix_info *to = &(*renumbered)->info;
    pith_view old_words = pith_value_words(from->values, from->columns);
    pith_view words = pith_value_words(to->values, to->columns);
    PITH_TRY(pith_expand_rows(queue, from->offsets, old_rows));
    PITH_TRY(pith_permute_offsets(queue, pith_range(0, from->rows + 1), NULL, from->rows, old_of_new,
                                  from->offsets, to->offsets));
    return pith_permute_entries(queue, pith_range(0, from->entries), pith_words_per_value(from->values),
                                new_of_old, old_rows, from->offsets, from->columns, &old_words, to->offsets,
                                to->columns, &words);
}

static pith_status permute(const char *caller, pith_queue *queue, const pith_matrix *matrix,
                           pith_view *permutation, bool forward, pith_matrix **permuted)
{
    PITH_TRY(pith_check_result(caller, permuted));
    PITH_TRY(pith_check_square(caller, queue, matrix));
    PITH_TRY(
        pith_check_indices(caller, queue, "permutation", permutation, matrix->info.rows, matrix->info.rows));
    PITH_SCOPED(pith_matrix) *made = NULL;
    PITH_TRY(renumber(caller, queue, &matrix->info, permutation, forward, &made));
    PITH_TRY(pith_sort_each_row(queue, made));
    return pith_matrix_publish(queue, &made, permuted);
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
