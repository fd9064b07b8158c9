/* The sort's kernels for keys of one width, as unsigned words. */

#define PITH_SIGN ((PITH_T)1 << (8 * sizeof(PITH_T) - 1))
#if PITH_T_IS(PITH_WITH_U32)
#define PITH_INFINITE 0x7f800000U
#else
#define PITH_INFINITE 0x7ff0000000000000U
#endif

/* A word whose order as an unsigned number is the key's. The two zeros get the same word, as do all NaNs. */
PITH_FUNCTION PITH_T PITH_TYPED(pith_ordinal)(PITH_T key, int order)
{
    if (order != PITH_KEYS_REAL)
        return key ^ (order == PITH_KEYS_SIGNED ? PITH_SIGN : 0);
    const PITH_T magnitude = key & ~PITH_SIGN, negative = 0 - (PITH_T)(key >= PITH_SIGN);
    return (PITH_SIGN + ((magnitude ^ negative) - negative)) | (0 - (PITH_T)(magnitude > PITH_INFINITE));
}

PITH_FUNCTION int PITH_TYPED(pith_digit)(PITH_T key, pith_sort_pass pass)
{
    return (int)(PITH_TYPED(pith_ordinal)(key, pass.order) >> pass.shift & (PITH_DIGITS - 1));
}

#define PITH_DIGIT(key) PITH_TYPED(pith_digit)(key, pass)

PITH_REDUCE(PITH_TYPED(pith_sort_survey), i, (BIT_OR, uint64_t, varying), (VALUE, int, order),
            (IN, PITH_T, keys))
{
    *varying |= PITH_TYPED(pith_ordinal)(keys[i], order) ^ PITH_TYPED(pith_ordinal)(keys[0], order);
}

/* After the last pass, which `pass` follows. A team that has nothing to do costs less than a range would. */
PITH_TEAM(PITH_TYPED(pith_sort_return), team, (VALUE, pith_sort_pass, pass), (IN, uint64_t, varying),
          (VALUE, int, words), (OUT, PITH_T, keys), (IN, PITH_T, spare_keys), (OUT, uint32_t, values),
          (IN, uint32_t, spare_values))
{
    if (!pith_keys_are_away(*varying, pass.shift))
        return;
    const pith_index begin = pith_span_begin(team, pass), end = pith_span_end(team, pass);
    PITH_TEAM_FOR(team, i, begin, end)
        keys[i] = spare_keys[i];
    PITH_TEAM_FOR(team, i, words * begin, words * end)
        values[i] = spare_values[i];
}

/* ---- Without lanes: a team of one walks through its span ---- */

PITH_TEAM(PITH_TYPED(pith_sort_count_alone), team, (VALUE, pith_sort_pass, pass), (IN, uint64_t, varying),
          (OUT, int64_t, counts), (IN, PITH_T, keys), (IN, PITH_T, spare_keys))
{
    if (!pith_digit_varies(*varying, pass.shift))
        return;
    PITH_GLOBAL const PITH_T *from = pith_keys_are_away(*varying, pass.shift) ? spare_keys : keys;

    /* With one table, a run of equal digits would make each count wait for the last. */
    uint32_t tally[4][PITH_DIGITS] = {{0}};
    const pith_index end = pith_span_end(team, pass);
    pith_index i = pith_span_begin(team, pass);
    for (; i + 4 <= end; i += 4)
        for (int k = 0; k < 4; ++k)
            ++tally[k][PITH_DIGIT(from[i + k])];
    for (; i < end; ++i)
        ++tally[0][PITH_DIGIT(from[i])];
    for (int digit = 0; digit < PITH_DIGITS; ++digit)
        counts[pith_count_slot(team, digit)] =
            tally[0][digit] + tally[1][digit] + tally[2][digit] + tally[3][digit];
}

PITH_TEAM(PITH_TYPED(pith_sort_move_alone), team, (VALUE, pith_sort_pass, pass), (IN, uint64_t, varying),
          (IN, int64_t, places), (VALUE, int, words), (INOUT, PITH_T, keys), (INOUT, PITH_T, spare_keys),
          (INOUT, uint32_t, values), (INOUT, uint32_t, spare_values))
{
    if (!pith_digit_varies(*varying, pass.shift))
        return;
    const bool away = pith_keys_are_away(*varying, pass.shift);
    PITH_GLOBAL PITH_T *from = away ? spare_keys : keys, *to = away ? keys : spare_keys;
    PITH_GLOBAL uint32_t *values_from = away ? spare_values : values,
                         *values_to = away ? values : spare_values;

    pith_index cursors[PITH_DIGITS];
    for (int digit = 0; digit < PITH_DIGITS; ++digit)
        cursors[digit] = places[pith_count_slot(team, digit)];
    const pith_index end = pith_span_end(team, pass);
    for (pith_index i = pith_span_begin(team, pass); i < end; ++i) {
        const PITH_T key = from[i];
        const pith_index place = cursors[PITH_DIGIT(key)]++;
        to[place] = key;
        pith_move_value(words, values_to, place, values_from, i);
    }
}

/* ---- With lanes: a team sorts a tile at a time in scratch, so that neighbouring lanes write neighbours ----
 */

