#if PITH_T_IS(PITH_WITH_COMPLEX)
PITH_FOR(PITH_TYPED(pith_conjugate), k, (INOUT, PITH_T, values))
{
    values[k] = pith_conj(values[k]);
}
#endif

/* `first` is the number of this process's first row. */
PITH_FOR(PITH_TYPED(pith_take_diagonal), i, (VALUE, pith_index, first), (IN, int64_t, offsets),
         (IN, int32_t, columns), (IN, PITH_T, values), (OUT, PITH_T, diagonal))
{
    PITH_T sum = PITH_FROM_REAL(0);
    for (pith_index e = offsets[i]; e < offsets[i + 1]; ++e)
        if (columns[e] == first + i)
            sum = pith_add(sum, values[e]);
    diagonal[i] = sum;
}

/* One team inverts a matrix of order n, by Gauss and Jordan's method. An unknown whose pivot is `lost` beside
 * its diagonal entry is held at zero, so a singular matrix gets a generalised inverse. `sizes` and `column`
 * have n. */
PITH_TEAM(PITH_TYPED(pith_invert), team, (VALUE, pith_index, n), (VALUE, double, lost),
          (IN, int64_t, offsets), (IN, int32_t, columns), (IN, PITH_T, values), (INOUT, PITH_T, inverse),
          (SCRATCH, double, sizes), (SCRATCH, PITH_T, row), (SCRATCH, PITH_T, column))
{
    PITH_TEAM_FOR(team, i, n) {
        for (pith_index j = 0; j < n; ++j)
            inverse[j * n + i] = PITH_FROM_REAL(0);
        for (pith_index e = offsets[i]; e < offsets[i + 1]; ++e)
            inverse[columns[e] * n + i] = pith_add(inverse[columns[e] * n + i], values[e]);
        sizes[i] = PITH_MAGNITUDE(inverse[i * n + i]);
    }
    pith_team_barrier(team);
    for (pith_index k = 0; k < n; ++k) {
        const PITH_T pivot = inverse[k * n + k];
        const PITH_T factor =
            PITH_MAGNITUDE(pivot) > lost * sizes[k] ? pith_div(PITH_FROM_REAL(1), pivot) : PITH_FROM_REAL(0);
        PITH_TEAM_FOR(team, j, n) {
            row[j] = j == k ? factor : pith_mul(factor, inverse[j * n + k]);
            column[j] = inverse[k * n + j];
        }
        pith_team_barrier(team);
        for (pith_index j = 0; j < n; ++j)
            PITH_TEAM_FOR(team, i, n) {
                const PITH_T kept = j == k ? PITH_FROM_REAL(0) : inverse[j * n + i];
                inverse[j * n + i] = i == k ? row[j] : pith_sub(kept, pith_mul(column[i], row[j]));
            }
        pith_team_barrier(team);
    }
}

/* The inverse is stored by columns. */
PITH_FOR(PITH_TYPED(pith_apply_inverse), i, (VALUE, pith_index, n), (IN, PITH_T, inverse), (IN, PITH_T, b),
         (OUT, PITH_T, x))
{
    PITH_T sum = PITH_FROM_REAL(0);
    for (pith_index j = 0; j < n; ++j)
        sum = pith_add(sum, pith_mul(inverse[j * n + i], b[j]));
    x[i] = sum;
}
