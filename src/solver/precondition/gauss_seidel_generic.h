/* The sweeps run over the rows of one colour, which share no entry, of a matrix ordered by colour. Its row i
 * is row order[i] of the original. Rows are sorted and hold their diagonal, which ends each loop. */

/* (D + L) y = r */
PITH_FOR(PITH_TYPED(pith_sweep_forward), i, (IN, int64_t, offsets), (IN, int32_t, columns),
         (IN, PITH_T, values), (IN, PITH_T, diagonal), (IN, int32_t, order), (IN, PITH_T, r),
         (INOUT, PITH_T, y))
{
    PITH_T rest = r[order[i]];
    for (pith_index k = offsets[i]; columns[k] < i; ++k)
        rest = pith_sub(rest, pith_mul(values[k], y[columns[k]]));
    y[i] = pith_div(rest, diagonal[order[i]]);
}

/* (D + U) z = D y */
PITH_FOR(PITH_TYPED(pith_sweep_backward), i, (IN, int64_t, offsets), (IN, int32_t, columns),
         (IN, PITH_T, values), (IN, PITH_T, diagonal), (IN, int32_t, order), (INOUT, PITH_T, y),
         (OUT, PITH_T, z))
{
    PITH_T later = {0};
    for (pith_index k = offsets[i + 1] - 1; columns[k] > i; --k)
        later = pith_add(later, pith_mul(values[k], y[columns[k]]));
    const PITH_T solved = pith_sub(y[i], pith_div(later, diagonal[order[i]]));
    y[i] = solved;
    z[order[i]] = solved;
}
