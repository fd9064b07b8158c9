#include "sparse/build/entries.h"

#include "runtime/core/integers.h"
#include "sparse/build/entries_kernels.h"

int32_t pith_source_of(const pith_entry_list *list)
{
    return list->columns ? PITH_FROM_COLUMNS : list->offsets ? PITH_FROM_OFFSETS : PITH_FROM_POSITION;
}

pith_status pith_count_up(pith_queue *queue, pith_view *numbers)
{
    return pith_number_entries(queue, pith_range(0, numbers->info.count), numbers);
}

pith_status pith_expand_rows(pith_queue *queue, pith_view *offsets, pith_view *rows)
{
    return pith_find_entry_rows(queue, pith_league(pith_ceil_div(rows->info.count, PITH_EXPAND_ENTRIES), 32),
                                offsets->info.count - 1, offsets, rows);
}

pith_status pith_index_stretches(pith_queue *queue, pith_view *offsets, pith_index length,
                                 pith_view *first_rows)
{
    return pith_find_stretch_rows(queue, pith_range(0, first_rows->info.count), length,
                                  offsets->info.count - 1, offsets, first_rows);
}

pith_status pith_compress_rows(pith_queue *queue, pith_view *rows, pith_view *offsets)
{
    return pith_find_row_starts(queue, pith_range(0, offsets->info.count), rows->info.count, rows, offsets);
}

pith_status pith_borrow_rows(pith_queue *queue, const pith_matrix *matrix, pith_workspace *workspace)
{
    const pith_status status =
        pith_workspace_begin(queue, PITH_NEEDS({PITH_I32, matrix->info.entries}), workspace);
    return status ? status : pith_expand_rows(queue, matrix->info.offsets, &workspace->view[0]);
}

pith_status pith_survey_order(pith_queue *queue, const pith_matrix *matrix, pith_row_order *order)
{
    const pith_matrix_info *a = &matrix->info;
    pith_row_order all = {0}, across = {0};
    pith_status status = pith_compare_neighbors(queue, pith_range(1, pith_larger(a->entries, 1)), &all.falls,
                                                &all.repeats, a->columns);
    if (!status)
        status = pith_compare_across_rows(queue, pith_range(0, a->rows), &across.falls, &across.repeats,
                                          a->offsets, a->columns);
    *order = (pith_row_order){all.falls - across.falls, all.repeats - across.repeats};
    return status;
}
