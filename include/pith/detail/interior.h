/* What the test of a range's interior is made with. A run counts the iterations, from the present one along
 * the last dimension, that lie in the interior; if it is negative, those that are known not to. */
#ifndef PITH_DETAIL_INTERIOR_H
#define PITH_DETAIL_INTERIOR_H

PITH_FUNCTION pith_index pith_longest_run_(void)
{
    return (pith_index)1 << 40;
}

/* Products of indices and arguments up to this size keep the sums that are tested from overflowing. */
PITH_FUNCTION pith_index pith_if_modest_(pith_index run, float product)
{
    return product < 3.5e13F && product > -3.5e13F ? run : -pith_longest_run_();
}

/* `value` changes by `slope` from one iteration to the next. */
PITH_FUNCTION pith_index pith_while_at_least_zero_(pith_index run, pith_index value, pith_index slope)
{
    if (value >= 0)
        return slope < 0 && value / -slope < run ? value / -slope + 1 : run;
    const pith_index outside =
        slope > 0 && value > -pith_longest_run_() ? (value + 1) / slope - 1 : -pith_longest_run_();
    return outside < run ? outside : run;
}

/* A divisor that is not positive fails another test. */
PITH_FUNCTION pith_index pith_quotient_(pith_index dividend, pith_index divisor)
{
    return divisor <= 0 || (dividend >= 0 && dividend < divisor) ? 0 : dividend / divisor;
}

#endif
