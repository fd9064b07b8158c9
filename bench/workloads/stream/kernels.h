#include <pith/kernel.h>

PITH_FOR(stream_copy, i, (OUT, double, a), (IN, double, b))
{
    a[i] = b[i];
}

PITH_FOR(stream_scale, i, (OUT, double, a), (VALUE, double, s), (IN, double, b))
{
    a[i] = s * b[i];
}

PITH_FOR(stream_add, i, (OUT, double, a), (IN, double, b), (IN, double, c))
{
    a[i] = b[i] + c[i];
}

PITH_FOR(stream_triad, i, (OUT, double, a), (IN, double, b), (VALUE, double, s), (IN, double, c))
{
    a[i] = b[i] + s * c[i];
}

PITH_REDUCE(stream_dot, i, (SUM, double, sum), (IN, double, b), (IN, double, c))
{
    *sum = fma(b[i], c[i], *sum);
}
