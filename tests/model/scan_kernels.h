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
