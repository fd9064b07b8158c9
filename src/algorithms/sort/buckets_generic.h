/* How one thread sorts a bucket: by only as many of its highest digits as tell most keys apart, and then in
 * the same way within each run of keys that tie in those. So wide keys take no more passes than narrow ones.
 */

#define PITH_PAIRS PITH_TYPED(pith_pairs)
#define PITH_ORDINAL(key) PITH_TYPED(pith_ordinal)(key, order)

/* The values wait in the spare array, which these keys have left. */
static inline void PITH_TYPED(pith_insert_keys)(int order, int words, PITH_PAIRS home, PITH_PAIRS spare,
                                                pith_index begin, pith_index end)
{
    for (pith_index i = begin + 1; i < end; ++i) {
        const PITH_T key = home.keys[i];
        pith_move_value(words, spare.values, begin, home.values, i);
        pith_index place = i;
        for (; place > begin && PITH_ORDINAL(home.keys[place - 1]) > PITH_ORDINAL(key); --place) {
            home.keys[place] = home.keys[place - 1];
            pith_move_value(words, home.values, place, home.values, place - 1);
        }
        home.keys[place] = key;
        pith_move_value(words, home.values, place, spare.values, begin);
    }
}

/* The bits in which the keys differ. Meanwhile it fetches their places in `other`, if those are `cached`. */
static inline PITH_T PITH_TYPED(pith_survey_run)(int order, int words, bool cached, const PITH_T *keys,
                                                 PITH_PAIRS other, pith_index begin, pith_index end)
{
    PITH_T varying = 0;
    for (pith_index i = begin; i < end; i += PITH_BATCH_KEYS) {
        const int count = (int)pith_min(end - i, PITH_BATCH_KEYS);
        if (cached) {
            pith_prefetch(other.keys + i, count);
            pith_prefetch(other.values + i * words, (pith_index)count * words);
        }
        for (int k = 0; k < count; ++k)
            varying |= PITH_ORDINAL(keys[i + k]) ^ PITH_ORDINAL(keys[begin]);
    }
    return varying;
}

/* Puts the keys in the order of their highest digits, in sides[0]. Returns the lowest bit that this covers,
 * or 0 if no lower one varies. Keys that pass the cache get one digit, after which the runs may fit. */
static inline int PITH_TYPED(pith_sort_high_digits)(int order, int words, const PITH_PAIRS *sides, bool away,
                                                    pith_index begin, pith_index end)
{
    const bool cached = (end - begin) * ((int)sizeof(PITH_T) + 4 * words) <= PITH_CACHED_BYTES;
    const int wanted = end - begin <= PITH_FEW_KEYS ? 0 : end - begin <= PITH_SOME_KEYS ? 2 : cached ? 3 : 1;
    PITH_T varying =
        PITH_TYPED(pith_survey_run)(order, words, cached, sides[away].keys, sides[!away], begin, end);
    int shifts[3], passes = 0;
    for (; passes < wanted && varying != 0; ++passes) {
        shifts[passes] = pith_highest_digit(varying);
        varying &= ((PITH_T)1 << shifts[passes]) - 1;
    }
    for (int pass = passes - 1; pass >= 0; --pass, away = !away) {
        pith_index cursors[PITH_DIGITS];
        PITH_TYPED(pith_count_run)(cursors, order, shifts[pass], sides[away].keys, begin, end);
        for (pith_index digit = 0, place = begin; digit < PITH_DIGITS; ++digit) {
            const pith_index count = cursors[digit];
            cursors[digit] = place;
            place += count;
        }
        PITH_TYPED(pith_move_run)(cursors, order, shifts[pass], !cached, words, sides[!away], sides[away],
                                  begin, end);
    }
    if (away) {
        for (pith_index i = begin; i < end; ++i)
            sides[0].keys[i] = sides[1].keys[i];
        for (pith_index i = begin * words; i < end * words; ++i)
            sides[0].values[i] = sides[1].values[i];
    }
    return 64 - pith_clz64(varying);
}

/* The first key from `i` on whose tie with the one before it, in the bits from `shift` up, is as `tied` says.
 */
static inline pith_index PITH_TYPED(pith_find_tie)(int order, int shift, bool tied, const PITH_T *keys,
                                                   pith_index i, pith_index end)
{
    for (; i + 32 <= end; i += 32) {
        PITH_T ties = 0;
        for (pith_index k = 0; k < 32; ++k)
            ties |= (PITH_T)((PITH_ORDINAL(keys[i + k]) ^ PITH_ORDINAL(keys[i + k - 1])) >> shift == 0) << k;
        const uint32_t found = tied ? (uint32_t)ties : ~(uint32_t)ties;
        if (found != 0)
            return i + 31 - pith_clz32(found & (0 - found));
    }
    while (i < end && ((PITH_ORDINAL(keys[i]) ^ PITH_ORDINAL(keys[i - 1])) >> shift == 0) != tied)
        ++i;
    return i;
}

/* Each team sorts a bucket completely, unless it is longer than `longest`, and leaves it in the caller's
 * arrays. The buckets begin in the spare arrays if `begins_away`. */
PITH_TEAM(PITH_TYPED(pith_sort_buckets), team, (VALUE, pith_buckets, buckets), (VALUE, pith_index, longest),
          (VALUE, bool, begins_away), (VALUE, int, order), (VALUE, int, words), (INOUT, PITH_T, keys),
          (INOUT, PITH_T, spare_keys), (INOUT, uint32_t, values), (INOUT, uint32_t, spare_values))
{
    const PITH_PAIRS sides[2] = {{keys, values}, {spare_keys, spare_values}};
    pith_index begin = buckets.begin[pith_league_rank(team)], end = buckets.begin[pith_league_rank(team) + 1];
    pith_sort_level levels[sizeof(PITH_T)]; /* each takes at least a digit */
    int depth = 0;
    for (bool away = begins_away; begin < end && end - begin <= longest; away = false) {
        const bool few = end - begin <= PITH_FEW_KEYS;
        const int shift =
            few && !away ? 0 : PITH_TYPED(pith_sort_high_digits)(order, words, sides, away, begin, end);
        if (few) {
            PITH_TYPED(pith_insert_keys)(order, words, sides[0], sides[1], begin, end);
        } else if (shift > 0) {
            const pith_sort_level level = {begin, end, shift};
            levels[depth++] = level;
        }
        for (begin = end; depth > 0 && begin == end;) {
            pith_sort_level *level = &levels[depth - 1];
            const pith_index tie =
                PITH_TYPED(pith_find_tie)(order, level->shift, true, keys, level->next + 1, level->end);
            if (tie >= level->end) {
                --depth;
            } else {
                begin = tie - 1;
                end = level->next =
                    PITH_TYPED(pith_find_tie)(order, level->shift, false, keys, tie + 1, level->end);
            }
        }
    }
}

#undef PITH_PAIRS
#undef PITH_ORDINAL
