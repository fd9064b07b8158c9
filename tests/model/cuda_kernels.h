#include <pith/kernel.h>

PITH_FOR(poke, i, (VALUE, pith_index, distance), (INOUT, int32_t, x))
{
    x[i * distance] += 1;
}
