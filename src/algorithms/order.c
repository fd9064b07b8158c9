/* Selecting, grouping and gathering. */
#include "algorithms/operands.h"
#include "algorithms/order_kernels.h"

static pith_status check_order(const char *call, const pith_queue *queue, const pith_view *order,
                               const pith_view *of)
{
    PITH_TRY(pith_check_array(call, queue, "order", order, 1 << PITH_I32));
    if (of->info.count > INT32_MAX)
        return pith_refuse("%s: view '%s' has more than 2^31 - 1 elements", call, of->info.label);
    if (pith_views_overlap(order, of))
        return pith_refuse("%s: views '%s' and '%s' overlap", call, of->info.label, order->info.label);
    return pith_check_lengths(call, of, order);
}

static pith_status list_kept(const char *call, pith_queue *queue, pith_view *keep, pith_view *order,
                             pith_index *count, bool lists_rest)
{
    PITH_TRY(pith_check_array(call, queue, "keep", keep, 1 << PITH_U8));
    PITH_TRY(check_order(call, queue, order, keep));
    if (!count)
        return pith_refuse("%s: count is NULL", call);
    const pith_policy all = pith_range(0, keep->info.count);
    int32_t kept = -1;
    if (lists_rest)
        PITH_TRY(pith_count_kept(queue, all, &kept, keep));
    PITH_TRY(pith_list_kept(queue, all, &kept, kept, keep, order));
    *count = kept;
    return PITH_OK;
}

pith_status pith_select(pith_queue *queue, pith_view *keep, pith_view *order, pith_index *count)
{
    return list_kept(__func__, queue, keep, order, count, false);
}

pith_status pith_partition(pith_queue *queue, pith_view *keep, pith_view *order, pith_index *count)
{
    return list_kept(__func__, queue, keep, order, count, true);
}

pith_status pith_group_by_key(pith_queue *queue, pith_view *keys, pith_view *starts, pith_view *order)
{
    PITH_TRY(pith_check_array(__func__, queue, "keys", keys, 1 << PITH_I32));
    PITH_TRY(pith_check_array(__func__, queue, "starts", starts, 1 << PITH_I32));
    PITH_TRY(check_order(__func__, queue, order, keys));
    const pith_index count = keys->info.count, cells = starts->info.count - 1;
    if (cells < 0 || cells > INT32_MAX || pith_views_overlap(starts, order) ||
        pith_views_overlap(starts, keys))
        return pith_refuse("%s: starts must have from 1 to 2^31 elements, and overlap neither keys nor order",
                           __func__);
    PITH_WORKSPACE(sorted, queue, {PITH_I32, count});
    pith_index stray;
    PITH_TRY(pith_find_stray_key(queue, pith_range(0, count), &stray, (int32_t)cells, keys, sorted.view));
    if (stray < count)
        return pith_refuse("%s: element %ld of view '%s' is outside [0, %ld)", __func__, stray,
                           keys->info.label, cells);
    PITH_TRY(pith_number_elements(queue, pith_range(0, count), 0, order));
    PITH_TRY(pith_sort_by_key(queue, sorted.view, order));
    return pith_find_starts(queue, pith_range(0, cells + 1), (int32_t)count, sorted.view, starts);
}

pith_status pith_gather(pith_queue *queue, pith_view *to, pith_view *from, pith_view *order)
{
    PITH_TRY(pith_check_array(__func__, queue, "to", to, PITH_ANY_TYPE));
    PITH_TRY(pith_check_array(__func__, queue, "from", from, PITH_ANY_TYPE));
    PITH_TRY(pith_check_array(__func__, queue, "order", order, 1 << PITH_I32));
    if (to->info.type != from->info.type)
        return pith_refuse("%s: view '%s' holds %s, but view '%s' holds %s", __func__, to->info.label,
                           pith_type_name(to->info.type), from->info.label, pith_type_name(from->info.type));
    if (order->info.count < to->info.count)
        return pith_check_lengths(__func__, to, order);
    if (pith_views_overlap(to, from) || pith_views_overlap(to, order))
        return pith_refuse("%s: view '%s' overlaps an input", __func__, to->info.label);
    pith_view target = pith_span_of_words(to), source = pith_span_of_words(from);
    return PITH_FOR_WORD(target.info.type, pith_gather_elements)(
        queue, pith_range(0, to->info.count), (int)(to->element_bytes / target.element_bytes),
        from->info.count, order, &source, &target);
}
