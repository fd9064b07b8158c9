/* Steps that the routines which rearrange entries share. Their arguments have been checked. */
#ifndef PITH_SPARSE_BUILD_ENTRIES_H
#define PITH_SPARSE_BUILD_ENTRIES_H

#include "sparse/matrix.h"

static inline int32_t pith_words_per_value(const pith_view *values)
{
    return values ? (int32_t)(values->element_bytes / 4) : 0;
}

/* A window on values as PITH_U32 words. If there are none, it is an empty one on the columns. */
static inline pith_view pith_value_words(const pith_view *values, const pith_view *columns)
{
    return pith_view_window(values ? values : columns, 0, PITH_U32,
                            columns->info.count * pith_words_per_value(values));
}

/* Whether pith_read_words may take them two at a time. */
static inline bool pith_words_are_paired(const pith_view *values)
{
    return pith_words_per_value(values) >= 2 && pith_starts_aligned(values, sizeof(uint64_t));
}

/* Fills a PITH_I64 vector with 0, 1, 2 and so on. */
pith_status pith_count_up(pith_queue *queue, pith_view *numbers);

/* Fills a PITH_I32 vector with the row of each entry. */
pith_status pith_expand_rows(pith_queue *queue, pith_view *offsets, pith_view *rows);

/* The same, into the first view of a workspace, which the caller ends. */
pith_status pith_borrow_rows(pith_queue *queue, const pith_matrix *matrix, pith_workspace *workspace);

/* The same for only the first of every `length` entries; past the end, the row of the last. There must be
 * some. */
pith_status pith_index_stretches(pith_queue *queue, pith_view *offsets, pith_index length,
                                 pith_view *first_rows);

/* The inverse: offsets, from each entry's row. */
pith_status pith_compress_rows(pith_queue *queue, pith_view *rows, pith_view *offsets);

/* How many entries have a column less than, or equal to, that of the entry before them in their row. It
 * waits. */
typedef struct pith_row_order {
    pith_index falls, repeats;
} pith_row_order;

pith_status pith_survey_order(pith_queue *queue, const pith_matrix *matrix, pith_row_order *order);

/* Sets the facts about row lengths, unless there are no rows. It waits. */
pith_status pith_measure_lengths(pith_queue *queue, const pith_matrix *matrix, pith_matrix_structure *facts);

/* Whether a square matrix has the same offsets and columns as its transpose. It waits. */
pith_status pith_mirrors_itself(pith_queue *queue, const pith_matrix *matrix, const pith_matrix *transpose,
                                bool *mirrors);

/* Entries in any order. Entry k goes to row targets[k]. Its column is columns[k] if those are given, else its
 * row in `offsets` if those are, else k. */
typedef struct pith_entry_list {
    pith_index rows, cols;
    pith_view *targets, *columns, *offsets, *values;
} pith_entry_list;

/* PITH_FROM_COLUMNS or its kin. */
int32_t pith_source_of(const pith_entry_list *list);

/* The matrix whose rows hold their entries in the list's order. After a failure the caller releases *matrix.
 */
pith_status pith_group_entries(pith_queue *queue, const pith_entry_list *list, pith_matrix **matrix);

/* How a device with lanes makes that matrix. */
pith_status pith_group_by_digits(pith_queue *queue, const pith_entry_list *list, pith_matrix **matrix);

/* The transpose of a matrix's structure with other values, or none. The caller releases it likewise. */
pith_status pith_transpose_with(pith_queue *queue, const pith_matrix *matrix, pith_view *values,
                                pith_matrix **transpose);

/* The same, if the pattern is symmetric and its rows strictly rise. If not, *transpose is NULL. It waits. */
pith_status pith_reflect_values(pith_queue *queue, const pith_matrix *matrix, pith_view *values,
                                pith_matrix **transpose);

/* Sorts the rows, whether they need it or not. */
pith_status pith_sort_each_row(pith_queue *queue, const pith_matrix *matrix);

/* Sorts a matrix that only the caller holds, and replaces it with another if it has repeats to sum. */
pith_status pith_make_canonical(pith_queue *queue, pith_matrix **matrix);

#endif
