/* Sorting each row by column. */
#include "runtime/core/integers.h"
#include "sparse/build/entries.h"
#include "sparse/build/sort_kernels.h"

#include <pith/algorithms.h>

/* Long rows are sorted in batches, which bounds the memory needed and, on a CPU, keeps a batch in the cache.
 */
enum { SERIAL_BATCH = 1 << 19, TEAM_BATCH = 1 << 26 };

typedef struct {
    pith_queue *queue;
    const pith_matrix_info *a;
    pith_view *words;
    pith_view *origins, *starts; /* of the long rows */
} sorting;

static pith_status sort_short_rows(const sorting *job)
{
    const pith_matrix_info *a = job->a;
    const pith_index windows = pith_ceil_div(a->entries, PITH_SORT_WINDOW);
    const int32_t words = pith_words_per_value(a->values);
    pith_workspace workspace;
    pith_view *first_rows = &workspace.view[0];
    pith_status status = pith_workspace_begin(job->queue, PITH_NEEDS({PITH_I32, windows + 1}), &workspace);
    if (!status)
        status =
            pith_find_window_rows(job->queue, pith_range(0, windows + 1), a->rows, a->offsets, first_rows);
    if (!status)
        status = pith_sort_short_rows(job->queue, pith_dynamic(pith_league(windows, PITH_AUTO), PITH_AUTO),
                                      words, first_rows, a->offsets, a->columns, job->words, PITH_SORT_STAGE,
                                      (pith_index)PITH_SORT_STAGE * words);
    pith_workspace_drop(&workspace);
    return status;
}

static pith_status sort_batch(const sorting *job, pith_batch batch)
{
    pith_queue *queue = job->queue;
    const pith_index count = batch.end - batch.begin;
    pith_workspace workspace;
    pith_view *keys = &workspace.view[0], *items = &workspace.view[1], *saved = &workspace.view[2];
    pith_status status = pith_workspace_begin(
        queue, PITH_NEEDS({PITH_U64, count}, {PITH_U64, count}, {PITH_U32, batch.words == 4 ? 4 * count : 0}),
        &workspace);
    if (!status)
        status =
            pith_lift_long_rows(queue, pith_league(pith_ceil_div(count, PITH_SORT_WINDOW), 32), batch,
                                job->origins, job->starts, job->a->columns, job->words, keys, items, saved);
    if (!status)
        status = pith_sort_by_key(queue, keys, items);
    if (!status)
        status = pith_lower_long_rows(queue, pith_range(0, count), batch, job->origins, job->starts, keys,
                                      items, saved, job->a->columns, job->words);
    pith_workspace_drop(&workspace);
    return status;
}

static pith_status sort_long_rows(sorting *job)
{
    pith_queue *queue = job->queue;
    const pith_policy rows = pith_range(0, job->a->rows);
    pith_index count, entries;
    pith_status status = pith_count_long_rows(queue, rows, &count, &entries, job->a->offsets);
    if (status || count == 0)
        return status;
    status = pith_array_create(queue, "long rows", PITH_I64, count, &job->origins);
    if (!status)
        status = pith_array_create(queue, "long row starts", PITH_I64, count + 1, &job->starts);
    if (!status)
        status = pith_list_long_rows(queue, rows, NULL, NULL, job->a->offsets, job->origins, job->starts);

    const pith_index size = pith_prefers_serial_jobs(queue) ? SERIAL_BATCH : TEAM_BATCH;
    pith_batch batch = {.column_bits = __builtin_ctzl((uint64_t)pith_power_above(job->a->cols)),
                        .words = pith_words_per_value(job->a->values)};
    while (!status && batch.end < entries) {
        batch.first_row = batch.end_row;
        batch.begin = batch.end;
        const pith_index reach = pith_smaller(batch.first_row + size / PITH_RANKED_ROW, count);
        pith_loc_i64 end = {0};
        status = pith_find_batch_end(queue, pith_range(batch.first_row, reach + 1), &end,
                                     pith_smaller(batch.begin + size, entries), job->starts);
        batch.end_row = end.index;
        batch.end = end.value;
        if (!status)
            status = sort_batch(job, batch);
    }
    return status;
}

pith_status pith_sort_each_row(pith_queue *queue, const pith_matrix *matrix)
{
    pith_view words = pith_value_words(matrix->info.values, matrix->info.columns);
    sorting job = {.queue = queue, .a = &matrix->info, .words = &words};
    pith_status status = sort_short_rows(&job);
    if (!status)
        status = sort_long_rows(&job);
    pith_view_release(job.origins);
    pith_view_release(job.starts);
    return status;
}

pith_status pith_matrix_sort_rows(pith_queue *queue, pith_matrix *matrix)
{
    pith_row_order order;
    pith_status status = pith_check_matrix(__func__, queue, matrix);
    if (!status)
        status = pith_survey_order(queue, matrix, &order);
    if (status || order.falls == 0)
        return status;
    pith_analysis_forget(matrix->analysis);
    status = pith_sort_each_row(queue, matrix);
    return status ? status : pith_queue_fence(queue);
}
