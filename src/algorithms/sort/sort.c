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
    return pith_parallelism_of(queue) == PITH_VECTOR_TEAMS ? pith_sort_in_tiles(&job)
                                                           : pith_sort_in_spans(&job);
}

pith_status pith_sort(pith_queue *queue, pith_view *keys)
{
    PITH_TRY(pith_check_array(__func__, queue, "keys", keys, PITH_WORD_TYPES | PITH_REAL_TYPES));
    return sort(queue, keys, NULL);
}

pith_status pith_sort_by_key(pith_queue *queue, pith_view *keys, pith_view *values)
{
    PITH_TRY(pith_check_array(__func__, queue, "keys", keys, PITH_WORD_TYPES | PITH_REAL_TYPES));
    PITH_TRY(pith_check_array(__func__, queue, "values", values, PITH_ANY_TYPE));
    PITH_TRY(pith_check_lengths(__func__, keys, values));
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
