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
