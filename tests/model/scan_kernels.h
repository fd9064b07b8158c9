#include <pith/kernel.h>

PITH_SCAN(offsets, i, last, (VALUE, pith_index, begin), (SUM, int64_t, total), (MAX, int32_t, highest),
          (IN, int32_t, x), (OUT, int64_t, before), (OUT, int32_t, highest_so_far))
{
    if (last)
        before[i - begin] = *total;
    *total += x[i - begin];
    *highest = pith_max(*highest, x[i - begin]);
    if (last)
        highest_so_far[i - begin] = *highest;
}

PITH_SCAN(accumulate, i, last, (SUM, double, total), (INOUT, double, x))
{
    *total += x[i];
    if (last)
        x[i] = *total;
}

PITH_SCAN(sums_before, i, last, (SUM, double, total), (IN, double, x), (OUT, double, before))
{
    if (last)
        before[i - 5] = *total;
    *total += x[i - 5];
}

PITH_SCAN(narrow_sums_before, i, last, (SUM, float, total), (IN, double, x), (OUT, float, before))
{
    if (last)
        before[i - 5] = *total;
    *total += (float)x[i - 5];
}

/* Too wide for a GPU's scan in one pass. */
PITH_SCAN(wide_sums_before, i, last, (SUM, double, totals, ELEMENTS(16)), (IN, double, x),
          (OUT, double, before))
{
    if (last)
        before[i - 5] = totals[15];
    totals[15] += x[i - 5];
}
