/* Elements of any type, as runs of `words` words. */

static inline void PITH_TYPED(pith_move_element)(int32_t words, const PITH_T *from, pith_index source,
                                                 PITH_T *to, pith_index target)
{
    if (words == 1)
        to[target] = from[source];
    else
        for (pith_index w = 0; w < words; ++w)
            to[target * words + w] = from[source * words + w];
}

/* The first `split` picks go to `head`, and the others to `tail`. */
PITH_FOR(PITH_TYPED(pith_pick_elements), k, (VALUE, int32_t, words), (VALUE, pith_index, split),
         (IN, int32_t, picks), (IN, PITH_T, from), (OUT, PITH_T, head), (OUT, PITH_T, tail))
{
    if (k < split)
        PITH_TYPED(pith_move_element)(words, from, picks[k], head, k);
    else
        PITH_TYPED(pith_move_element)(words, from, picks[k], tail, k - split);
}

PITH_FOR(PITH_TYPED(pith_place_elements), k, (VALUE, int32_t, words), (IN, int32_t, places),
         (IN, PITH_T, from), (INOUT, PITH_T, to))
{
    PITH_TYPED(pith_move_element)(words, from, k, to, places[k]);
}
