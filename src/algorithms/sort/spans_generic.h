/* A pass of spans_kernels.h over keys of one width, as unsigned words. Each team has one member. */

/* Keys and their values. */
typedef struct {
    PITH_T *keys;
    uint32_t *values;
} PITH_TYPED(pith_pairs);

#define PITH_PAIRS PITH_TYPED(pith_pairs)

PITH_REDUCE(PITH_TYPED(pith_sort_varying_bits), i, (BIT_OR, uint64_t, varying), (VALUE, int, order),
            (IN, PITH_T, keys))
{
    *varying |= PITH_TYPED(pith_ordinal)(keys[i], order) ^ PITH_TYPED(pith_ordinal)(keys[0], order);
}

/* The digits of the batch that begins at keys[i]. Returns how many there are. */
static inline int PITH_TYPED(pith_find_digits)(uint32_t *digits, int order, int shift, const PITH_T *keys,
                                               pith_index i, pith_index end)
{
    const int count = (int)pith_min(end - i, PITH_BATCH_KEYS);
    pith_prefetch(keys + i + (pith_index)4 * PITH_BATCH_KEYS, count);
    for (int k = 0; k < count; ++k)
        digits[k] = PITH_TYPED(pith_digit)(keys[i + k], order, shift);
    return count;
}

static inline void PITH_TYPED(pith_count_run)(pith_index *counts, int order, int shift, const PITH_T *keys,
                                              pith_index begin, pith_index end)
{
    /* With one table, a run of equal digits would make each count wait for the last. */
    uint32_t tally[4][PITH_DIGITS] = {{0}}, digits[PITH_BATCH_KEYS];
    for (pith_index i = begin; i < end; i += PITH_BATCH_KEYS) {
        const int count = PITH_TYPED(pith_find_digits)(digits, order, shift, keys, i, end);
        int k = 0;
        for (; k + 4 <= count; k += 4)
            for (int table = 0; table < 4; ++table)
                ++tally[table][digits[k + table]];
        for (; k < count; ++k)
            ++tally[0][digits[k]];
    }
    for (int digit = 0; digit < PITH_DIGITS; ++digit)
        counts[digit] = tally[0][digit] + tally[1][digit] + tally[2][digit] + tally[3][digit];
}

/* `far` says that the places are not in the cache. No processor foresees so many streams of writes. */
static inline void PITH_TYPED(pith_move_batch)(pith_index *cursors, const uint32_t *digits, int count,
                                               bool far, int words, PITH_PAIRS to, PITH_PAIRS from,
                                               pith_index i)
{
    const pith_index line = 64 / sizeof(PITH_T);
    for (int k = 0; k < count; ++k) {
        const pith_index place = cursors[digits[k]]++;
        to.keys[place] = from.keys[i + k];
        pith_move_value(words, to.values, place, from.values, i + k);
        if (far)
            pith_prefetch(to.keys + place + line, 1);
        if (far && words > 0)
            pith_prefetch(to.values + place * words + 16, 1);
    }
}

static inline void PITH_TYPED(pith_move_run)(pith_index *cursors, int order, int shift, bool far, int words,
                                             PITH_PAIRS to, PITH_PAIRS from, pith_index begin, pith_index end)
{
    uint32_t digits[PITH_BATCH_KEYS];
    for (pith_index i = begin; i < end; i += PITH_BATCH_KEYS) {
        const int count = PITH_TYPED(pith_find_digits)(digits, order, shift, from.keys, i, end);
        if (words == 0)
            PITH_TYPED(pith_move_batch)(cursors, digits, count, far, 0, to, from, i);
        else if (words == 1)
            PITH_TYPED(pith_move_batch)(cursors, digits, count, far, 1, to, from, i);
        else
            PITH_TYPED(pith_move_batch)(cursors, digits, count, far, 2, to, from, i);
    }
}

PITH_TEAM(PITH_TYPED(pith_sort_count), team, (VALUE, pith_sort_pass, pass), (IN, uint64_t, varying),
          (OUT, int64_t, counts), (IN, PITH_T, keys), (IN, PITH_T, spare_keys))
{
    if (!pith_digit_varies(*varying, pass.shift))
        return;
    pith_index own[PITH_DIGITS];
    PITH_TYPED(pith_count_run)(own, pass.order, pass.shift,
                               pith_keys_are_away(*varying, pass.shift) ? spare_keys : keys,
                               pith_span_begin(team, pass), pith_span_end(team, pass));
    for (int digit = 0; digit < PITH_DIGITS; ++digit)
        counts[pith_count_slot(team, digit)] = own[digit];
}

PITH_TEAM(PITH_TYPED(pith_sort_move), team, (VALUE, pith_sort_pass, pass), (IN, uint64_t, varying),
          (IN, int64_t, places), (VALUE, int, words), (INOUT, PITH_T, keys), (INOUT, PITH_T, spare_keys),
          (INOUT, uint32_t, values), (INOUT, uint32_t, spare_values))
{
    if (!pith_digit_varies(*varying, pass.shift))
        return;
    const PITH_PAIRS sides[2] = {{keys, values}, {spare_keys, spare_values}};
    const bool away = pith_keys_are_away(*varying, pass.shift);
    pith_index cursors[PITH_DIGITS];
    for (int digit = 0; digit < PITH_DIGITS; ++digit)
        cursors[digit] = places[pith_count_slot(team, digit)];
    PITH_TYPED(pith_move_run)(cursors, pass.order, pass.shift, true, words, sides[!away], sides[away],
                              pith_span_begin(team, pass), pith_span_end(team, pass));
}

#undef PITH_PAIRS
