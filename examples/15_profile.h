#include <pith/kernel.h>

PITH_FOR(diffuse, i, (IN, double, before), (OUT, double, after))
{
    after[i] = (before[i - 1] + 2 * before[i] + before[i + 1]) / 4;
}

PITH_REDUCE(total_heat, i, (SUM, double, sum), (IN, double, heat))
{
    *sum += heat[i];
}
