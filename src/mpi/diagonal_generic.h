/* Repeats are summed in their order, as pith_matrix_diagonal sums them. */
PITH_FOR(PITH_TYPED(pith_interior_diagonal), r, (VALUE, pith_index, first), (IN, int64_t, offsets),
         (IN, int32_t, columns), (IN, PITH_T, values), (INOUT, PITH_T, diagonal))
{
    PITH_T sum = {0};
    for (pith_index k = offsets[r]; k < offsets[r + 1]; ++k)
        if (columns[k] == first + r)
            sum = pith_add(sum, values[k]);
    diagonal[first + r] = sum;
}

/* The boundary's column `foreign` + c is the rank's own column own[c]. */
PITH_FOR(PITH_TYPED(pith_boundary_diagonal), r, (VALUE, pith_index, foreign), (IN, int32_t, own),
         (IN, int32_t, rows), (IN, int64_t, offsets), (IN, int32_t, columns), (IN, PITH_T, values),
         (INOUT, PITH_T, diagonal))
{
    PITH_T sum = {0};
    for (pith_index k = offsets[r]; k < offsets[r + 1]; ++k)
        if (columns[k] >= foreign && own[columns[k] - foreign] == rows[r])
            sum = pith_add(sum, values[k]);
    diagonal[rows[r]] = sum;
}
