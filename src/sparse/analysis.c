#include "sparse/analysis.h"

#include "sparse/analysis_kernels.h"
#include "sparse/matrix.h"

#include <stdlib.h>

enum { SERIAL_TILE = 128, SERIAL_BAND = 8 };

pith_analysis *pith_analysis_create(void)
{
    pith_analysis *analysis = calloc(1, sizeof *analysis);
    if (analysis)
        pthread_mutex_init(&analysis->lock, NULL);
    return analysis;
}

static void clear_workspace(pith_workspace *workspace)
{
    for (int k = 0; k < PITH_WORKSPACE_QUEUES; ++k)
        pith_view_release(workspace->array[k]);
    *workspace = (pith_workspace){0};
}

static void forget_tasks(pith_analysis *analysis)
{
    pith_view_release(analysis->tasks);
    pith_view_release(analysis->splits);
    analysis->tasks = analysis->splits = NULL;
}

void pith_analysis_forget(pith_analysis *analysis)
{
    forget_tasks(analysis);
    clear_workspace(&analysis->sums);
    clear_workspace(&analysis->transposed_values);
    pith_matrix_release(analysis->transpose);
    analysis->transpose = NULL;
}

void pith_analysis_destroy(pith_analysis *analysis)
{
    pith_analysis_forget(analysis);
    pthread_mutex_destroy(&analysis->lock);
    free(analysis);
}

pith_status pith_workspace_get(pith_workspace *workspace, pith_queue *queue, pith_type type, pith_index count,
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

pith_status pith_analysis_find_tasks(pith_queue *queue, const pith_matrix *matrix)
{
    pith_analysis *analysis = matrix->analysis;
    if (analysis->tasks)
        return PITH_OK;
    const pith_matrix_info *a = &matrix->info;
    const pith_policy rows = pith_range(0, a->rows);
    /* A team gives each member a row. Cutting its tasks at the ends of bands would leave many half empty. */
    const pith_task_rules rules = pith_prefers_serial_jobs(queue)
                                      ? (pith_task_rules){a->rows, SERIAL_TILE, SERIAL_BAND}
                                      : (pith_task_rules){a->rows, PITH_ROW_LANES, 0};
    pith_view *marks;
    pith_status status = pith_array_create(queue, "row marks", PITH_U8, a->rows, &marks);
    if (!status)
        status = pith_mark_rows(queue, rows, a->offsets, a->columns, marks);

    /* The first pass, with empty lists, only counts. */
    pith_index tasks = 0, splits = 0;
    for (int writes = 0; writes < 2 && !status; ++writes) {
        forget_tasks(analysis);
        status = pith_array_create(queue, "product tasks", PITH_TYPE(pith_row_task), tasks, &analysis->tasks);
        if (!status)
            status = pith_array_create(queue, "split rows", PITH_I64, splits, &analysis->splits);
        if (!status)
            status = pith_list_tasks(queue, rows, &tasks, &splits, writes, rules, a->offsets, marks,
                                     analysis->tasks, analysis->splits);
    }
    if (status)
        forget_tasks(analysis);
    pith_view_release(marks);
    return status;
}
