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

PITH_FUNCTION void PITH_TYPED(pith_bring_back)(pith_team team, PITH_GLOBAL PITH_T *keys,
                                               PITH_GLOBAL const PITH_T *spare_keys, int words,
                                               PITH_GLOBAL uint32_t *values,
                                               PITH_GLOBAL const uint32_t *spare_values, pith_index begin,
                                               pith_index end)
{
    PITH_TEAM_FOR(team, i, begin, end)
        keys[i] = spare_keys[i];
    PITH_TEAM_FOR(team, i, words * begin, words * end)
        values[i] = spare_values[i];
}

/* After the last pass, which `pass` follows. A team that has nothing to do costs less than a range would. */
PITH_TEAM(PITH_TYPED(pith_sort_return), team, (VALUE, pith_sort_pass, pass), (IN, uint64_t, varying),
          (VALUE, int, words), (OUT, PITH_T, keys), (IN, PITH_T, spare_keys), (OUT, uint32_t, values),
          (IN, uint32_t, spare_values))
{
    if (pith_keys_are_away(*varying, pass.shift))
        PITH_TYPED(pith_bring_back)(team, keys, spare_keys, words, values, spare_values,
                                    pith_span_begin(team, pass), pith_span_end(team, pass));
}

/* ---- Without lanes: a team of one walks through its span ---- */

PITH_FUNCTION void PITH_TYPED(pith_count_run)(pith_sort_pass pass, pith_index *counts,
                                              PITH_GLOBAL const PITH_T *from, pith_index begin,
                                              pith_index end)
{
    /* With one table, a run of equal digits would make each count wait for the last. */
    uint32_t tally[4][PITH_DIGITS] = {{0}};
    pith_index i = begin;
    for (; i + 4 <= end; i += 4)
        for (int k = 0; k < 4; ++k)
            ++tally[k][PITH_DIGIT(from[i + k])];
    for (; i < end; ++i)
        ++tally[0][PITH_DIGIT(from[i])];
    for (int digit = 0; digit < PITH_DIGITS; ++digit)
        counts[digit] = tally[0][digit] + tally[1][digit] + tally[2][digit] + tally[3][digit];
}

PITH_FUNCTION void PITH_TYPED(pith_move_run)(pith_sort_pass pass, pith_index *cursors, PITH_GLOBAL PITH_T *to,
                                             PITH_GLOBAL const PITH_T *from, int words,
                                             PITH_GLOBAL uint32_t *values_to,
                                             PITH_GLOBAL const uint32_t *values_from, pith_index begin,
                                             pith_index end)
{
    for (pith_index i = begin; i < end; ++i) {
        const PITH_T key = from[i];
        const pith_index place = cursors[PITH_DIGIT(key)]++;
        to[place] = key;
        pith_move_value(words, values_to, place, values_from, i);
    }
}

PITH_TEAM(PITH_TYPED(pith_sort_count_alone), team, (VALUE, pith_sort_pass, pass), (IN, uint64_t, varying),
          (OUT, int64_t, counts), (IN, PITH_T, keys), (IN, PITH_T, spare_keys))
{
    if (!pith_digit_varies(*varying, pass.shift))
        return;
    pith_index own[PITH_DIGITS];
    PITH_TYPED(pith_count_run)(pass, own, pith_keys_are_away(*varying, pass.shift) ? spare_keys : keys,
                               pith_span_begin(team, pass), pith_span_end(team, pass));
    for (int digit = 0; digit < PITH_DIGITS; ++digit)
        counts[pith_count_slot(team, digit)] = own[digit];
}

PITH_TEAM(PITH_TYPED(pith_sort_move_alone), team, (VALUE, pith_sort_pass, pass), (IN, uint64_t, varying),
          (IN, int64_t, places), (VALUE, int, words), (INOUT, PITH_T, keys), (INOUT, PITH_T, spare_keys),
          (INOUT, uint32_t, values), (INOUT, uint32_t, spare_values))
{
    if (!pith_digit_varies(*varying, pass.shift))
        return;
    const bool away = pith_keys_are_away(*varying, pass.shift);
    pith_index cursors[PITH_DIGITS];
    for (int digit = 0; digit < PITH_DIGITS; ++digit)
        cursors[digit] = places[pith_count_slot(team, digit)];
    PITH_TYPED(pith_move_run)(pass, cursors, away ? keys : spare_keys, away ? spare_keys : keys, words,
                              away ? values : spare_values, away ? spare_values : values,
                              pith_span_begin(team, pass), pith_span_end(team, pass));
}

