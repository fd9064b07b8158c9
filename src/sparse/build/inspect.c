/* The diagonal, and facts about the structure. */
#include "runtime/core/integers.h"
#include "sparse/build/entries.h"
#include "sparse/build/inspect_kernels.h"

pith_status pith_matrix_diagonal(pith_queue *queue, const pith_matrix *matrix, pith_view *diagonal)
{
    PITH_TRY(pith_check_has_values(__func__, queue, matrix));
    const pith_matrix_info *a = &matrix->info;
    const pith_index count = pith_smaller(a->rows, a->cols);
    PITH_TRY(pith_check_vector(__func__, queue, "diagonal", diagonal, a->type, count));
    return PITH_FOR_SCALAR(a->type, pith_sum_diagonal, )(queue, pith_range(0, count), a->offsets, a->columns,
                                                         a->values, diagonal);
}

pith_status pith_measure_lengths(pith_queue *queue, const pith_matrix *matrix, pith_matrix_structure *facts)
{
    if (matrix->info.rows == 0)
        return PITH_OK;
    return pith_measure_rows(queue, pith_range(0, matrix->info.rows), &facts->shortest_row,
                             &facts->longest_row, &facts->empty_rows, matrix->info.offsets);
}

/* One's row lengths are the counts of each number among the other's columns, so equal columns are enough. */
pith_status pith_mirrors_itself(pith_queue *queue, const pith_matrix *matrix, const pith_matrix *transpose,
                                bool *mirrors)
{
    int32_t equal = 0;
    PITH_TRY(pith_compare_columns(queue, pith_range(0, matrix->info.entries), &equal, matrix->info.columns,
                                  transpose->info.columns));
    *mirrors = equal != 0;
    return PITH_OK;
}

static pith_status measure_band(pith_queue *queue, const pith_matrix *matrix, pith_matrix_structure *facts)
{
    const pith_matrix_info *a = &matrix->info;
    int32_t lower = 0, upper = 0;
    PITH_WORKSPACE(rows, queue, {PITH_I32, a->entries});
    PITH_TRY(pith_expand_rows(queue, a->offsets, rows.view));
    PITH_TRY(pith_measure_band(queue, pith_range(0, a->entries), &lower, &upper, rows.view, a->columns));
    facts->lower_bandwidth = pith_larger(lower, 0);
    facts->upper_bandwidth = pith_larger(upper, 0);
    return PITH_OK;
}

/* The rows are sorted and have no repeats. */
static pith_status find_symmetries(pith_queue *queue, const pith_matrix *matrix, pith_matrix_structure *facts)
{
    const pith_matrix_info *a = &matrix->info;
    uint32_t differences = a->entries > 0 ? PITH_NOT_NEGATED : 0;
    PITH_SCOPED(pith_matrix) *transpose = NULL;
    PITH_TRY(pith_matrix_transpose(queue, matrix, &transpose));
    PITH_TRY(pith_mirrors_itself(queue, matrix, transpose, &facts->symmetric_pattern));
    if (facts->symmetric_pattern && a->values)
        PITH_TRY(PITH_FOR_SCALAR(a->type, pith_compare_values, )(
            queue, pith_range(0, a->entries), &differences, a->values, transpose->info.values));
    facts->symmetric = facts->symmetric_pattern && !(differences & PITH_NOT_EQUAL);
    facts->skew_symmetric = facts->symmetric_pattern && !(differences & PITH_NOT_NEGATED);
    facts->hermitian = facts->symmetric_pattern && !(differences & PITH_NOT_CONJUGATE);
    return PITH_OK;
}

pith_status pith_matrix_get_structure(pith_queue *queue, const pith_matrix *matrix,
                                      pith_matrix_structure *structure)
{
    PITH_TRY(pith_check_matrix(__func__, queue, matrix));
    if (!structure)
        return pith_refuse_null("structure");
    const bool square = matrix->info.rows == matrix->info.cols;
    pith_row_order order;
    PITH_TRY(pith_survey_order(queue, matrix, &order));
    pith_matrix_structure facts = {.sorted = order.falls == 0};
    PITH_TRY(pith_measure_lengths(queue, matrix, &facts));
    PITH_TRY(measure_band(queue, matrix, &facts));
    PITH_SCOPED(pith_matrix) *merged = NULL;
    if (square && order.falls + order.repeats > 0)
        PITH_TRY(pith_matrix_merge_duplicates(queue, matrix, &merged));
    if (square)
        PITH_TRY(find_symmetries(queue, merged ? merged : matrix, &facts));
    *structure = facts;
    return PITH_OK;
}
