#include <pith/kernel.h>

PITH_FOR(ramp, i, (OUT, double, x))
{
    x[i] = (double)i;
}

PITH_FOR(axpy, i, (VALUE, double, a), (IN, double, x), (INOUT, double, y))
{
    y[i] += a * x[i];
}
