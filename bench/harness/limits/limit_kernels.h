#include <pith/kernel.h>

PITH_ALLOW_CONTRACTION;

PITH_FOR(limit_copy, i, (OUT, double, a), (IN, double, b))
{
    a[i] = b[i];
}

PITH_FOR(limit_triad, i, (OUT, double, a), (IN, double, b), (IN, double, c))
{
    a[i] = b[i] + 0.5 * c[i];
}

PITH_REDUCE(limit_dot, i, (SUM, double, sum), (IN, double, b), (IN, double, c))
{
    *sum += b[i] * c[i];
}

#define PITH_GENERIC_FILE "limit_generic.h"
#define PITH_GENERIC_TYPES PITH_WITH_REALS
#include <pith/generic.h>