PITH_TEAM(PITH_TYPED(pith_sort_count_tiles), team, (VALUE, pith_sort_pass, pass), (IN, uint64_t, varying),
          (OUT, int64_t, counts), (IN, PITH_T, keys), (IN, PITH_T, spare_keys), (SCRATCH, uint32_t, tallies))
{
    if (!pith_digit_varies(*varying, pass.shift))
        return;
    PITH_GLOBAL const PITH_T *from = pith_keys_are_away(*varying, pass.shift) ? spare_keys : keys;
    const int member = pith_team_rank(team), members = pith_team_size(team), row = member * PITH_DIGITS;
    const int threads = members * pith_vector_length(team),
              thread = member * pith_vector_length(team) + pith_vector_rank(team);
    PITH_VECTOR_FOR(team, digit, PITH_DIGITS)
        tallies[row + digit] = 0;
    pith_vector_barrier(team);

    const pith_index end = pith_span_end(team, pass), step = threads;
    pith_index i = pith_span_begin(team, pass) + thread;
    for (; i + 7 * step < end; i += 8 * step) {
        PITH_T key[8];
        PITH_UNROLL
        for (int k = 0; k < 8; ++k)
            key[k] = from[i + k * step];
        PITH_UNROLL
        for (int k = 0; k < 8; ++k)
            pith_atomic_add(&tallies[row + PITH_DIGIT(key[k])], 1U);
    }
    for (; i < end; i += step)
        pith_atomic_add(&tallies[row + PITH_DIGIT(from[i])], 1U);
    pith_team_barrier(team);

    for (int digit = thread; digit < PITH_DIGITS; digit += threads) {
        uint32_t count = 0;
        for (int m = 0; m < members; ++m)
            count += tallies[m * PITH_DIGITS + digit];
        counts[pith_count_slot(team, digit)] = count;
    }
}

/* A tile is `held` keys per lane. A member takes a run of it, so its members' tallies in turn give a stable
 * order. */
PITH_TEAM(PITH_TYPED(pith_sort_move_tiles), team, (VALUE, pith_sort_pass, pass), (IN, uint64_t, varying),
          (IN, int64_t, places), (FIXED, int, words), (INOUT, PITH_T, keys), (INOUT, PITH_T, spare_keys),
          (INOUT, uint32_t, values), (INOUT, uint32_t, spare_values), (FIXED, int, held),
          (SCRATCH, int64_t, cursors), (SCRATCH, int64_t, shifts), (SCRATCH, PITH_T, tile_keys),
          (SCRATCH, uint32_t, tile_values), (SCRATCH, uint32_t, peers), (SCRATCH, uint32_t, subtotals),
          (SCRATCH, uint16_t, tallies))
{
    if (!pith_digit_varies(*varying, pass.shift))
        return;
    const bool away = pith_keys_are_away(*varying, pass.shift);
    PITH_GLOBAL PITH_T *from = away ? spare_keys : keys, *to = away ? keys : spare_keys;
    PITH_GLOBAL uint32_t *values_from = away ? spare_values : values,
                         *values_to = away ? values : spare_values;
    const int lanes = pith_vector_length(team), member = pith_team_rank(team), row = member * PITH_DIGITS;
    const int threads = pith_team_size(team) * lanes, thread = member * lanes + pith_vector_rank(team);
    const int first = member * lanes * held + pith_vector_rank(team), tile_length = threads * held;

    for (int digit = thread; digit < PITH_DIGITS; digit += threads)
        cursors[digit] = places[pith_count_slot(team, digit)];
    PITH_VECTOR_FOR(team, digit, PITH_DIGITS)
        peers[row + digit] = 0;

    const pith_index end = pith_span_end(team, pass);
    for (pith_index tile = pith_span_begin(team, pass); tile < end; tile += tile_length) {
        const int length = (int)pith_min(end - tile, tile_length);
        PITH_T key[PITH_LANE_KEYS];
        int place[PITH_LANE_KEYS];
        PITH_UNROLL
        for (int k = 0; k < PITH_LANE_KEYS; ++k)
            key[k] = k < held && first + k * lanes < length ? from[tile + first + (pith_index)k * lanes] : 0;
        PITH_VECTOR_FOR(team, digit, PITH_DIGITS)
            tallies[row + digit] = 0;
        pith_vector_barrier(team);

        /* Lanes past the end take the highest digit, which puts them after every key. */
        PITH_UNROLL
        for (int k = 0; k < PITH_LANE_KEYS; ++k) {
            const int slot = row + (first + k * lanes < length ? PITH_DIGIT(key[k]) : PITH_DIGITS - 1);
            place[k] = k < held ? pith_rank_digit(team, &peers[slot], &tallies[slot]) : 0;
        }
        pith_place_digits(team, tallies, subtotals, cursors, shifts);

        PITH_UNROLL
        for (int k = 0; k < PITH_LANE_KEYS; ++k) {
            const int own = first + k * lanes;
            if (k >= held || own >= length)
                continue;
            const int at = place[k] + tallies[row + PITH_DIGIT(key[k])];
            tile_keys[at] = key[k];
            for (int w = 0; w < words; ++w)
                tile_values[at * words + w] = values_from[(tile + own) * words + w];
        }
        pith_team_barrier(team);

        PITH_UNROLL
        for (int k = 0; k < PITH_LANE_KEYS; ++k) {
            const int at = thread + k * threads;
            if (k >= held || at >= length)
                continue;
            const pith_index target = shifts[PITH_DIGIT(tile_keys[at])] + at;
            to[target] = tile_keys[at];
            for (int w = 0; w < words; ++w)
                values_to[target * words + w] = tile_values[at * words + w];
        }
    }
}

#undef PITH_SIGN
#undef PITH_INFINITE
#undef PITH_DIGIT
