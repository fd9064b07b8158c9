#include <pith/kernel.h>

PITH_FOR(increment, i, (INOUT, int, x))
{
    x[i] += 1;
}

PITH_REDUCE(total, i, (SUM, int, sum), (IN, int, x))
{
    *sum += x[i];
}

PITH_SCAN(count_up, i, last, (SUM, int, sum), (OUT, int, x))
{
    *sum += 1;
    if (last)
        x[i] = *sum;
}
