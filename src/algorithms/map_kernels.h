#ifndef PITH_ALGORITHMS_MAP_KERNELS_H
#define PITH_ALGORITHMS_MAP_KERNELS_H

#include <pith/map.h>

PITH_REDUCE(pith_count_keys, slot, (SUM, pith_index, keys), (ANY, bool, was_full), (IN, uint64_t, map))
{
    *keys += pith_map_is_used(map, slot);
    *was_full = *was_full || map[PITH_MAP_WAS_FULL_];
}

/* A value has `bytes` bytes, which may be none. */
PITH_FOR(pith_move_keys, slot, (VALUE, pith_index, bytes), (IN, uint64_t, old), (IN, uint8_t, old_values),
         (INOUT, uint64_t, map), (INOUT, uint8_t, values))
{
    const pith_index to = pith_map_is_used(old, slot) ? pith_map_insert(map, pith_map_key(old, slot)) : -1;
    for (pith_index k = 0; to >= 0 && k < bytes; ++k)
        values[to * bytes + k] = old_values[slot * bytes + k];
}

#endif
