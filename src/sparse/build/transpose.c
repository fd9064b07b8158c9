/* Most matrices from meshes and undirected graphs have a symmetric pattern. Their transpose then differs only
 * in its values, and each of those can be looked up, which on a GPU is much faster than sorting. */
#include "runtime/core/integers.h"
#include "sparse/build/entries.h"
#include "sparse/build/transpose_kernels.h"

#include <pith/copy.h>

/* A look at so many rows turns nearly every other matrix away before anything is allocated. */
enum { PROBED_ROWS = 128 };

static pith_status reflect(pith_queue *queue, const pith_matrix_info *a, pith_view *values,
                           const pith_matrix_info *made, int32_t *found)
{
    pith_view given_words = pith_value_words(values, a->columns);
    pith_view made_words = pith_value_words(made->values, made->columns);
    pith_workspace workspace;
    pith_view *first_rows = &workspace.view[0];
    pith_status status = pith_workspace_begin(
        queue, PITH_NEEDS({PITH_I32, pith_ceil_div(a->entries, PITH_REFLECTED_STRETCH) + 1}), &workspace);
    if (!status)
        status = pith_index_stretches(queue, a->offsets, PITH_REFLECTED_STRETCH, first_rows);
    if (!status)
        status = pith_copy(queue, made->offsets, a->offsets);
    if (!status)
        status = pith_reflect_entries(queue, pith_range(0, a->entries), found, pith_words_per_value(values),
                                      pith_words_are_paired(values), first_rows, a->offsets, a->columns,
                                      &given_words, made->columns, &made_words);
    pith_workspace_drop(&workspace);
    return status;
}

pith_status pith_reflect_values(pith_queue *queue, const pith_matrix *matrix, pith_view *values,
                                pith_matrix **transpose)
{
    const pith_matrix_info *a = &matrix->info;
    *transpose = NULL;
    if (a->rows != a->cols || a->entries == 0)
        return PITH_OK;
    const pith_index step = pith_ceil_div(a->rows, PROBED_ROWS);
    int32_t found = 0;
    pith_status status = pith_probe_reflection(queue, pith_range(0, 2 * pith_ceil_div(a->rows, step)), &found,
                                               step, a->offsets, a->columns);
    if (!status && found)
        status = pith_matrix_allocate(queue, a->rows, a->cols, a->entries, values ? values->info.type : 0,
                                      transpose);
    if (!status && found)
        status = reflect(queue, a, values, &(*transpose)->info, &found);
    if (status || !found) {
        pith_matrix_release(*transpose);
        *transpose = NULL;
    }
    return status;
}
