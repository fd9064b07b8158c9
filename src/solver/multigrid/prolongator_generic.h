PITH_FOR_2D(PITH_TYPED(pith_fill_translations), i, k, (VALUE, int, block), (OUT, PITH_T, near_null))
{
    near_null[i * block + k] = PITH_FROM_REAL(i % block == k);
}

/* A row of the tentative prolongator is that of the near-null vectors, if any are `given`, or else 1. */
PITH_FOR(PITH_TYPED(pith_fill_tentative), i, (VALUE, int, block), (VALUE, int, vectors), (VALUE, bool, given),
         (IN, int32_t, aggregates), (IN, PITH_T, near_null), (IN, int64_t, offsets), (OUT, int32_t, columns),
         (OUT, PITH_T, values))
{
    for (pith_index e = offsets[i], k = 0; e < offsets[i + 1]; ++e, ++k) {
        columns[e] = aggregates[i / block] * vectors + (int32_t)k;
        values[e] = given ? near_null[i * vectors + k] : PITH_FROM_REAL(1);
    }
}

/* The product of two columns of an aggregate. A node's rows follow each other, each with `vectors` entries.
 */
static inline PITH_T PITH_TYPED(pith_overlap)(int left, int right, int block, int vectors,
                                              const int32_t *nodes, pith_index count, const int64_t *offsets,
                                              const PITH_T *values)
{
    PITH_T sum = PITH_FROM_REAL(0);
    for (pith_index n = 0; n < count; ++n)
        for (pith_index row = 0, e = offsets[(pith_index)nodes[n] * block]; row < block; ++row, e += vectors)
            sum = pith_add(sum, pith_mul(pith_conj(values[e + left]), values[e + right]));
    return sum;
}

/* Gram and Schmidt's method on each aggregate's columns, whose coefficients are the next level's near-null
 * vectors. A column that depends on the earlier ones becomes zero. */
PITH_FOR(PITH_TYPED(pith_orthonormalise), aggregate, (VALUE, int, block), (VALUE, int, vectors),
         (VALUE, double, lost), (IN, int64_t, starts), (IN, int32_t, members), (IN, int64_t, offsets),
         (INOUT, PITH_T, values), (OUT, PITH_T, coarse))
{
    const int32_t *nodes = members + starts[aggregate];
    const pith_index count = starts[aggregate + 1] - starts[aggregate];
    PITH_T *triangle = coarse + aggregate * vectors * vectors;
    for (int k = 0; k < vectors; ++k) {
        const double before =
            pith_real(PITH_TYPED(pith_overlap)(k, k, block, vectors, nodes, count, offsets, values));
        for (int j = 0; j <= k; ++j) {
            const PITH_T part = PITH_TYPED(pith_overlap)(j, k, block, vectors, nodes, count, offsets, values);
            const double norm = j == k && pith_real(part) > lost * before ? sqrt((double)pith_real(part)) : 0;
            triangle[k * vectors + j] = PITH_FROM_REAL(0);
            triangle[j * vectors + k] = j < k ? part : PITH_FROM_REAL(norm);
            for (pith_index n = 0; n < count; ++n)
                for (pith_index row = 0, e = offsets[(pith_index)nodes[n] * block]; row < block;
                     ++row, e += vectors)
                    values[e + k] = j < k ? pith_sub(values[e + k], pith_mul(part, values[e + j]))
                                          : pith_scale(values[e + k], norm > 0 ? 1 / norm : 0);
        }
    }
}

/* I - weight D^-1 A. If it `filters`, A's weak entries are first moved to its diagonal, which keeps the rows'
 * sums. */
PITH_FOR(PITH_TYPED(pith_fill_smoother), i, (VALUE, bool, filters), (VALUE, double, weight),
         (IN, int64_t, a_offsets), (IN, int32_t, a_columns), (IN, PITH_T, a_values), (IN, float, weights),
         (IN, int64_t, offsets), (OUT, int32_t, columns), (OUT, PITH_T, values))
{
    PITH_T diagonal = PITH_FROM_REAL(0);
    double kept = 0;
    for (pith_index e = a_offsets[i]; e < a_offsets[i + 1]; ++e)
        if (filters ? weights[e] > 0 : a_columns[e] != i)
            kept += PITH_MAGNITUDE(a_values[e]);
        else
            diagonal = pith_add(diagonal, a_values[e]);
    const bool is_sound = PITH_MAGNITUDE(diagonal) > (filters ? kept / 2 : 0);
    const PITH_T factor = is_sound ? pith_div(PITH_FROM_REAL(-weight), diagonal) : PITH_FROM_REAL(0);
    pith_index to = offsets[i];
    columns[to] = (int32_t)i;
    values[to++] = PITH_FROM_REAL(is_sound && kept > 0 ? 1 - weight : 1);
    for (pith_index e = a_offsets[i]; e < a_offsets[i + 1]; ++e)
        if (filters ? weights[e] > 0 : a_columns[e] != i) {
            columns[to] = a_columns[e];
            values[to++] = pith_mul(factor, a_values[e]);
        }
}
