/* The transpose, which groups the entries by their columns.
 *
 * Most matrices from meshes and undirected graphs have a symmetric pattern. Their transpose then differs only
 * in its values, and each of those can be looked up, which on a GPU is much faster than grouping. */
#include "runtime/core/integers.h"
#include "sparse/build/group.h"
#include "sparse/build/transpose_kernels.h"

#include <pith/copy.h>

/* A look at so many rows turns nearly every other matrix away before anything is allocated. */
enum { PROBED_ROWS = 128 };

/* Leaves *transpose alone unless the pattern is symmetric and its rows strictly rise. It waits. */
static pith_status try_symmetric_transpose(pith_queue *queue, const pith_matrix_info *a, pith_view *values,
                                           pith_matrix **transpose)
{
    if (a->rows != a->cols || a->entries == 0)
        return PITH_OK;
    const pith_index step = pith_ceil_div(a->rows, PROBED_ROWS);
    int32_t symmetric = 0;
    PITH_TRY(pith_probe_symmetry(queue, pith_range(0, 2 * pith_ceil_div(a->rows, step)), &symmetric, step,
                                 a->offsets, a->columns));
    if (!symmetric)
        return PITH_OK;

    PITH_SCOPED(pith_matrix) *made = NULL;
    PITH_TRY(pith_matrix_allocate(queue, a->rows, a->cols, a->entries, pith_value_type(values), &made));
    pith_view given_words = pith_value_words(values, a->columns);
    pith_view made_words = pith_value_words(made->info.values, made->info.columns);
    PITH_WORKSPACE(first_rows, queue, {PITH_I32, pith_ceil_div(a->entries, PITH_SYMMETRIC_STRETCH) + 1});
    PITH_TRY(pith_index_stretches(queue, a->offsets, PITH_SYMMETRIC_STRETCH, first_rows.view));
    PITH_TRY(pith_copy(queue, made->info.offsets, a->offsets));
    PITH_TRY(pith_transpose_symmetric(queue, pith_range(0, a->entries), &symmetric,
                                      pith_words_per_value(values), pith_words_are_paired(values),
                                      first_rows.view, a->offsets, a->columns, &given_words,
                                      made->info.columns, &made_words));
    if (symmetric)
        *transpose = PITH_KEEP(made);
    return PITH_OK;
}

pith_status pith_transpose_with(pith_queue *queue, const pith_matrix *matrix, pith_view *values,
                                pith_matrix **transpose)
{
    const pith_matrix_info *a = &matrix->info;
    const pith_entry_list list = {
        .rows = a->cols, .cols = a->rows, .targets = a->columns, .offsets = a->offsets, .values = values};
    *transpose = NULL;
    if (pith_parallelism_of(queue) != PITH_HOST_THREADS)
        PITH_TRY(try_symmetric_transpose(queue, a, values, transpose));
    return *transpose ? PITH_OK : pith_group_entries(queue, &list, transpose);
}

pith_status pith_matrix_transpose(pith_queue *queue, const pith_matrix *matrix, pith_matrix **transpose)
{
    PITH_TRY(pith_check_result(__func__, transpose));
    PITH_TRY(pith_check_matrix(__func__, queue, matrix));
    PITH_SCOPED(pith_matrix) *made = NULL;
    PITH_TRY(pith_transpose_with(queue, matrix, matrix->info.values, &made));
    return pith_matrix_publish(queue, &made, transpose);
}
