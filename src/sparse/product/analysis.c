#include "sparse/product/analysis.h"

#include "runtime/core/sequence.h"
#include "sparse/build/entries.h"
#include "sparse/product/analysis_kernels.h"

#include <pith/algorithms.h>

enum { SERIAL_BAND = 8 };

static void pith_product_plan_drop(pith_product_plan *plan)
{
    pith_view_release(plan->tasks);
    pith_view_release(plan->pieces);
    pith_view_release(plan->splits);
    pith_view_release(plan->packing.order);
    pith_view_release(plan->packing.columns);
}

static void destroy_analysis(pith_matrix *matrix)
{
    pith_analysis *analysis = matrix->analysis;
    pith_product_plan_drop(&analysis->plan);
    pith_matrix_release(analysis->transpose);
    if (analysis->oversized)
        pith_workspace_trim(matrix->info.device);
    free(analysis);
}

static pith_status list_tasks(pith_queue *queue, const pith_matrix_info *a, pith_view *marks,
                              pith_product_plan *plan)
{
    const pith_policy rows = pith_range(0, a->rows);
    const pith_type task = PITH_TYPE(pith_row_task), split = PITH_TYPE(pith_split_row);
    /* A team gives each member a row. Cutting its tasks at the ends of bands would leave many half empty. */
    const pith_task_rules rules = pith_parallelism_of(queue) == PITH_HOST_THREADS
                                      ? (pith_task_rules){a->rows, PITH_SERIAL_TILE, SERIAL_BAND}
                                      : (pith_task_rules){a->rows, PITH_ROW_LANES, 0};
    pith_view no_tasks = pith_view_window(marks, 0, task, 0),
              no_splits = pith_view_window(marks, 0, split, 0);
    pith_index tasks, pieces, splits;
    PITH_TRY(pith_list_tasks(queue, rows, &tasks, &pieces, &splits, false, rules, a->offsets, marks,
                             &no_tasks, &no_tasks, &no_splits));
    PITH_TRY(pith_array_create(queue, "product tasks", task, tasks, &plan->tasks));
    PITH_TRY(pith_array_create(queue, "pieces of rows", task, pieces, &plan->pieces));
    PITH_TRY(pith_array_create(queue, "split rows", split, splits, &plan->splits));

    PITH_WORKSPACE(workspace, queue, {task, pieces}, {PITH_I32, pieces}, {PITH_I32, pieces});
    pith_view *listed = &workspace.view[0], *places = &workspace.view[1], *order = &workspace.view[2];
    PITH_TRY(pith_list_tasks(queue, rows, NULL, NULL, NULL, true, rules, a->offsets, marks, plan->tasks,
                             listed, plan->splits));
    if (pieces == 0)
        return PITH_OK;
    PITH_TRY(pith_locate_pieces(queue, pith_range(0, pieces), listed, a->columns, places, order));
    PITH_TRY(pith_sort_by_key(queue, places, order));
    return pith_arrange_pieces(queue, pith_range(0, pieces), order, listed, plan->pieces);
}

static pith_status make_plan(pith_queue *queue, const pith_matrix *matrix, pith_product_plan *result)
{
    const pith_matrix_info *a = &matrix->info;
    PITH_SCOPED(pith_product_plan) plan = {0};
    PITH_TRY(pith_packing_find(queue, matrix, &plan.packing));
    PITH_WORKSPACE(marks, queue, {PITH_U8, a->rows});
    PITH_TRY(pith_mark_rows(queue, pith_range(0, a->rows), a->offsets,
                            plan.packing.columns ? plan.packing.columns : a->columns, marks.view));
    PITH_TRY(list_tasks(queue, a, marks.view, &plan));
    PITH_TRY(pith_queue_fence(queue)); /* other queues may use the lists next */
    *result = plan;
    plan = (pith_product_plan){0};
    return PITH_OK;
}

static pith_status transpose_positions(pith_queue *queue, const pith_matrix *matrix, pith_matrix **transpose)
{
    PITH_WORKSPACE(positions, queue, {PITH_I64, matrix->info.entries});
    PITH_TRY(pith_number_entries(queue, pith_range(0, matrix->info.entries), positions.view));
    PITH_SCOPED(pith_matrix) *made = NULL;
    PITH_TRY(pith_transpose_with(queue, matrix, positions.view, &made));
    return pith_matrix_publish(queue, &made, transpose);
}

static pith_status complete_analysis(pith_queue *queue, pith_matrix *matrix, bool transposed)
{
    if (!matrix->analysis) {
        PITH_TRY(PITH_ALLOCATE(matrix->analysis, 1));
        matrix->destroy_analysis = destroy_analysis;
    }
    pith_analysis *analysis = matrix->analysis;
    if (transposed)
        return analysis->transpose ? PITH_OK : transpose_positions(queue, matrix, &analysis->transpose);
    return analysis->plan.tasks ? PITH_OK : make_plan(queue, matrix, &analysis->plan);
}

pith_status pith_analyze(pith_queue *queue, const pith_matrix *matrix, bool transposed,
                         pith_analysis **analysis)
{
    pith_matrix *shared = (pith_matrix *)matrix;
    pith_sequence *recording = PITH_KEEP(pith_recording); /* no step of which changes the structure */
    pith_lock(&shared->lock);
    const pith_status status = complete_analysis(queue, shared, transposed);
    pith_recording = recording;
    *analysis = shared->analysis;
    pith_unlock(&shared->lock);
    return status;
}
