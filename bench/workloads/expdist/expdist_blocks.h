static inline PITH_T PITH_TYPED(overlap)(PITH_T dx, PITH_T dy, PITH_T scale)
{
#if PITH_T_IS(PITH_WITH_F32)
    return expf(-(dx * dx + dy * dy) / scale);
#else
    return exp(-(dx * dx + dy * dy) / scale);
#endif
}

/* Point i of a against a block of the points of b. */
PITH_REDUCE_2D(PITH_TYPED(expdist_blocks), block, i, (SUM, double, total), (VALUE, pith_index, n_a),
               (VALUE, pith_index, n_b), (IN, PITH_T, a), (IN, PITH_T, b), (IN, PITH_T, scale_a),
               (IN, PITH_T, scale_b))
{
    const pith_index end = pith_min((block + 1) * BLOCK_POINTS, n_b);
    PITH_T sum = 0;
    for (pith_index j = block * BLOCK_POINTS; j < end; j++)
        sum += PITH_TYPED(overlap)(a[i] - b[j], a[n_a + i] - b[n_b + j], scale_a[i] + scale_b[j]);
    *total += sum;
}
