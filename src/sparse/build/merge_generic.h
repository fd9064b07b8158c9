PITH_FOR(PITH_TYPED(pith_merge_values), k, (IN, uint32_t, heads), (IN, int64_t, before), (IN, PITH_T, values),
         (OUT, PITH_T, merged))
{
    if (!pith_is_head(heads, k))
        return;
    PITH_T sum = values[k];
    for (pith_index repeat = k + 1; !pith_is_head(heads, repeat); ++repeat)
        sum = pith_add(sum, values[repeat]);
    merged[pith_heads_before(heads, before, k)] = sum;
}
