/* The kernels of tiles_kernels.h for keys of one width, as unsigned words. */

#define PITH_PASSES ((int)sizeof(PITH_T))
#define PITH_SURVEYED (64 / PITH_PASSES) /* keys that a lane of the survey loads at once */
#define PITH_DIGIT(key, shift) ((uint32_t)(PITH_TYPED(pith_ordinal)(key, order) >> (shift)) % PITH_DIGITS)

PITH_FUNCTION void PITH_TYPED(pith_tally_digits)(PITH_SCRATCH uint32_t *tallies, int copies, PITH_T key,
                                                 int order)
{
    PITH_UNROLL
    for (int pass = 0; pass < PITH_PASSES; ++pass)
        pith_atomic_add(
            &tallies[(pass * PITH_DIGITS + (int)PITH_DIGIT(key, pass * PITH_DIGIT_BITS)) * copies], 1U);
}

/* Fills in the ledger, which is zero, for the first portion, and clears the posts. Each tally has `copies`,
 * so that the lanes use different banks of scratch. */
PITH_TEAM(PITH_TYPED(pith_sort_survey_digits), team, (VALUE, pith_index, count),
          (VALUE, pith_index, post_count), (FIXED, int, order), (FIXED, int, copies), (IN, PITH_T, keys),
          (INOUT, uint64_t, ledger), (OUT, uint32_t, posts), (SCRATCH, uint32_t, tallies),
          (SCRATCH, uint32_t, totals))
{
    const int threads = pith_thread_count(team), thread = pith_thread_rank(team);
    const pith_index teams = pith_league_size(team), rank = pith_league_rank(team);
    for (pith_index i = rank * threads + thread; i < post_count; i += teams * threads)
        posts[i] = 0;
    for (int slot = thread; slot < PITH_PASSES * PITH_DIGITS * copies; slot += threads)
        tallies[slot] = 0;
    const PITH_T first_key = keys[0];
    pith_team_barrier(team);

    PITH_SCRATCH uint32_t *own = tallies + thread % copies;
    const pith_index stretch = (pith_index)threads * PITH_SURVEYED, whole = count - count % (stretch * teams);
    for (pith_index i = rank * stretch + thread; i < whole; i += teams * stretch) {
        PITH_T key[PITH_SURVEYED];
        PITH_UNROLL
        for (int k = 0; k < PITH_SURVEYED; ++k)
            key[k] = keys[i + (pith_index)k * threads];
        PITH_UNROLL
        for (int k = 0; k < PITH_SURVEYED; ++k)
            PITH_TYPED(pith_tally_digits)(own, copies, key[k], order);
    }
    PITH_T rest[PITH_SURVEYED];
    const pith_index next = whole + rank * threads + thread;
    PITH_UNROLL
    for (int k = 0; k < PITH_SURVEYED; ++k)
        rest[k] = next + k * teams * threads < count ? keys[next + k * teams * threads] : 0;
    PITH_UNROLL
    for (int k = 0; k < PITH_SURVEYED; ++k)
        if (next + k * teams * threads < count)
            PITH_TYPED(pith_tally_digits)(own, copies, rest[k], order);
    pith_team_barrier(team);

    for (int slot = thread; slot < PITH_PASSES * PITH_DIGITS; slot += threads) {
        uint32_t total = 0;
        PITH_UNROLL
        for (int k = 0; k < copies; ++k)
            total += tallies[slot * copies + (int)((uint32_t)(k + slot * copies / 32) % (uint32_t)copies)];
        totals[slot] = total;
    }
    pith_team_barrier(team);

    /* The sum of the teams' prefix sums is the prefix sum of all the counts. */
    PITH_TEAM_FOR(team, pass, PITH_PASSES) {
        uint32_t below;
        PITH_VECTOR_SCAN(team, SUM, uint32_t, below, last, digit, PITH_DIGITS) {
            if (last)
                pith_atomic_add(&ledger[1 + pass * PITH_PAGE_WORDS + digit], (uint64_t)below);
            below += totals[pass * PITH_DIGITS + digit];
        }
        PITH_VECTOR_SINGLE(team)
            if (totals[pass * PITH_DIGITS + PITH_DIGIT(first_key, pass * PITH_DIGIT_BITS)] != below)
                pith_atomic_or(ledger, (uint64_t)1 << pass * PITH_DIGIT_BITS);
    }
}

/* A lane's keys and values. Past the end it takes the highest key, whose place is then past the end too. */
PITH_FUNCTION void PITH_TYPED(pith_load_lane)(pith_team team, PITH_T *key, uint64_t *value, int held,
                                              int order, int kind, PITH_GLOBAL const PITH_T *keys,
                                              PITH_GLOBAL const uint32_t *values, pith_index tile,
                                              pith_index count)
{
    const int lanes = pith_vector_length(team), length = pith_thread_count(team) * held;
    const pith_index first = tile * length + (pith_team_rank(team) * lanes * held + pith_vector_rank(team));
    const int left = (int)pith_min(count - first, (pith_index)length);
    if ((tile + 1) * length <= count) {
        PITH_UNROLL
        for (int k = 0; k < held; ++k)
            key[k] = keys[first + (pith_index)k * lanes];
        PITH_UNROLL
        for (int k = 0; k < held; ++k)
            value[k] = pith_read_value(kind, values, first + (pith_index)k * lanes);
    } else {
        PITH_UNROLL
        for (int k = 0; k < held; ++k) {
            key[k] = k * lanes < left ? keys[first + (pith_index)k * lanes]
                                      : ~(PITH_T)0 >> (order == PITH_KEYS_SIGNED);
            value[k] = k * lanes < left ? pith_read_value(kind, values, first + (pith_index)k * lanes) : 0;
        }
    }
}

