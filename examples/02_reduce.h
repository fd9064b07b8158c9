#include <pith/kernel.h>

/* The midpoint rule for 4 / (1 + x^2) on [0, 1], and the sample that comes closest to 3. */
PITH_REDUCE(integrate, i, (VALUE, double, width), (SUM, double, area), (MINLOC, pith_loc_f64, closest))
{
    const double x = ((double)i + 0.5) * width, height = 4 / (1 + x * x);
    *area += height * width;
    *closest = pith_minloc(*closest, fabs(height - 3), i);
}
