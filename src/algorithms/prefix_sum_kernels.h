/* Prefix sums. Integers are added as unsigned words, which gives signed ones the right bits too. */
#ifndef PITH_ALGORITHMS_PREFIX_SUM_KERNELS_H
#define PITH_ALGORITHMS_PREFIX_SUM_KERNELS_H

#include <pith/kernel.h>

#define PITH_GENERIC_FILE "algorithms/prefix_sum_generic.h"
#define PITH_GENERIC_TYPES (PITH_WITH_U32 | PITH_WITH_U64 | PITH_WITH_REALS)
#include <pith/generic.h>

/* `sign` is the terms' sign bit, or zero if they are unsigned. */
PITH_SCAN(pith_prefix_sum_widening, i, last, (SUM, uint64_t, total), (FIXED, int, inclusive),
          (VALUE, uint32_t, sign), (OUT, uint64_t, sums), (IN, uint32_t, terms))
{
    const uint64_t before = *total;
    *total += (uint64_t)(terms[i] ^ sign) - sign;
    if (last)
        sums[i] = inclusive ? *total : before;
}

#endif
