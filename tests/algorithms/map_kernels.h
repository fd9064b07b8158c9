#include <pith/map.h>

/* Includes 0 and the largest key, and keys that differ only in their high bits. */
static inline uint64_t key_number(pith_index k)
{
    return k == 1 ? UINT64_MAX : (uint64_t)k << k % 2 * 40;
}

PITH_REDUCE(count_visits, i, (SUM, pith_index, refused), (VALUE, pith_index, distinct),
            (INOUT, uint64_t, map), (INOUT, int32_t, visits))
{
    const pith_index slot = pith_map_insert(map, key_number(i % distinct));
    if (slot >= 0)
        pith_atomic_add(&visits[slot], 1);
    *refused += slot < 0;
}

PITH_FOR(look_up, k, (IN, uint64_t, map), (IN, int32_t, visits), (OUT, int32_t, found))
{
    const pith_index slot = pith_map_find(map, key_number(k));
    found[k] = slot < 0                                                                  ? -1
               : pith_map_is_used(map, slot) && pith_map_key(map, slot) == key_number(k) ? visits[slot]
                                                                                         : -2;
}
