/* The diagonal, and facts about the structure. */
#include "runtime/core/integers.h"
#include "runtime/core/status.h"
#include "sparse/build/entries.h"
#include "sparse/build/inspect_kernels.h"

pith_status pith_matrix_diagonal(pith_queue *queue, const pith_matrix *matrix, pith_view *diagonal)
{
    pith_status status = pith_check_has_values(__func__, queue, matrix);
    if (status)
        return status;
    const pith_matrix_info *a = &matrix->info;
    const pith_index count = pith_smaller(a->rows, a->cols);
    status = pith_check_vector(__func__, queue, "diagonal", diagonal, a->type, count);
    return status ? status
                  : PITH_FOR_SCALAR(a->type, pith_sum_diagonal, )(queue, pith_range(0, count), a->offsets,
                                                                  a->columns, a->values, diagonal);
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
    const pith_status status = pith_compare_columns(queue, pith_range(0, matrix->info.entries), &equal,
                                                    matrix->info.columns, transpose->info.columns);
    *mirrors = equal != 0;
    return status;
}

static pith_status measure_band(pith_queue *queue, const pith_matrix *matrix, pith_matrix_structure *facts)
{
    pith_workspace rows;
    int32_t lower = 0, upper = 0;
    pith_status status = pith_borrow_rows(queue, matrix, &rows);
    if (!status)
        status = pith_measure_band(queue, pith_range(0, matrix->info.entries), &lower, &upper, &rows.view[0],
                                   matrix->info.columns);
    facts->lower_bandwidth = pith_larger(lower, 0);
    facts->upper_bandwidth = pith_larger(upper, 0);
    pith_workspace_drop(&rows);
    return status;
}

/* The rows are sorted and have no repeats. */
static pith_status find_symmetries(pith_queue *queue, const pith_matrix *matrix, pith_matrix_structure *facts)
{
    const pith_matrix_info *a = &matrix->info;
    uint32_t differences = a->entries > 0 ? PITH_NOT_NEGATED : 0;
    pith_matrix *transpose;
    pith_status status = pith_matrix_transpose(queue, matrix, &transpose);
    if (!status)
        status = pith_mirrors_itself(queue, matrix, transpose, &facts->symmetric_pattern);
    if (!status && facts->symmetric_pattern && a->values)
        status = PITH_FOR_SCALAR(a->type, pith_compare_values, )(
            queue, pith_range(0, a->entries), &differences, a->values, transpose->info.values);
    facts->symmetric = facts->symmetric_pattern && !(differences & PITH_NOT_EQUAL);
    facts->skew_symmetric = facts->symmetric_pattern && !(differences & PITH_NOT_NEGATED);
    facts->hermitian = facts->symmetric_pattern && !(differences & PITH_NOT_CONJUGATE);
    pith_matrix_release(transpose);
    return status;
}

pith_status pith_matrix_get_structure(pith_queue *queue, const pith_matrix *matrix,
                                      pith_matrix_structure *structure)
{
    pith_status status = pith_check_matrix(__func__, queue, matrix);
    if (status)
        return status;
    if (!structure)
        return pith_refuse_null("structure");
    const bool square = matrix->info.rows == matrix->info.cols;
    pith_row_order order;
    pith_matrix *merged = NULL;
    status = pith_survey_order(queue, matrix, &order);
    pith_matrix_structure facts = {.sorted = order.falls == 0};
    if (!status)
        status = pith_measure_lengths(queue, matrix, &facts);
    if (!status)
        status = measure_band(queue, matrix, &facts);
    if (!status && square && order.falls + order.repeats > 0)
        status = pith_matrix_merge_duplicates(queue, matrix, &merged);
    if (!status && square)
        status = find_symmetries(queue, merged ? merged : matrix, &facts);
    if (!status)
        *structure = facts;
    pith_matrix_release(merged);
    return status;
}
