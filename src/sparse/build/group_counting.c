/* Plans and launches the grouping that group_counting_kernels.h describes. */
#include "runtime/core/integers.h"
#include "sparse/build/group.h"
#include "sparse/build/group_counting_kernels.h"

#include <pith/algorithms.h>

enum { PART_ENTRIES = 16384 }; /* the fewest that are worth a thread */

/* Lowers the number of parts until their counters do not outweigh the columns. `entries` includes images. */
static pith_status cut_into_parts(pith_queue *queue, pith_counting *job, pith_view *targets, pith_view *given,
                                  pith_view *parts, pith_index *counters, pith_index *entries)
{
    for (;;) {
        const pith_policy each = pith_range(0, job->parts);
        PITH_TRY(pith_measure_parts(queue, each, *job, targets, given, parts));
        PITH_TRY(pith_place_parts(queue, each, counters, entries, parts));
        const pith_index budget = job->rows + *entries / 2;
        if (*counters <= budget)
            return PITH_OK;
        job->parts = pith_larger(job->parts * budget / *counters, 1);
    }
}

pith_status pith_group_by_counting(pith_queue *queue, const pith_entry_list *list, pith_matrix **matrix)
{
    const pith_index listed = list->targets->info.count;
    pith_counting job = {.entries = listed,
                         .rows = list->rows,
                         .cols = list->cols,
                         .parts = pith_smaller(listed / PART_ENTRIES + 1, queue->device->info.compute_units),
                         .source = pith_source_of(list),
                         .words = pith_words_per_value(list->values),
                         .mirrored = list->mirrored};
    memcpy(job.signs, list->signs, sizeof job.signs);
    /* A source that the list lacks is not read, so any view of its type stands in. */
    pith_view *given = list->columns ? list->columns : list->targets;

    pith_index counter_count, entries;
    PITH_WORKSPACE(parts, queue, {PITH_TYPE(pith_part), job.parts});
    PITH_TRY(cut_into_parts(queue, &job, list->targets, given, parts.view, &counter_count, &entries));
    PITH_WORKSPACE(counters, queue, {PITH_I64, counter_count});
    PITH_TRY(
        pith_matrix_allocate(queue, list->rows, list->cols, entries, pith_value_type(list->values), matrix));

    const pith_matrix_info *made = &(*matrix)->info;
    const pith_policy each = pith_range(0, job.parts),
                      blocks = pith_range(0, job.rows / PITH_CURSOR_ROWS + 1);
    pith_view given_words = pith_value_words(list->values, list->targets);
    pith_view made_words = pith_value_words(made->values, made->columns);
    PITH_TRY(pith_count_parts(queue, each, job, parts.view, list->targets, given, counters.view));
    PITH_TRY(pith_sum_parts(queue, blocks, job, false, parts.view, counters.view, made->offsets));
    PITH_TRY(pith_prefix_sum_inclusive(queue, made->offsets, made->offsets));
    PITH_TRY(pith_sum_parts(queue, blocks, job, true, parts.view, counters.view, made->offsets));
    return pith_scatter_parts(queue, each, job, parts.view, list->targets, given,
                              list->offsets ? list->offsets : made->offsets, &given_words, counters.view,
                              made->columns, &made_words);
}
