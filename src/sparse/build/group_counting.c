/* Grouping entries by row, in their order: the heart of a transpose, of assembly from triplets, and of a
 * reverse map. No counter is contended for, so three rows are as fast as three million. */
#include "runtime/core/integers.h"
#include "sparse/build/entries.h"
#include "sparse/build/group_counting_kernels.h"

#include <pith/algorithms.h>
#include <pith/copy.h>

enum { PART_ENTRIES = 16384 }; /* the fewest that are worth a thread */

typedef struct {
    pith_queue *queue;
    const pith_entry_list *list;
    const pith_matrix_info *made;
    pith_grouping shape;
    pith_view *given_words, *made_words;
} grouping;

/* Gives each thread a part, or fewer of them if their counters would outweigh the columns. */
static pith_status cut_into_parts(grouping *job, pith_view *parts, pith_index *counters)
{
    const pith_index budget = job->shape.rows + job->shape.entries / 2;
    for (;;) {
        const pith_policy each = pith_range(0, job->shape.parts);
        pith_status status = pith_measure_parts(job->queue, each, job->shape, job->list->targets, parts);
        if (!status)
            status = pith_place_parts(job->queue, each, counters, parts);
        if (status || *counters <= budget)
            return status;
        job->shape.parts = pith_larger(job->shape.parts * budget / *counters, 1);
    }
}

static pith_status place_counts(const grouping *job, pith_view *parts, pith_view *counters)
{
    const pith_policy blocks = pith_range(0, job->shape.rows / PITH_CURSOR_ROWS + 1);
    pith_view *offsets = job->made->offsets;
    pith_status status = pith_sum_parts(job->queue, blocks, job->shape, false, parts, counters, offsets);
    if (!status)
        status = pith_prefix_sum_inclusive(job->queue, offsets, offsets);
    return status ? status : pith_sum_parts(job->queue, blocks, job->shape, true, parts, counters, offsets);
}

static pith_status group_by_counting(grouping *job)
{
    const pith_entry_list *list = job->list;
    pith_queue *queue = job->queue;
    job->shape.parts = pith_smaller(job->shape.entries / PART_ENTRIES + 1, queue->device->info.compute_units);
    pith_view *parts, *counters = NULL;
    pith_index count = 0;
    pith_status status = pith_array_create(queue, "parts", PITH_TYPE(pith_part), job->shape.parts, &parts);
    if (!status)
        status = cut_into_parts(job, parts, &count);
    const pith_policy each = pith_range(0, job->shape.parts);
    if (!status)
        status = pith_array_create(queue, "counters", PITH_I64, count, &counters);
    if (!status)
        status = pith_count_parts(queue, each, job->shape, parts, list->targets, counters);
    if (!status)
        status = place_counts(job, parts, counters);
    /* A source that the list lacks is not read, so any view of its type stands in. */
    if (!status)
        status = pith_deal_parts(queue, each, job->shape, parts, list->targets,
                                 list->columns ? list->columns : list->targets,
                                 list->offsets ? list->offsets : job->made->offsets, job->given_words,
                                 counters, job->made->columns, job->made_words);
    pith_view_release(parts);
    pith_view_release(counters);
    return status;
}

/* The result's columns hold the sorted targets until the offsets are known. */
static pith_status group_by_sorting(const grouping *job)
{
    const pith_entry_list *list = job->list;
    const pith_matrix_info *made = job->made;
    pith_queue *queue = job->queue;
    pith_workspace workspace;
    pith_view *positions = &workspace.view[0], *rows = &workspace.view[1];
    pith_status status = pith_workspace_begin(
        queue, PITH_NEEDS({PITH_I64, made->entries}, {PITH_I32, list->offsets ? made->entries : 0}),
        &workspace);
    if (!status && list->offsets)
        status = pith_expand_rows(queue, list->offsets, rows);
    if (!status)
        status = pith_count_up(queue, positions);
    if (!status)
        status = pith_copy(queue, made->columns, list->targets);
    if (!status)
        status = pith_sort_by_key(queue, made->columns, positions);
    if (!status)
        status = pith_compress_rows(queue, made->columns, made->offsets);
    if (!status)
        status = pith_fetch_entries(queue, pith_range(0, made->entries), job->shape, positions,
                                    list->columns ? list->columns : rows, job->given_words, made->columns,
                                    job->made_words);
    pith_workspace_drop(&workspace);
    return status;
}

pith_status pith_group_entries(pith_queue *queue, const pith_entry_list *list, pith_matrix **matrix)
{
    if (queue->device->info.max_vector_length > 1)
        return pith_group_by_digits(queue, list, matrix);
    const pith_index entries = list->targets->info.count;
    const pith_type type = list->values ? list->values->info.type : 0;
    const pith_status status = pith_matrix_allocate(queue, list->rows, list->cols, entries, type, matrix);
    if (status)
        return status;
    const pith_matrix_info *made = &(*matrix)->info;
    pith_view given_words = pith_value_words(list->values, list->targets);
    pith_view made_words = pith_value_words(made->values, made->columns);
    const pith_grouping shape = {entries, list->rows,           list->cols,
                                 1,       pith_source_of(list), pith_words_per_value(list->values)};
    grouping job = {queue, list, made, shape, &given_words, &made_words};
    return pith_prefers_serial_jobs(queue) ? group_by_counting(&job) : group_by_sorting(&job);
}

pith_status pith_transpose_with(pith_queue *queue, const pith_matrix *matrix, pith_view *values,
                                pith_matrix **transpose)
{
    const pith_matrix_info *a = &matrix->info;
    const pith_entry_list list = {
        .rows = a->cols, .cols = a->rows, .targets = a->columns, .offsets = a->offsets, .values = values};
    *transpose = NULL;
    const pith_status status =
        pith_prefers_serial_jobs(queue) ? PITH_OK : pith_reflect_values(queue, matrix, values, transpose);
    return status || *transpose ? status : pith_group_entries(queue, &list, transpose);
}

pith_status pith_matrix_transpose(pith_queue *queue, const pith_matrix *matrix, pith_matrix **transpose)
{
    pith_status status = pith_check_result(__func__, transpose);
    if (!status)
        status = pith_check_matrix(__func__, queue, matrix);
    if (!status)
        status = pith_transpose_with(queue, matrix, matrix->info.values, transpose);
    return pith_matrix_finish(queue, status, transpose);
}

pith_status pith_matrix_from_triplets(pith_queue *queue, pith_index rows, pith_index cols,
                                      pith_view *row_indices, pith_view *column_indices, pith_view *values,
                                      pith_matrix **matrix)
{
    const pith_entry_list list = {
        .rows = rows, .cols = cols, .targets = row_indices, .columns = column_indices, .values = values};
    pith_status status = pith_check_result(__func__, matrix);
    if (!status)
        status = pith_check_shape(__func__, queue, rows, cols);
    if (!status)
        status = pith_check_indices(__func__, queue, "row_indices", row_indices, -1, rows);
    if (!status)
        status = pith_check_indices(__func__, queue, "column_indices", column_indices,
                                    row_indices->info.count, cols);
    if (!status)
        status = pith_check_values(__func__, queue, values, row_indices->info.count);
    if (!status)
        status = pith_group_entries(queue, &list, matrix);
    if (!status)
        status = pith_make_canonical(queue, matrix);
    return pith_matrix_finish(queue, status, matrix);
}
