PITH_FOR(PITH_TYPED(pith_sum_diagonal), row, (IN, int64_t, offsets), (IN, int32_t, columns),
         (IN, PITH_T, values), (OUT, PITH_T, diagonal))
{
    PITH_T sum = {0};
    for (pith_index k = offsets[row]; k < offsets[row + 1]; ++k)
        if (columns[k] == row)
            sum = pith_add(sum, values[k]);
    diagonal[row] = sum;
}

PITH_REDUCE(PITH_TYPED(pith_compare_values), k, (BIT_OR, uint32_t, differences), (IN, PITH_T, a),
            (IN, PITH_T, b))
{
    const bool same_re = pith_real(a[k]) == pith_real(b[k]), negated_re = pith_real(a[k]) == -pith_real(b[k]);
    const bool same_im = pith_imag(a[k]) == pith_imag(b[k]), negated_im = pith_imag(a[k]) == -pith_imag(b[k]);
    *differences |= (same_re && same_im ? 0 : PITH_NOT_EQUAL) |
                    (negated_re && negated_im ? 0 : PITH_NOT_NEGATED) |
                    (same_re && negated_im ? 0 : PITH_NOT_CONJUGATE);
}
