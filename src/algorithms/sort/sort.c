/* The sort's entry points. */
#include "algorithms/sort/job.h"
#include "algorithms/sort/keys.h"
#include "runtime/core/status.h"

/* `values` may be NULL. */
static pith_status sort(pith_queue *queue, const pith_view *keys, const pith_view *values)
{
    const pith_index count = keys->info.count;
    if (count < 2)
        return PITH_OK;
    const int words = values ? (int)values->element_bytes / 4 : 0;
    pith_sort_job job = {
        .queue = queue,
        .count = count,
        .order = pith_type_in(keys->info.type, PITH_REAL_TYPES)    ? PITH_KEYS_REAL
                 : pith_type_in(keys->info.type, PITH_INDEX_TYPES) ? PITH_KEYS_SIGNED
                                                                   : PITH_KEYS_UNSIGNED,
        .words = words,
        .keys = {pith_view_window(keys, 0, keys->element_bytes == 4 ? PITH_U32 : PITH_U64, count)},
        .values = {pith_view_window(values ? values : keys, 0, PITH_U32, count * words)}};
    return queue->device->info.max_vector_length > 1 ? pith_sort_in_tiles(&job) : pith_sort_in_spans(&job);
}

pith_status pith_sort_borrow(pith_sort_job *job, pith_need first, pith_need second, pith_workspace *workspace)
{
    const pith_status status = pith_workspace_begin(
        job->queue,
        PITH_NEEDS({job->keys->info.type, job->count}, {PITH_U32, job->count * job->words}, first, second),
        workspace);
    if (!status) {
        job->keys[1] = workspace->view[0];
        job->values[1] = workspace->view[1];
    }
    return status;
}

pith_status pith_sort(pith_queue *queue, pith_view *keys)
{
    const pith_status status =
        pith_check_array(__func__, queue, "keys", keys, PITH_WORD_TYPES | PITH_REAL_TYPES);
    return status ? status : sort(queue, keys, NULL);
}

pith_status pith_sort_by_key(pith_queue *queue, pith_view *keys, pith_view *values)
{
    pith_status status = pith_check_array(__func__, queue, "keys", keys, PITH_WORD_TYPES | PITH_REAL_TYPES);
    if (!status)
        status = pith_check_array(__func__, queue, "values", values, PITH_ANY_TYPE);
    if (!status)
        status = pith_check_lengths(__func__, keys, values);
    if (status)
        return status;
    if (values->element_bytes != 4 && values->element_bytes != 8)
        return pith_refuse(
            "%s: a value must have 4 or 8 bytes, but those of view '%s' have %ld; sort their indices instead",
            __func__, values->info.label, values->element_bytes);
    if (!pith_starts_aligned(values, 4))
        return pith_refuse("%s: view '%s' does not start at a multiple of 4 bytes", __func__,
                           values->info.label);
    if (pith_views_overlap(keys, values))
        return pith_refuse("%s: views '%s' and '%s' overlap", __func__, keys->info.label, values->info.label);
    return sort(queue, keys, values);
}
