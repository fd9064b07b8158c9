#include <pith/kernel.h>

/* The indices are in the order of the Fortran loops, so the last one, i, is the fastest. They count from 0.
 */
PITH_REDUCE_2D(heat_source, j, i, (SUM, double, total), (VALUE, double, h), (OUT, double, source, RANK(2)))
{
    const double x = (double)(i + 1) * h, y = (double)(j + 1) * h;
    PITH_AT(source, i, j) = h * h * exp(-50 * ((x - 0.3) * (x - 0.3) + (y - 0.2) * (y - 0.2)));
    *total += PITH_AT(source, i, j);
}
