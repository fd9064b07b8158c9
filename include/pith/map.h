/* A hash map that kernels insert 64-bit keys into, and look them up in. It gives each key a *slot*, which
 * indexes the caller's own view of values. Which slot that is may differ from run to run.
 *
 * A map is a view, which a kernel takes as (INOUT, uint64_t, map) to insert and as (IN, uint64_t, map) to
 * find. Copy and release it as any other. Keys cannot be removed. */
#ifndef PITH_MAP_H
#define PITH_MAP_H

#include <pith/kernel.h>

/* An empty map with room for at least `capacity` keys, up to 2^40. */
PITH_API pith_status pith_map_create(pith_device *device, const char *label, pith_index capacity,
                                     pith_view **map);

/* The number of slots, and so of elements in a view of values; 0 if `map` is no map. */
PITH_API pith_index pith_map_slots(const pith_view *map);

/* Counts the keys, and says whether an insertion has found no room since the map was made, cleared or grown.
 * It waits. Either output may be NULL. */
PITH_API pith_status pith_map_count(pith_queue *queue, pith_view *map, pith_index *keys, bool *was_full);

/* Replaces *map with one that has the same keys, and room for `capacity` or for twice as many as before,
 * whichever is more. Unless `values` is NULL, it replaces *values likewise: each key keeps its value, and
 * other slots hold zeros. It waits, and a failure changes nothing. */
PITH_API pith_status pith_map_grow(pith_queue *queue, pith_view **map, pith_view **values,
                                   pith_index capacity);

/* Removes all keys. */
PITH_API pith_status pith_map_clear(pith_queue *queue, pith_view *map);

/* ---- In a kernel ---- */

/* A map's words are the number of slots, whether it was full, and then each slot's key or 0. The key 0 has
 * the last slot to itself, where it is stored as 1. */
enum { PITH_MAP_SLOTS_, PITH_MAP_WAS_FULL_, PITH_MAP_KEYS_, PITH_MAP_PROBES_ = 1024 };

PITH_FUNCTION uint64_t pith_map_probe_(uint64_t slots, uint64_t key, int probe)
{
    uint64_t mixed = (key ^ key >> 32) * 0x9E3779B97F4A7C15U;
    mixed = (mixed ^ mixed >> 29) * 0xBF58476D1CE4E5B9U;
    return key ? ((mixed ^ mixed >> 32) + (uint64_t)probe) & (slots - 2) : slots - 1;
}

/* The key's slot, which it is given if it is new; or -1 if there is no room. */
PITH_FUNCTION pith_index pith_map_insert(uint64_t *map, uint64_t key)
{
    const uint64_t slots = map[PITH_MAP_SLOTS_], word = key ? key : 1;
    for (int probe = 0; probe < PITH_MAP_PROBES_; ++probe) {
        const uint64_t slot = pith_map_probe_(slots, key, probe);
        uint64_t held = pith_atomic_load(&map[PITH_MAP_KEYS_ + slot]);
        if (held == 0)
            held = pith_atomic_compare_exchange(&map[PITH_MAP_KEYS_ + slot], 0, word);
        if (held == 0 || held == word)
            return (pith_index)slot;
    }
    pith_atomic_store(&map[PITH_MAP_WAS_FULL_], 1);
    return -1;
}

/* The key's slot, or -1 if it has none. The same launch may not insert. */
PITH_FUNCTION pith_index pith_map_find(const uint64_t *map, uint64_t key)
{
    for (int probe = 0; probe < PITH_MAP_PROBES_; ++probe) {
        const uint64_t slot = pith_map_probe_(map[PITH_MAP_SLOTS_], key, probe),
                       held = map[PITH_MAP_KEYS_ + slot];
        if (held == 0 || held == (key ? key : 1))
            return held ? (pith_index)slot : -1;
    }
    return -1;
}

/* Whether a slot has a key. */
PITH_FUNCTION bool pith_map_is_used(const uint64_t *map, pith_index slot)
{
    return map[PITH_MAP_KEYS_ + slot] != 0;
}

/* The key of a slot that has one. */
PITH_FUNCTION uint64_t pith_map_key(const uint64_t *map, pith_index slot)
{
    return (uint64_t)slot + 1 == map[PITH_MAP_SLOTS_] ? 0 : map[PITH_MAP_KEYS_ + slot];
}

#endif
