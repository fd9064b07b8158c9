/* A kernel whose private array is larger than the stack that an AMD GPU gives a thread. */
#include <pith/kernel.h>

enum { HOARD = 1 << 18 };

PITH_FOR(hoard, i, (INOUT, int32_t, x))
{
    int32_t kept[HOARD];
    for (int k = 0; k < HOARD; ++k)
        kept[k] = x[k];
    x[i] = kept[x[i]];
}
