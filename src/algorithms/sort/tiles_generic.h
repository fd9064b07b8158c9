/* A pass of tiles_kernels.h over keys of one width, as unsigned words. */

#define PITH_STAGED_KEY PITH_PASTE_(PITH_TYPED(pith_any), _)

/* Past the end a lane takes the highest key, whose place is then past the end too. */
static inline void PITH_TYPED(pith_load_keys)(pith_team team, pith_tile tile, int order, PITH_T *key,
                                              const PITH_T *keys)
{
    const int lanes = pith_vector_length(team);
    if (tile.whole) {
        for (int k = 0; k < tile.held; ++k)
            key[k] = keys[tile.first + (pith_index)k * lanes];
    } else {
        for (int k = 0; k < tile.held; ++k)
            key[k] = k * lanes < tile.left ? keys[tile.first + (pith_index)k * lanes]
                                           : ~(PITH_T)0 >> (order == PITH_KEYS_SIGNED);
    }
}

/* Writes the sorted tile, and notes its digits. */
static inline void PITH_TYPED(pith_store_keys)(pith_team team, pith_tile tile, pith_sweep sweep, int order,
                                               uint32_t *digits, PITH_T *keys, const PITH_STAGED_KEY *sorted)
{
    for (int k = 0; k < tile.held; ++k) {
        const int at = pith_thread_rank(team) + k * pith_thread_count(team);
        const PITH_T key = sorted[at];
        const uint32_t digit = PITH_TYPED(pith_digit)(key, order, sweep.shift);
        pith_pack(digits, PITH_DIGIT_BITS, k, digit);
        const pith_index place = pith_place_of_key(tile, digit, at);
        if (pith_is_inside(tile, place, sweep.count))
            keys[place] = key;
    }
}

/* Each team moves one tile, of `held` keys per lane. A member takes a stretch of it, so its members in turn
 * give a stable order. `stage` holds the tile's keys and later its values; `notes` has two words. */
PITH_TEAM(PITH_TYPED(pith_sort_sweep), team, (VALUE, pith_sweep, sweep), (FIXED, int, order),
          (FIXED, int, kind), (FIXED, int, held), (FIXED, bool, wide), (INOUT, uint64_t, bins),
          (INOUT, uint32_t, tile_status), (INOUT, PITH_T, keys), (INOUT, PITH_T, spare_keys),
          (INOUT, uint32_t, values), (INOUT, uint32_t, spare_values), (SCRATCH, uint32_t, tallies),
          (SCRATCH, uint32_t, runs), (SCRATCH, int64_t, shifts), (SCRATCH, uint64_t, stage),
          (SCRATCH, uint32_t, notes))
{
    uint64_t *page = bins + 1 + (pith_index)sweep.page * PITH_PAGE_WORDS;
    uint32_t *own = tallies + (pith_index)pith_team_rank(team) * PITH_DIGITS;
    const uint64_t varying = bins[0];
    PITH_TEAM_SINGLE(team) {
        notes[0] = (uint32_t)pith_atomic_add(&page[PITH_DIGITS], (uint64_t)1);
        notes[1] = 0;
    }
    for (int digit = 0; digit < PITH_DIGITS; digit += pith_vector_length(team))
        own[digit + pith_vector_rank(team)] = 0;
    if (!pith_digit_varies(varying, sweep.shift))
        return;
    pith_team_barrier(team);

    const bool away = pith_keys_are_away(varying, sweep.shift);
    const pith_index tile_index = notes[0], length = (pith_index)pith_thread_count(team) * held;
    const pith_index begin = (sweep.first_tile + tile_index) * length;
    const pith_index first =
        begin + (pith_team_rank(team) * pith_vector_length(team) * held + pith_vector_rank(team));
    pith_tile tile;
    tile.held = held, tile.wide = wide, tile.whole = begin + length <= sweep.count;
    tile.first = first, tile.left = (int)pith_min(sweep.count - first, length);
    tile.tallies = tallies, tile.runs = runs, tile.shifts = shifts, tile.allotted = &notes[1];
    PITH_T key[PITH_LANE_KEYS];
    uint32_t digits[PITH_LANE_KEYS / 4] = {0}, places[PITH_LANE_KEYS / 2] = {0};
    PITH_TYPED(pith_load_keys)(team, tile, order, key, away ? spare_keys : keys);
    for (int k = 0; k < held; ++k) {
        const uint32_t digit = PITH_TYPED(pith_digit)(key[k], order, sweep.shift);
        pith_atomic_add(&own[digit], 1U);
        pith_pack(digits, PITH_DIGIT_BITS, k, digit);
    }
    pith_team_barrier(team);

    const uint32_t parity = away ? 0 : PITH_TILE_PARITY;
    uint32_t *own_status = tile_status + (PITH_LOOK_BACK + sweep.first_tile + tile_index) * PITH_DIGITS;
    pith_allot_runs(team, tile, own_status, tile_index == 0 ? parity | PITH_TILE_TOTAL : parity);
    pith_team_barrier(team);

    PITH_STAGED_KEY *sorted = (PITH_STAGED_KEY *)stage;
    for (int k = 0; k < held; ++k) {
        const uint32_t at = pith_take_place(team, own, pith_unpack(digits, PITH_DIGIT_BITS, k));
        sorted[at] = key[k];
        pith_pack(places, PITH_PLACE_BITS, k, at);
    }
    uint64_t value[PITH_LANE_KEYS];
    pith_load_values(team, tile, kind, value, away ? spare_values : values);
    pith_place_runs(team, tile, tile_index, own_status, parity, page,
                    page + sizeof(PITH_T) * PITH_PAGE_WORDS);
    pith_team_barrier(team);

    PITH_TYPED(pith_store_keys)(team, tile, sweep, order, digits, away ? keys : spare_keys, sorted);
    if (kind != PITH_NO_VALUES)
        pith_store_values(team, tile, sweep, kind, value, places, digits, away ? values : spare_values,
                          stage);
}

#undef PITH_STAGED_KEY
