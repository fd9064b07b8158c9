/* Sums of terms of this type. */
PITH_SCAN(PITH_TYPED(pith_prefix_sum), i, last, (SUM, PITH_T, total), (FIXED, int, inclusive),
          (OUT, PITH_T, sums), (IN, PITH_T, terms))
{
    const PITH_T before = *total;
    *total += terms[i];
    if (last)
        sums[i] = inclusive ? *total : before;
}

PITH_SCAN(PITH_TYPED(pith_prefix_sum_in_place), i, last, (SUM, PITH_T, total), (FIXED, int, inclusive),
          (INOUT, PITH_T, sums))
{
    const PITH_T before = *total;
    *total += sums[i];
    if (last)
        sums[i] = inclusive ? *total : before;
}

#if !PITH_T_IS(PITH_WITH_REALS)
/* Inclusive sums as the first term plus the exclusive sums of the others. The writing pass then reads no
 * terms, which on a GPU would have left the cache by then. It would change the order of reals. */
PITH_SCAN(PITH_TYPED(pith_prefix_sum_shifted), i, last, (SUM, PITH_T, total), (VALUE, pith_index, count),
          (OUT, PITH_T, sums), (IN, PITH_T, terms))
{
    if (last)
        sums[i] = terms[0] + *total;
    *total += i + 1 < count ? terms[i + 1] : 0;
}
#endif
