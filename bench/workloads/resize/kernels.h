#include <pith/kernel.h>

PITH_FUSE_PRODUCTS;

/* Where each of `to` pixels along an axis lies among the source's `from`, for all the rows or columns and all
 * the planes. Integers keep it exact. */
PITH_FOR(resize_find_nearest, j, (VALUE, int, from), (VALUE, int, to), (OUT, int32_t, pixel))
{
    pixel[j] = (2 * (int)j + 1) * from / (2 * to);
}

/* The same as a `share` of the way from `pixel` to the next, which exists unless the source has only one. */
PITH_FOR(resize_find_between, j, (VALUE, int, from), (VALUE, int, to), (OUT, int32_t, pixel),
         (OUT, double, share))
{
    const int position = pith_max((2 * (int)j + 1) * from - to, 0);
    const int low = pith_min(position / (2 * to), pith_max(from - 2, 0));
    pixel[j] = low;
    share[j] = pith_min(position - low * 2 * to, 2 * to) / (2.0 * to);
}

#define PITH_GENERIC_FILE "resize_methods.h"
#define PITH_GENERIC_TYPES (PITH_WITH_U8 | PITH_WITH_U16 | PITH_WITH_U32)
#include <pith/generic.h>
