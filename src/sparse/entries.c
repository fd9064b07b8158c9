#include "sparse/entries.h"

#include "core/integers.h"
#include "sparse/entries_kernels.h"

pith_status pith_count_up(pith_queue *queue, pith_view *numbers)
{
    return pith_number_entries(queue, pith_range(0, numbers->info.count), numbers);
}

pith_status pith_expand_rows(pith_queue *queue, pith_view *offsets, pith_view *rows)
{
    return pith_find_entry_rows(queue, pith_league(pith_pieces(rows->info.count, PITH_EXPAND_ENTRIES), 32),
                                offsets->info.count - 1, offsets, rows);
}

pith_status pith_borrow_rows(pith_queue *queue, const pith_matrix *matrix, pith_loan *loan)
{
    const pith_status status = pith_loan_begin(queue, PITH_NEEDS({PITH_I32, matrix->info.entries}), loan);
    return status ? status : pith_expand_rows(queue, matrix->info.offsets, &loan->view[0]);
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
