#include <pith/kernel.h>

PITH_FOR(poke, i, (VALUE, pith_index, distance), (INOUT, int32_t, x))
{
    x[(i & INT32_MAX) * distance] += 1; /* not affine, or the launch would be refused */
}
