/* Grouping entries by row, in their order: the heart of a transpose, of assembly from triplets or a file, and
 * of a reverse map. */
#ifndef PITH_SPARSE_BUILD_GROUP_H
#define PITH_SPARSE_BUILD_GROUP_H

#include "sparse/build/entries.h"
#include "sparse/build/entry_helpers.h"

/* Entries in any order, which have been checked. Entry k goes to row targets[k]. Its column is columns[k] if
 * those are given, else its row in `offsets` if those are, else k. */
typedef struct pith_entry_list {
    pith_index rows, cols;
    pith_view *targets, *columns, *offsets, *values;
    /* For a symmetric file, so only with `columns` and on the host's threads: each entry off the diagonal is
     * followed by its mirror image, whose value has the bits of `signs` flipped. */
    bool mirrored;
    uint32_t signs[4];
} pith_entry_list;

static inline int32_t pith_source_of(const pith_entry_list *list)
{
    return list->columns ? PITH_FROM_COLUMNS : list->offsets ? PITH_FROM_OFFSETS : PITH_FROM_POSITION;
}

pith_status pith_group_by_counting(pith_queue *queue, const pith_entry_list *list, pith_matrix **matrix);
pith_status pith_group_by_radix(pith_queue *queue, const pith_entry_list *list, pith_matrix **matrix);

/* The matrix whose rows hold their entries in the list's order. The caller releases it whatever the status.
 */
static inline pith_status pith_group_entries(pith_queue *queue, const pith_entry_list *list,
                                             pith_matrix **matrix)
{
    return pith_parallelism_of(queue) == PITH_HOST_THREADS ? pith_group_by_counting(queue, list, matrix)
                                                           : pith_group_by_radix(queue, list, matrix);
}

#endif
