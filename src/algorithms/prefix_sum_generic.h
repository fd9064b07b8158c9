/* Sums of terms of this type. In place, the terms are in `sums`, and `terms` is empty. */
PITH_SCAN(PITH_TYPED(pith_prefix_sum), i, last, (SUM, PITH_T, total), (VALUE, bool, inclusive),
          (FIXED, int, in_place), (INOUT, PITH_T, sums), (IN, PITH_T, terms))
{
    const PITH_T before = *total;
    *total += in_place ? sums[i] : terms[i];
    if (last)
        sums[i] = inclusive ? *total : before;
}
