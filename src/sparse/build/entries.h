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

/* Fills a PITH_I32 vector with the row of each entry. */
pith_status pith_expand_rows(pith_queue *queue, pith_view *offsets, pith_view *rows);

/* The same for only the first of every `length` entries; past the end, the row of the last. There must be
 * some. */
pith_status pith_index_stretches(pith_queue *queue, pith_view *offsets, pith_index length,
                                 pith_view *first_rows);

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

/* The transpose of a matrix's structure with other values, or none. The caller releases it whatever the
 * status. */
pith_status pith_transpose_with(pith_queue *queue, const pith_matrix *matrix, pith_view *values,
                                pith_matrix **transpose);

/* Sorts the rows, whether they need it or not. */
pith_status pith_sort_each_row(pith_queue *queue, const pith_matrix *matrix);

/* Sorts a matrix that only the caller holds, and replaces it with another if it has repeats to sum. */
pith_status pith_make_canonical(pith_queue *queue, pith_matrix **matrix);

#endif
