/* Adds factor times row k of B to the entries [begin, end). Returns whether they have a place for all. */
static inline bool PITH_TYPED(pith_add_row)(PITH_T factor, pith_index k, const int64_t *b_offsets,
                                            const int32_t *b_columns, const PITH_T *b_values,
                                            pith_index begin, pith_index end, const int32_t *columns,
                                            PITH_T *values)
{
    bool fits = true;
    for (pith_index f = b_offsets[k], last = b_offsets[k + 1]; f < last; ++f) {
        const pith_index place = pith_find_entry(columns, begin, end, b_columns[f]);
        fits &= place >= 0;
        if (place >= 0)
            values[place] = pith_add(values[place], pith_mul(factor, b_values[f]));
    }
    return fits;
}

/* `lacking` is the first row whose pattern lacks an entry. */
PITH_REDUCE(PITH_TYPED(pith_product_values), i, (MIN, pith_index, lacking), (IN, int64_t, a_offsets),
            (IN, int32_t, a_columns), (IN, PITH_T, a_values), (IN, int64_t, b_offsets),
            (IN, int32_t, b_columns), (IN, PITH_T, b_values), (IN, int64_t, offsets), (IN, int32_t, columns),
            (INOUT, PITH_T, values))
{
    const pith_index begin = offsets[i], end = offsets[i + 1];
    bool fits = true;
    for (pith_index e = begin; e < end; ++e)
        values[e] = PITH_FROM_REAL(0);
    for (pith_index e = a_offsets[i]; e < a_offsets[i + 1]; ++e)
        fits &= PITH_TYPED(pith_add_row)(a_values[e], a_columns[e], b_offsets, b_columns, b_values, begin,
                                         end, columns, values);
    *lacking = pith_min(*lacking, fits ? PITH_INDEX_MAX : i);
}

/* Adds factor B to the values, or to zeros if it `begins`. */
PITH_REDUCE(PITH_TYPED(pith_add_values), i, (MIN, pith_index, lacking), (VALUE, bool, begins),
            (VALUE, pith_cf64, factor), (IN, int64_t, b_offsets), (IN, int32_t, b_columns),
            (IN, PITH_T, b_values), (IN, int64_t, offsets), (IN, int32_t, columns), (INOUT, PITH_T, values))
{
    for (pith_index e = offsets[i]; begins && e < offsets[i + 1]; ++e)
        values[e] = PITH_FROM_REAL(0);
    const bool fits = PITH_TYPED(pith_add_row)(PITH_NARROWED(factor), i, b_offsets, b_columns, b_values,
                                               offsets[i], offsets[i + 1], columns, values);
    *lacking = pith_min(*lacking, fits ? PITH_INDEX_MAX : i);
}

PITH_FOR(PITH_TYPED(pith_sum_triplets), e, (IN, int64_t, starts), (IN, int32_t, triplets),
         (IN, PITH_T, given), (OUT, PITH_T, values))
{
    PITH_T sum = starts[e] < starts[e + 1] ? given[triplets[starts[e]]] : PITH_FROM_REAL(0);
    for (pith_index k = starts[e] + 1; k < starts[e + 1]; ++k)
        sum = pith_add(sum, given[triplets[k]]);
    values[e] = sum;
}

PITH_FOR_2D(PITH_TYPED(pith_multiply_columns), i, k, (VALUE, pith_cf64, alpha), (VALUE, pith_cf64, beta),
            (IN, int64_t, offsets), (IN, int32_t, columns), (IN, PITH_T, values), (IN, PITH_T, x, RANK(2)),
            (INOUT, PITH_T, y, RANK(2)))
{
    PITH_T sum = PITH_FROM_REAL(0);
    for (pith_index e = offsets[i]; e < offsets[i + 1]; ++e)
        sum = pith_add(sum, pith_mul(values[e], PITH_AT(x, columns[e], k)));
    sum = pith_mul(PITH_NARROWED(alpha), sum);
    if (beta.re != 0 || beta.im != 0)
        sum = pith_add(sum, pith_mul(PITH_NARROWED(beta), PITH_AT(y, i, k)));
    PITH_AT(y, i, k) = sum;
}
