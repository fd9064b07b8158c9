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
} sorting;

static pith_status sort_short_rows(const sorting *job)
{
    const pith_matrix_info *a = job->a;
    const pith_index windows = pith_ceil_div(a->entries, PITH_SORT_WINDOW);
    const int32_t words = pith_words_per_value(a->values);
    PITH_WORKSPACE(first_rows, job->queue, {PITH_I32, windows + 1});
    PITH_TRY(
        pith_find_window_rows(job->queue, pith_range(0, windows + 1), a->rows, a->offsets, first_rows.view));
    return pith_sort_short_rows(job->queue, pith_dynamic(pith_league(windows, PITH_AUTO), PITH_AUTO), words,
                                first_rows.view, a->offsets, a->columns, job->words, PITH_SORT_STAGE,
                                (pith_index)PITH_SORT_STAGE * words);
}

static pith_status sort_batch(const sorting *job, pith_batch batch, pith_view *origins, pith_view *starts)
{
    pith_queue *queue = job->queue;
    const pith_index count = batch.end - batch.begin;
    PITH_WORKSPACE(workspace, queue, {PITH_U64, count}, {PITH_U64, count},
                   {PITH_U32, batch.words == 4 ? 4 * count : 0});
    pith_view *keys = &workspace.view[0], *items = &workspace.view[1], *saved = &workspace.view[2];
    PITH_TRY(pith_gather_long_rows(queue, pith_league(pith_ceil_div(count, PITH_SORT_WINDOW), 32), batch,
                                   origins, starts, job->a->columns, job->words, keys, items, saved));
    PITH_TRY(pith_sort_by_key(queue, keys, items));
    return pith_scatter_long_rows(queue, pith_range(0, count), batch, origins, starts, keys, items, saved,
                                  job->a->columns, job->words);
}

static pith_status sort_long_rows(const sorting *job)
{
    pith_queue *queue = job->queue;
    const pith_policy rows = pith_range(0, job->a->rows);
    pith_index count, entries;
    PITH_TRY(pith_count_long_rows(queue, rows, &count, &entries, job->a->offsets));
    if (count == 0)
        return PITH_OK;
    PITH_WORKSPACE(workspace, queue, {PITH_I64, count}, {PITH_I64, count + 1});
    pith_view *origins = &workspace.view[0], *starts = &workspace.view[1];
    PITH_TRY(pith_list_long_rows(queue, rows, NULL, NULL, job->a->offsets, origins, starts));

    const pith_index size = pith_parallelism_of(queue) == PITH_HOST_THREADS ? SERIAL_BATCH : TEAM_BATCH;
    pith_batch batch = {.column_bits = __builtin_ctzl((uint64_t)pith_power_above(job->a->cols)),
                        .words = pith_words_per_value(job->a->values)};
    while (batch.end < entries) {
        batch.first_row = batch.end_row;
        batch.begin = batch.end;
        const pith_index reach = pith_smaller(batch.first_row + size / PITH_RANKED_ROW, count);
        pith_loc_i64 end = {0};
        PITH_TRY(pith_find_batch_end(queue, pith_range(batch.first_row, reach + 1), &end,
                                     pith_smaller(batch.begin + size, entries), starts));
        batch.end_row = end.index;
        batch.end = end.value;
        PITH_TRY(sort_batch(job, batch, origins, starts));
    }
    return PITH_OK;
}

pith_status pith_sort_each_row(pith_queue *queue, const pith_matrix *matrix)
{
    pith_view words = pith_value_words(matrix->info.values, matrix->info.columns);
    const sorting job = {queue, &matrix->info, &words};
    PITH_TRY(sort_short_rows(&job));
    return sort_long_rows(&job);
}

pith_status pith_matrix_sort_rows(pith_queue *queue, pith_matrix *matrix)
{
    PITH_TRY(pith_check_matrix(__func__, queue, matrix));
    pith_row_order order;
    PITH_TRY(pith_survey_order(queue, matrix, &order));
    if (order.falls == 0)
        return PITH_OK;
    pith_matrix_forget_analysis(matrix);
    PITH_TRY(pith_sort_each_row(queue, matrix));
    return pith_queue_fence(queue);
}
