#include "sparse/build/entries.h"

#include "runtime/core/integers.h"
#include "sparse/build/entries_kernels.h"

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

pith_status pith_survey_order(pith_queue *queue, const pith_matrix *matrix, pith_row_order *order)
{
    const pith_matrix_info *a = &matrix->info;
    pith_row_order all = {0}, across = {0};
    PITH_TRY(pith_compare_neighbors(queue, pith_range(1, pith_larger(a->entries, 1)), &all.falls,
                                    &all.repeats, a->columns));
    PITH_TRY(pith_compare_across_rows(queue, pith_range(0, a->rows), &across.falls, &across.repeats,
                                      a->offsets, a->columns));
    *order = (pith_row_order){all.falls - across.falls, all.repeats - across.repeats};
    return PITH_OK;
}
