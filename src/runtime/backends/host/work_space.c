#include "runtime/backends/host/work_space.h"

#include "runtime/core/types.h"

#include <stdlib.h>

char *pith_work_space(pith_device *device, pith_slot which, pith_index bytes)
{
    void **slot = pith_per_thread(which, free);
    if (!slot)
        return NULL;
    pith_index *space = *slot; /* it begins with its own size */
    if (!space || *space < bytes) {
        space = aligned_alloc(PITH_ALIGNMENT, (size_t)(PITH_ALIGNMENT + bytes));
        if (!space)
            return NULL;
        free(*slot);
        *slot = space;
        *space = bytes;
        device->allocations += 1;
    }
    return (char *)space + PITH_ALIGNMENT;
}
