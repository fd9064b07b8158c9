#include "sparse/product/analysis.h"

#include "sparse/matrix.h"
#include "sparse/product/analysis_kernels.h"

#include <pith/algorithms.h>
#include <stdlib.h>

enum { SERIAL_BAND = 8 };

pith_analysis *pith_analysis_create(void)
{
    return calloc(1, sizeof(pith_analysis));
}

static void clear_workspace(pith_kept_arrays *workspace)
{
    for (int k = 0; k < PITH_WORKSPACE_QUEUES; ++k)
        pith_view_release(workspace->array[k]);
    *workspace = (pith_kept_arrays){0};
}

static void forget_tasks(pith_analysis *analysis)
{
    pith_view **views[] = {&analysis->tasks, &analysis->pieces, &analysis->splits, &analysis->packing.order,
                           &analysis->packing.columns};
    for (size_t k = 0; k < sizeof views / sizeof *views; ++k) {
        pith_view_release(*views[k]);
        *views[k] = NULL;
    }
}

void pith_analysis_forget(pith_analysis *analysis)
{
    forget_tasks(analysis);
    clear_workspace(&analysis->sums);
    clear_workspace(&analysis->packed_x);
    clear_workspace(&analysis->transposed_values);
    pith_matrix_release(analysis->transpose);
    analysis->transpose = NULL;
}

void pith_analysis_destroy(pith_analysis *analysis)
{
    pith_analysis_forget(analysis);
    free(analysis);
}

pith_status pith_kept_array(pith_kept_arrays *workspace, pith_queue *queue, pith_type type, pith_index count,
                            pith_view **array)
{
    for (int k = 0; k < PITH_WORKSPACE_QUEUES; ++k) {
        if (workspace->queue[k] == queue) {
            *array = workspace->array[k];
            return PITH_OK;
        }
    }
    const pith_status status = pith_array_create(queue, "product workspace", type, count, array);
    if (status)
        return status;
    pith_view_release(workspace->array[workspace->oldest]);
    workspace->queue[workspace->oldest] = queue;
    workspace->array[workspace->oldest] = *array;
    workspace->oldest = (workspace->oldest + 1) % PITH_WORKSPACE_QUEUES;
    return PITH_OK;
}

static pith_status arrange_pieces(pith_queue *queue, pith_view *columns, pith_view *listed, pith_view *pieces)
{
    const pith_index count = listed->info.count;
    pith_workspace workspace;
    pith_view *places = &workspace.view[0], *order = &workspace.view[1];
    pith_status status =
        pith_workspace_begin(queue, PITH_NEEDS({PITH_I32, count}, {PITH_I32, count}), &workspace);
    if (!status)
        status = pith_locate_pieces(queue, pith_range(0, count), listed, columns, places, order);
    if (!status)
        status = pith_sort_by_key(queue, places, order);
    if (!status)
        status = pith_arrange_pieces(queue, pith_range(0, count), order, listed, pieces);
    pith_workspace_drop(&workspace);
    return status;
}

static pith_status list_tasks(pith_queue *queue, const pith_matrix_info *a, pith_view *marks,
                              pith_analysis *analysis)
{
    const pith_policy rows = pith_range(0, a->rows);
    const pith_type task = PITH_TYPE(pith_row_task), split = PITH_TYPE(pith_split_row);
    /* A team gives each member a row. Cutting its tasks at the ends of bands would leave many half empty. */
    const pith_task_rules rules = pith_prefers_serial_jobs(queue)
                                      ? (pith_task_rules){a->rows, PITH_SERIAL_TILE, SERIAL_BAND}
                                      : (pith_task_rules){a->rows, PITH_ROW_LANES, 0};
    pith_view no_tasks = pith_view_window(marks, 0, task, 0),
              no_splits = pith_view_window(marks, 0, split, 0);
    pith_view *listed = NULL;
    pith_index tasks, pieces, splits;
    pith_status status = pith_list_tasks(queue, rows, &tasks, &pieces, &splits, false, rules, a->offsets,
                                         marks, &no_tasks, &no_tasks, &no_splits);
    if (!status)
        status = pith_array_create(queue, "product tasks", task, tasks, &analysis->tasks);
    if (!status)
        status = pith_array_create(queue, "listed pieces", task, pieces, &listed);
    if (!status)
        status = pith_array_create(queue, "pieces of rows", task, pieces, &analysis->pieces);
    if (!status)
        status = pith_array_create(queue, "split rows", split, splits, &analysis->splits);
    if (!status)
        status = pith_list_tasks(queue, rows, NULL, NULL, NULL, true, rules, a->offsets, marks,
                                 analysis->tasks, listed, analysis->splits);
    if (!status && pieces > 0)
        status = arrange_pieces(queue, a->columns, listed, analysis->pieces);
    pith_view_release(listed);
    return status;
}

pith_status pith_analysis_find_tasks(pith_queue *queue, const pith_matrix *matrix)
{
    pith_analysis *analysis = matrix->analysis;
    if (analysis->tasks)
        return PITH_OK;
    const pith_matrix_info *a = &matrix->info;
    pith_view *marks = NULL;
    pith_status status = pith_packing_find(queue, matrix, &analysis->packing);
    if (!status)
        status = pith_array_create(queue, "row marks", PITH_U8, a->rows, &marks);
    if (!status)
        status = pith_mark_rows(queue, pith_range(0, a->rows), a->offsets,
                                analysis->packing.columns ? analysis->packing.columns : a->columns, marks);
    if (!status)
        status = list_tasks(queue, a, marks, analysis);
    if (!status)
        status = pith_queue_fence(queue); /* other queues may use the lists next */
    if (status)
        forget_tasks(analysis);
    pith_view_release(marks);
    return status;
}
