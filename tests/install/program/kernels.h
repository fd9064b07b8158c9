/* A user's own kernels. */
#include <pith/kernel.h>

PITH_FOR(count_up, i, (OUT, double, x))
{
    x[i] = (double)i;
}

/* Counts the results that show -ffast-math or a fused multiply-add. `near_one` is 1 + 2^-30. */
PITH_REDUCE(count_loose, i, (SUM, int64_t, loose), (VALUE, double, near_one), (IN, double, x))
{
    const double huge = 1e30 * near_one, square = near_one * near_one;
    *loose += (x[i] + huge) - huge != 0;
    *loose += !isnan((x[i] - x[i]) / (huge - huge));
    *loose += near_one * (near_one + (x[i] < 0)) - square != 0;
}