/* Places that fit 32 bits, unless `wide`, take fewer instructions. */
PITH_FUNCTION void PITH_TYPED(pith_store_tile)(pith_team team, pith_sweep sweep, int held, int order,
                                               int kind, bool wide, bool whole, PITH_GLOBAL PITH_T *keys,
                                               PITH_GLOBAL uint32_t *values,
                                               PITH_SCRATCH const PITH_T *tile_keys,
                                               PITH_SCRATCH const uint64_t *tile_values,
                                               PITH_SCRATCH const int64_t *shifts)
{
    PITH_UNROLL
    for (int k = 0; k < held; ++k) {
        const int at = pith_thread_rank(team) + k * pith_thread_count(team);
        const PITH_T key = tile_keys[at];
        const uint64_t value = kind == PITH_NO_VALUES     ? 0
                               : kind == PITH_WORD_VALUES ? ((PITH_SCRATCH const uint32_t *)tile_values)[at]
                                                          : tile_values[at];
        const pith_index sum = shifts[PITH_DIGIT(key, sweep.shift)] + at, place = wide ? sum : (uint32_t)sum;
        if (whole || place < sweep.count) {
            keys[place] = key;
            pith_write_value(kind, values, place, value);
        }
    }
}

/* Each team moves one tile, of `held` keys per lane. A member takes a stretch of it, so its members in turn
 * give a stable order. `notes` has two words. */
PITH_TEAM(PITH_TYPED(pith_sort_sweep), team, (VALUE, pith_sweep, sweep), (FIXED, int, order),
          (FIXED, int, kind), (FIXED, int, held), (FIXED, bool, wide), (INOUT, uint64_t, ledger),
          (INOUT, uint32_t, posts), (INOUT, PITH_T, keys), (INOUT, PITH_T, spare_keys),
          (INOUT, uint32_t, values), (INOUT, uint32_t, spare_values), (SCRATCH, uint32_t, tallies),
          (SCRATCH, uint32_t, runs), (SCRATCH, int64_t, shifts), (SCRATCH, PITH_T, tile_keys),
          (SCRATCH, uint64_t, tile_values), (SCRATCH, uint32_t, notes))
{
    const pith_tile_tables tables = {tallies, runs, shifts, &notes[1]};
    PITH_GLOBAL uint64_t *page = ledger + 1 + (pith_index)sweep.page * PITH_PAGE_WORDS;
    PITH_SCRATCH uint32_t *own = tallies + (pith_index)pith_team_rank(team) * PITH_DIGITS;
    const uint64_t varying = ledger[0];
    PITH_TEAM_SINGLE(team) {
        notes[0] = (uint32_t)pith_atomic_add(&page[PITH_DIGITS], (uint64_t)1);
        *tables.allotted = 0;
    }
    PITH_UNROLL
    for (int digit = 0; digit < PITH_DIGITS; digit += pith_vector_length(team))
        own[digit + pith_vector_rank(team)] = 0;
    if (!pith_digit_varies(varying, sweep.shift))
        return;
    pith_team_barrier(team);

    const pith_index drawn = notes[0], tile = sweep.first_tile + drawn;
    const bool away = pith_keys_are_away(varying, sweep.shift);
    PITH_T key[PITH_LANE_KEYS];
    uint64_t value[PITH_LANE_KEYS];
    uint32_t digits[PITH_LANE_KEYS / 4] = {0}; /* four to a register */
    PITH_TYPED(pith_load_lane)(team, key, value, held, order, kind, away ? spare_keys : keys,
                               away ? spare_values : values, tile, sweep.count);
    PITH_UNROLL
    for (int k = 0; k < held; ++k) {
        const uint32_t digit = PITH_DIGIT(key[k], sweep.shift);
        pith_atomic_add(&own[digit], 1U);
        digits[k / 4] += digit << k % 4 * PITH_DIGIT_BITS;
    }
    pith_team_barrier(team);

    const uint32_t turn = away ? 0 : PITH_POST_TURN;
    PITH_GLOBAL uint32_t *posted = posts + (PITH_LOOK_BACK + tile) * PITH_DIGITS;
    pith_allot_runs(team, tables, posted, drawn == 0 ? turn | PITH_POST_TOTAL : turn);
    pith_team_barrier(team);

    PITH_UNROLL
    for (int k = 0; k < held; ++k) {
        const uint32_t at =
            pith_take_place(team, own, (digits[k / 4] >> k % 4 * PITH_DIGIT_BITS) % PITH_DIGITS);
        tile_keys[at] = key[k];
        if (kind == PITH_WORD_VALUES)
            ((PITH_SCRATCH uint32_t *)tile_values)[at] = (uint32_t)value[k];
        else if (kind != PITH_NO_VALUES)
            tile_values[at] = value[k];
    }
    pith_place_runs(team, tables, drawn, posted, turn, page,
                    page + (pith_index)PITH_PASSES * PITH_PAGE_WORDS);
    pith_team_barrier(team);

    PITH_GLOBAL PITH_T *to = away ? keys : spare_keys;
    PITH_GLOBAL uint32_t *values_to = away ? values : spare_values;
    if ((tile + 1) * pith_thread_count(team) * held <= sweep.count)
        PITH_TYPED(pith_store_tile)(team, sweep, held, order, kind, wide, true, to, values_to, tile_keys,
                                    tile_values, shifts);
    else
        PITH_TYPED(pith_store_tile)(team, sweep, held, order, kind, wide, false, to, values_to, tile_keys,
                                    tile_values, shifts);
}

#undef PITH_PASSES
#undef PITH_SURVEYED
#undef PITH_DIGIT
