PITH_FOR(PITH_TYPED(pith_vector_move), i, (FIXED, int, scatters), (OUT, PITH_T, v), (IN, PITH_T, x),
         (VALUE, bool, is_wide), (IN, int32_t, narrow), (IN, int64_t, wide))
{
    const pith_index target = PITH_INDEX_AT(i);
    v[scatters ? target : i] = x[scatters ? i : target];
}
