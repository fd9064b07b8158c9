#include <pith/kernel.h>

PITH_ALLOW_CONTRACTION;

PITH_FOR(may_fuse, i, (VALUE, double, a), (VALUE, double, c), (OUT, double, out))
{
    out[i] = a * a + c;
}