/* Each team sorts a bucket completely, unless it is longer than the span, and leaves it in the caller's
 * arrays. The buckets begin in the spare arrays if `begins_away`. */
PITH_TEAM(PITH_TYPED(pith_sort_buckets), team, (VALUE, pith_sort_pass, limits),
          (VALUE, pith_buckets, buckets), (VALUE, bool, begins_away), (VALUE, int, words),
          (INOUT, PITH_T, keys), (INOUT, PITH_T, spare_keys), (INOUT, uint32_t, values),
          (INOUT, uint32_t, spare_values))
{
    const pith_index begin = buckets.begin[pith_league_rank(team)],
                     end = buckets.begin[pith_league_rank(team) + 1];
    if (end - begin > limits.span)
        return;
    bool away = begins_away;
    pith_sort_pass pass = limits;
    PITH_GLOBAL const PITH_T *start = away ? spare_keys : keys;
    PITH_T varying = 0;
    for (pith_index i = begin; i < end; ++i)
        varying |= PITH_TYPED(pith_ordinal)(start[i], pass.order) ^
                   PITH_TYPED(pith_ordinal)(start[begin], pass.order);

    for (; varying != 0; varying &= ~((PITH_T)(PITH_DIGITS - 1) << pass.shift), away = !away) {
        pass.shift = 63 - pith_clz64(varying & (0 - varying));
        pith_index cursors[PITH_DIGITS];
        PITH_TYPED(pith_count_run)(pass, cursors, away ? spare_keys : keys, begin, end);
        for (pith_index digit = 0, place = begin; digit < PITH_DIGITS; ++digit) {
            const pith_index count = cursors[digit];
            cursors[digit] = place;
            place += count;
        }
        PITH_TYPED(pith_move_run)(pass, cursors, away ? keys : spare_keys, away ? spare_keys : keys, words,
                                  away ? values : spare_values, away ? spare_values : values, begin, end);
    }
    if (away)
        PITH_TYPED(pith_bring_back)(team, keys, spare_keys, words, values, spare_values, begin, end);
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

        /* Lanes past the end repeat the last key, because a test around each load would make it wait for the
         * one before. They take the highest digit, which puts them after every key. */
        PITH_T key[PITH_LANE_KEYS];
        PITH_UNROLL
        for (int k = 0; k < held; ++k)
            key[k] = from[tile + pith_min(first + k * lanes, length - 1)];
        PITH_VECTOR_FOR(team, digit, PITH_DIGITS)
            tallies[row + digit] = 0;
        pith_vector_barrier(team);

        uint32_t rank_and_digit[PITH_LANE_KEYS], value[PITH_LANE_KEYS][2];
        PITH_UNROLL
        for (int k = 0; k < held; ++k) {
            const int digit = PITH_DIGIT(key[k]) | (first + k * lanes < length ? 0 : PITH_DIGITS - 1);
            rank_and_digit[k] =
                (uint32_t)(pith_rank_digit(team, &peers[row + digit], &tallies[row + digit]) * PITH_DIGITS +
                           digit);
        }
        PITH_UNROLL
        for (int k = 0; k < held; ++k)
            for (int w = 0; w < words; ++w)
                value[k][w] = values_from[(tile + pith_min(first + k * lanes, length - 1)) * words + w];
        pith_place_digits(team, tallies, subtotals, cursors, shifts);

        PITH_UNROLL
        for (int k = 0; k < held; ++k) {
            const int at = (int)(rank_and_digit[k] / PITH_DIGITS) +
                           tallies[row + (int)(rank_and_digit[k] % PITH_DIGITS)];
            tile_keys[at] = key[k];
            for (int w = 0; w < words; ++w)
                tile_values[w * tile_length + at] = value[k][w];
        }
        pith_team_barrier(team);

        PITH_UNROLL
        for (int k = 0; k < held; ++k) {
            const int at = thread + k * threads;
            const PITH_T sorted = tile_keys[at];
            const pith_index target = shifts[PITH_DIGIT(sorted)] + at;
            if (at < length)
                to[target] = sorted;
            for (int w = 0; w < words && at < length; ++w)
                values_to[target * words + w] = tile_values[w * tile_length + at];
        }
    }
}

#undef PITH_SIGN
#undef PITH_INFINITE
#undef PITH_DIGIT
