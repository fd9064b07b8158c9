/* Orders of elements, and moving elements into one. */
#ifndef PITH_ALGORITHMS_ORDER_KERNELS_H
#define PITH_ALGORITHMS_ORDER_KERNELS_H

#include "algorithms/binary_search.h"

PITH_REDUCE(pith_count_kept, i, (SUM, int32_t, kept), (IN, uint8_t, keep))
{
    *kept += keep[i] != 0;
}

/* The others follow from `rest` on, unless that is negative. */
PITH_SCAN(pith_list_kept, i, last, (SUM, int32_t, kept), (VALUE, int32_t, rest), (IN, uint8_t, keep),
          (OUT, int32_t, order))
{
    if (last && (keep[i] || rest >= 0))
        order[keep[i] ? *kept : rest + (i - *kept)] = (int32_t)i;
    *kept += keep[i] != 0;
}

PITH_REDUCE(pith_find_stray_key, i, (MIN, pith_index, stray), (VALUE, int32_t, cells), (IN, int32_t, keys),
            (OUT, int32_t, copies))
{
    copies[i] = keys[i];
    *stray = pith_min(*stray, keys[i] < 0 || keys[i] >= cells ? i : PITH_INDEX_MAX);
}

PITH_FOR(pith_number_elements, i, (VALUE, int32_t, first), (OUT, int32_t, order))
{
    order[i] = first + (int32_t)i;
}

PITH_FOR(pith_find_starts, cell, (VALUE, int32_t, count), (IN, int32_t, sorted), (OUT, int32_t, starts))
{
    starts[cell] = (int32_t)pith_first_from(sorted, 0, count, (int32_t)cell);
}

#define PITH_GENERIC_FILE "algorithms/order_generic.h"
#define PITH_GENERIC_TYPES (PITH_WITH_U8 | PITH_WITH_U16 | PITH_WITH_U32 | PITH_WITH_U64)
#include <pith/generic.h>

#endif
