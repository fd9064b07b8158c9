/* The host's side of a hash map. It is at most half full at its capacity, so that a search is short. */
#include "algorithms/map_kernels.h"
#include "algorithms/operands.h"
#include "runtime/core/integers.h"

#define MOST_KEYS ((pith_index)1 << 40)

pith_status pith_map_create(pith_device *device, const char *label, pith_index capacity, pith_view **map)
{
    if (map)
        *map = NULL;
    if (!map)
        return pith_refuse_null("the place for the map");
    if (capacity < 0 || capacity > MOST_KEYS)
        return pith_refuse("%s: the capacity must be from 0 to 2^40, not %ld", __func__, capacity);
    const uint64_t slots = 2 * (uint64_t)pith_power_above(capacity) + 1;
    PITH_SCOPED(pith_view) *made = NULL;
    PITH_TRY(
        pith_view_create(device, label, PITH_U64, PITH_SHAPE(PITH_MAP_KEYS_ + (pith_index)slots), &made));
    PITH_TRY(pith_view_write_part(made, PITH_SLICES(pith_at(PITH_MAP_SLOTS_)), PITH_U64, 1, &slots));
    *map = PITH_KEEP(made);
    return PITH_OK;
}

pith_index pith_map_slots(const pith_view *map)
{
    const pith_index slots = map && map->info.type == PITH_U64 ? map->info.count - PITH_MAP_KEYS_ : 0;
    return slots > 2 && slots - 1 == pith_power_below(slots) ? slots : 0;
}

static pith_status check_map(const char *call, const pith_queue *queue, const pith_view *map)
{
    PITH_TRY(pith_check_array(call, queue, "the map", map, 1 << PITH_U64));
    return pith_map_slots(map) ? PITH_OK
                               : pith_refuse("%s: view '%s' does not come from pith_map_create", call,
                                             pith_view_describe(map)->label);
}

pith_status pith_map_count(pith_queue *queue, pith_view *map, pith_index *keys, bool *was_full)
{
    PITH_TRY(check_map(__func__, queue, map));
    return pith_count_keys(queue, pith_range(0, pith_map_slots(map)), keys, was_full, map);
}

pith_status pith_map_clear(pith_queue *queue, pith_view *map)
{
    PITH_TRY(check_map(__func__, queue, map));
    pith_view rest =
        pith_view_window(map, PITH_MAP_WAS_FULL_, PITH_U64, map->info.count - PITH_MAP_WAS_FULL_);
    return pith_fill(queue, &rest, PITH_U64, &(uint64_t){0});
}

static pith_status move_keys(pith_queue *queue, pith_view *old, const pith_view *old_values, pith_view *map,
                             const pith_view *values)
{
    pith_view from = pith_view_window(values ? old_values : old, 0, PITH_U8, values ? old_values->bytes : 0),
              to = pith_view_window(values ? values : map, 0, PITH_U8, values ? values->bytes : 0);
    bool was_full;
    PITH_TRY(pith_move_keys(queue, pith_range(0, pith_map_slots(old)), values ? values->element_bytes : 0,
                            old, &from, map, &to));
    PITH_TRY(pith_map_count(queue, map, NULL, &was_full));
    return was_full ? pith_refuse("pith_map_grow: the keys of '%s' collide; ask for a larger capacity",
                                  old->info.label)
                    : PITH_OK;
}

pith_status pith_map_grow(pith_queue *queue, pith_view **map, pith_view **values, pith_index capacity)
{
    PITH_TRY(check_map(__func__, queue, map ? *map : NULL));
    const pith_index slots = pith_map_slots(*map);
    if (values)
        PITH_TRY(pith_check_array(__func__, queue, "values", *values, PITH_ANY_TYPE));
    if (values && (*values)->info.count != slots)
        return pith_refuse("%s: view '%s' has %ld elements, but the map has %ld slots", __func__,
                           (*values)->info.label, (*values)->info.count, slots);
    PITH_SCOPED(pith_view) *larger = NULL, *moved = NULL;
    PITH_TRY(pith_map_create(queue->device, (*map)->info.label, pith_larger(capacity, slots - 1), &larger));
    if (values)
        PITH_TRY(pith_view_create(queue->device, (*values)->info.label, (*values)->info.type,
                                  PITH_SHAPE(pith_map_slots(larger)), &moved));
    PITH_TRY(move_keys(queue, *map, values ? *values : NULL, larger, moved));
    pith_view_release(*map);
    *map = PITH_KEEP(larger);
    if (values) {
        pith_view_release(*values);
        *values = PITH_KEEP(moved);
    }
    return PITH_OK;
}
