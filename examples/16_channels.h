#include <pith/kernel.h>

/* The build step compiles a version for each value of ONE_OF, so `channels` can size an array. */
PITH_REDUCE_4D(sum_channels, image, y, x, c, (FIXED, int, channels, ONE_OF(1, 3, 4)),
               (SUM, double, sums, ELEMENTS(channels)), (IN, float, batch, RANK(4)))
{
    sums[c] += PITH_AT(batch, image, y, x, c);
}

PITH_FOR_4D(subtract_means, image, y, x, c, (VALUE, double, pixels), (IN, double, sums),
            (INOUT, float, batch, RANK(4)))
{
    PITH_AT(batch, image, y, x, c) -= (float)(sums[c] / pixels);
}
