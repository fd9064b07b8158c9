PITH_FOR(PITH_TYPED(pith_gather_elements), k, (FIXED, int, words), (VALUE, pith_index, count),
         (IN, int32_t, order), (IN, PITH_T, from), (OUT, PITH_T, to))
{
    const pith_index index = order[k];
    if (PITH_ASSERT(index >= 0 && index < count))
        for (int word = 0; word < words; ++word)
            to[k * words + word] = from[index * words + word];
}
