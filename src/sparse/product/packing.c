/* Finding whether, and how, a product should pack x. */
#include "sparse/build/entries.h"
#include "sparse/product/packing_kernels.h"
#include "sparse/product/task.h"

#include <pith/algorithms.h>
#include <pith/copy.h>

enum {
    CACHED_COLUMNS = 1 << 17, /* so few stay near the processor however they lie */
    POPULAR = 8,              /* times the mean column's entries */
    ORDINARY = 2,             /* likewise; fewer than that are not told apart */
    READS_PER_ELEMENT = 8     /* that repay packing it */
};

static pith_status pack_columns(pith_queue *queue, const pith_matrix_info *a, pith_index used,
                                pith_workspace *workspace, pith_packing *packing)
{
    pith_view *counts = &workspace->view[0], *grades = &workspace->view[1], *order = &workspace->view[2],
              *places = grades;
    pith_status status = pith_grade_columns(
        queue, pith_range(0, a->cols), (uint64_t)(ORDINARY * a->entries / a->cols), counts, grades, order);
    if (!status)
        status = pith_sort_by_key(queue, grades, order);
    if (!status)
        status = pith_array_create(queue, "order of columns", PITH_I32, used, &packing->order);
    if (!status)
        status = pith_place_columns(queue, pith_range(0, used), order, packing->order, places);
    if (!status)
        status = pith_array_create(queue, "packed columns", PITH_I32, a->entries, &packing->columns);
    return status
               ? status
               : pith_rename_columns(queue, pith_range(0, a->entries), places, a->columns, packing->columns);
}

pith_status pith_packing_find(pith_queue *queue, const pith_matrix *matrix, pith_packing *packing)
{
    const pith_matrix_info *a = &matrix->info;
    if (a->cols <= CACHED_COLUMNS || a->entries == 0)
        return PITH_OK;

    /* Counting is slow, so the rows, whose lengths are known, are taken as a sign of the columns. */
    pith_matrix_structure facts = {0};
    pith_status status = pith_measure_lengths(queue, matrix, &facts);
    if (status || facts.longest_row <= PITH_SHORT_ROW || facts.longest_row < POPULAR * (a->entries / a->rows))
        return status;

    pith_workspace workspace;
    pith_view *counts = &workspace.view[0];
    pith_index used;
    uint64_t popular_entries;
    status = pith_workspace_begin(
        queue, PITH_NEEDS({PITH_U64, a->cols}, {PITH_I32, a->cols}, {PITH_I32, a->cols}), &workspace);
    if (!status)
        status = pith_fill(queue, counts, PITH_U64, &(uint64_t){0});
    if (!status)
        status = pith_count_columns(queue, pith_range(0, a->entries), a->columns, counts);
    if (!status)
        status = pith_survey_columns(queue, pith_range(0, a->cols), &used, &popular_entries,
                                     (uint64_t)(POPULAR * a->entries / a->cols), counts);
    if (!status && 2 * popular_entries >= (uint64_t)a->entries && a->entries >= READS_PER_ELEMENT * used)
        status = pack_columns(queue, a, used, &workspace, packing);
    pith_workspace_drop(&workspace);
    return status;
}
