#include "sparse/product/packing.h"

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
    PITH_TRY(pith_grade_columns(queue, pith_range(0, a->cols), (uint64_t)(ORDINARY * a->entries / a->cols),
                                counts, grades, order));
    PITH_TRY(pith_sort_by_key(queue, grades, order));
    PITH_TRY(pith_array_create(queue, "order of columns", PITH_I32, used, &packing->order));
    PITH_TRY(pith_place_columns(queue, pith_range(0, used), order, packing->order, places));
    PITH_TRY(pith_array_create(queue, "packed columns", PITH_I32, a->entries, &packing->columns));
    return pith_rename_columns(queue, pith_range(0, a->entries), places, a->columns, packing->columns);
}

pith_status pith_packing_find(pith_queue *queue, const pith_matrix *matrix, pith_packing *packing)
{
    const pith_matrix_info *a = &matrix->info;
    if (a->cols <= CACHED_COLUMNS || a->entries == 0)
        return PITH_OK;

    /* Counting is slow, so the rows, whose lengths are known, are taken as a sign of the columns. */
    pith_matrix_structure facts = {0};
    PITH_TRY(pith_measure_lengths(queue, matrix, &facts));
    if (facts.longest_row <= PITH_SHORT_ROW || facts.longest_row < POPULAR * (a->entries / a->rows))
        return PITH_OK;

    PITH_WORKSPACE(workspace, queue, {PITH_U64, a->cols}, {PITH_I32, a->cols}, {PITH_I32, a->cols});
    pith_view *counts = &workspace.view[0];
    pith_index used;
    uint64_t popular_entries;
    PITH_TRY(pith_fill(queue, counts, PITH_U64, &(uint64_t){0}));
    PITH_TRY(pith_count_columns(queue, pith_range(0, a->entries), a->columns, counts));
    PITH_TRY(pith_survey_columns(queue, pith_range(0, a->cols), &used, &popular_entries,
                                 (uint64_t)(POPULAR * a->entries / a->cols), counts));
    const bool pays = 2 * popular_entries >= (uint64_t)a->entries && a->entries >= READS_PER_ELEMENT * used;
    return pays ? pack_columns(queue, a, used, &workspace, packing) : PITH_OK;
}
