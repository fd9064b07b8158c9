/* Small arithmetic on sizes. */
#ifndef PITH_CORE_INTEGERS_H
#define PITH_CORE_INTEGERS_H

#include <pith/scalars.h>

static inline pith_index pith_smaller(pith_index a, pith_index b)
{
    return a < b ? a : b;
}

static inline pith_index pith_larger(pith_index a, pith_index b)
{
    return a > b ? a : b;
}

/* count / size, rounded up. Neither is negative. */
static inline pith_index pith_ceil_div(pith_index count, pith_index size)
{
    return count / size + (count % size != 0);
}

/* `alignment` is a power of two. */
static inline pith_index pith_align(pith_index bytes, pith_index alignment)
{
    return (bytes + alignment - 1) & ~(alignment - 1);
}

/* The nearest powers of two, and never less than 1. */
static inline pith_index pith_power_below(pith_index n)
{
    return n < 2 ? 1 : (pith_index)1 << (63 - __builtin_clzl((uint64_t)n));
}

static inline pith_index pith_power_above(pith_index n)
{
    return n < 2 ? 1 : 2 * pith_power_below(n - 1);
}

static inline pith_index pith_common_divisor(pith_index a, pith_index b)
{
    while (b != 0) {
        const pith_index rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

#endif
