/* The histogram of tiles_kernels.h for keys of one width, as unsigned words. */

#define PITH_PASSES ((int)sizeof(PITH_T))
#define PITH_LOADED_KEYS (64 / PITH_PASSES) /* keys that a lane loads at once */
#define PITH_SLOT(key, pass) \
    ((pass)*PITH_DIGITS + (int)PITH_TYPED(pith_digit)(key, order, (pass)*PITH_DIGIT_BITS))

static inline void PITH_TYPED(pith_tally_digits)(uint32_t *tallies, int copies, PITH_T key, int order)
{
    for (int pass = 0; pass < PITH_PASSES; ++pass) {
        const int slot = PITH_SLOT(key, pass) * copies;
        pith_atomic_add(&tallies[slot], 1U);
    }
}

/* Fills in the bins, which are zero, for the first portion, and clears the tiles' status. Each tally has
 * `copies`, so that the lanes use different banks of scratch. */
PITH_TEAM(PITH_TYPED(pith_sort_histogram), team, (VALUE, pith_index, count),
          (VALUE, pith_index, status_count), (FIXED, int, order), (FIXED, int, copies), (IN, PITH_T, keys),
          (INOUT, uint64_t, bins), (OUT, uint32_t, tile_status), (SCRATCH, uint32_t, tallies),
          (SCRATCH, uint32_t, totals))
{
    const int threads = pith_thread_count(team), thread = pith_thread_rank(team);
    const pith_index teams = pith_league_size(team), rank = pith_league_rank(team);
    for (pith_index i = rank * threads + thread; i < status_count; i += teams * threads)
        tile_status[i] = 0;
    for (int slot = thread; slot < PITH_PASSES * PITH_DIGITS * copies; slot += threads)
        tallies[slot] = 0;
    const PITH_T first_key = keys[0];
    pith_team_barrier(team);

    uint32_t *own = tallies + thread % copies;
    const pith_index stretch = (pith_index)threads * PITH_LOADED_KEYS,
                     whole = count - count % (stretch * teams);
    for (pith_index i = rank * stretch + thread; i < whole; i += teams * stretch) {
        PITH_T key[PITH_LOADED_KEYS];
        for (int k = 0; k < PITH_LOADED_KEYS; ++k)
            key[k] = keys[i + (pith_index)k * threads];
        for (int k = 0; k < PITH_LOADED_KEYS; ++k)
            PITH_TYPED(pith_tally_digits)(own, copies, key[k], order);
    }
    /* The teams share what is left evenly. */
    PITH_T rest[PITH_LOADED_KEYS];
    const pith_index next = whole + rank * threads + thread;
    for (int k = 0; k < PITH_LOADED_KEYS; ++k)
        rest[k] = next + k * teams * threads < count ? keys[next + k * teams * threads] : 0;
    for (int k = 0; k < PITH_LOADED_KEYS; ++k)
        if (next + k * teams * threads < count)
            PITH_TYPED(pith_tally_digits)(own, copies, rest[k], order);
    pith_team_barrier(team);

    for (int slot = thread; slot < PITH_PASSES * PITH_DIGITS; slot += threads) {
        uint32_t total = 0;
        for (int k = 0; k < copies; ++k) /* each lane begins in another bank */
            total += tallies[slot * copies + (int)((uint32_t)(k + slot * copies / 32) % (uint32_t)copies)];
        totals[slot] = total;
    }
    pith_team_barrier(team);

    /* The sum of the teams' prefix sums is the prefix sum of all the counts. */
    PITH_TEAM_FOR(team, pass, PITH_PASSES) {
        uint32_t below;
        PITH_VECTOR_SCAN(team, SUM, uint32_t, below, last, digit, PITH_DIGITS) {
            if (last)
                pith_atomic_add(&bins[1 + pass * PITH_PAGE_WORDS + digit], (uint64_t)below);
            below += totals[pass * PITH_DIGITS + digit];
        }
        PITH_VECTOR_SINGLE(team)
            if (totals[PITH_SLOT(first_key, (int)pass)] != below)
                pith_atomic_or(bins, (uint64_t)1 << pass * PITH_DIGIT_BITS);
    }
}

#undef PITH_PASSES
#undef PITH_LOADED_KEYS
#undef PITH_SLOT
