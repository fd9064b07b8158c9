#include <pith/kernel.h>

PITH_FOR(do_nothing, i)
{
}

PITH_FOR(scatter_values, i, (OUT, double, x))
{
    x[i] = (double)((uint64_t)i * 0x9E3779B97F4A7C15U >> 11) * 0x1p-53;
}
