PITH_FOR_2D(PITH_TYPED(pith_fill_translations), i, k, (VALUE, pith_index, first), (VALUE, int, block),
            (OUT, PITH_T, near_null))
{
    near_null[i * block + k] = PITH_FROM_REAL((first + i) % block == k);
}

/* A row of the tentative prolongator is that of the near-null vectors, if any are `given`, or else 1. */
PITH_FOR(PITH_TYPED(pith_fill_tentative), i, (VALUE, int, vectors), (VALUE, bool, given),
         (IN, uint32_t, aggregates), (IN, PITH_T, near_null), (IN, int64_t, offsets), (OUT, int32_t, columns),
         (OUT, PITH_T, values))
{
    for (pith_index e = offsets[i], k = 0; e < offsets[i + 1]; ++e, ++k) {
        columns[e] = (int32_t)(aggregates[i] - 1) * vectors + (int32_t)k;
        values[e] = given ? near_null[i * vectors + k] : PITH_FROM_REAL(1);
    }
}

static inline PITH_T PITH_TYPED(pith_overlap)(const PITH_T *left, const PITH_T *right, pith_index length)
{
    PITH_T sum = PITH_FROM_REAL(0);
    for (pith_index n = 0; n < length; ++n)
        sum = pith_add(sum, pith_mul(pith_conj(left[n]), right[n]));
    return sum;
}

/* Gram and Schmidt's method on each aggregate's vectors, whose coefficients are the next level's near-null
 * vectors. One that depends on the earlier ones becomes zero. */
PITH_FOR(PITH_TYPED(pith_orthonormalise), aggregate, (VALUE, int, vectors), (VALUE, double, lost),
         (IN, int64_t, offsets), (INOUT, PITH_T, values), (OUT, PITH_T, coarse))
{
    const pith_index first = offsets[aggregate * vectors], length = offsets[aggregate * vectors + 1] - first;
    PITH_T *triangle = coarse + aggregate * vectors * vectors;
    for (int k = 0; k < vectors; ++k) {
        PITH_T *own = values + first + k * length;
        const double before = pith_real(PITH_TYPED(pith_overlap)(own, own, length));
        for (int j = 0; j <= k; ++j) {
            const PITH_T *other = values + first + j * length,
                         part = PITH_TYPED(pith_overlap)(other, own, length);
            const double norm = j == k && pith_real(part) > lost * before ? sqrt((double)pith_real(part)) : 0;
            triangle[k * vectors + j] = PITH_FROM_REAL(0);
            triangle[j * vectors + k] = j < k ? part : PITH_FROM_REAL(norm);
            for (pith_index n = 0; n < length; ++n)
                own[n] = j < k ? pith_sub(own[n], pith_mul(part, other[n]))
                               : pith_scale(own[n], norm > 0 ? 1 / norm : 0);
        }
    }
}

/* I - weight D^-1 A. If it `filters`, A's weak entries are first moved to its diagonal, which keeps the rows'
 * sums. */
PITH_FOR(PITH_TYPED(pith_fill_smoother), i, (VALUE, pith_index, first), (VALUE, bool, filters),
         (VALUE, double, weight), (IN, int64_t, a_offsets), (IN, int32_t, a_columns), (IN, PITH_T, a_values),
         (IN, float, weights), (IN, int64_t, offsets), (OUT, int32_t, columns), (OUT, PITH_T, values))
{
    PITH_T diagonal = PITH_FROM_REAL(0);
    double kept = 0;
    for (pith_index e = a_offsets[i]; e < a_offsets[i + 1]; ++e)
        if (filters ? weights[e] > 0 : a_columns[e] != first + i)
            kept += PITH_MAGNITUDE(a_values[e]);
        else
            diagonal = pith_add(diagonal, a_values[e]);
    const bool is_sound = PITH_MAGNITUDE(diagonal) > (filters ? kept / 2 : 0);
    const PITH_T factor = is_sound ? pith_div(PITH_FROM_REAL(-weight), diagonal) : PITH_FROM_REAL(0);
    pith_index to = offsets[i];
    columns[to] = (int32_t)(first + i);
    values[to++] = PITH_FROM_REAL(is_sound && kept > 0 ? 1 - weight : 1);
    for (pith_index e = a_offsets[i]; e < a_offsets[i + 1]; ++e)
        if (filters ? weights[e] > 0 : a_columns[e] != first + i) {
            columns[to] = a_columns[e];
            values[to++] = pith_mul(factor, a_values[e]);
        }
}
