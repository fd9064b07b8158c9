#include <pith/kernel.h>

PITH_FOR(square, i, (INOUT, float, x))
{
    x[i] *= x[i];
}
