PITH_FOR(PITH_TYPED(pith_grid_values), i, (VALUE, pith_grid, grid), (IN, int64_t, offsets),
         (IN, int32_t, columns), (OUT, PITH_T, values))
{
    for (pith_index k = offsets[i]; k < offsets[i + 1]; ++k) {
        const PITH_T_REAL weight = columns[k] == grid.first_row + i ? (PITH_T_REAL)(2 * grid.dimensions) : -1;
#if PITH_T_IS(PITH_WITH_COMPLEX)
        values[k] = PITH_TYPED(pith_make)(weight, 0);
#else
        values[k] = weight;
#endif
    }
}
