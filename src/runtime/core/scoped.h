/* Variables that release what they hold when their block ends, however it ends:
 *
 *     PITH_SCOPED(pith_view) *sums = NULL;
 *     PITH_TRY(pith_view_create(device, "sums", PITH_F64, PITH_SHAPE(n), &sums));
 *     PITH_TRY(add_up(queue, sums));
 *     *result = PITH_KEEP(sums);
 *
 * A type takes part by having a function TYPE_drop, which gets the variable's address and accepts zero. */
#ifndef PITH_CORE_SCOPED_H
#define PITH_CORE_SCOPED_H

#include "runtime/core/status.h"

#include <pith/view.h>
#include <stdlib.h>
#include <string.h>

#define PITH_SCOPED(type) __attribute__((cleanup(type##_drop))) type

/* For a pointer of any type into the heap. */
#define PITH_HEAP __attribute__((cleanup(pith_heap_drop)))

/* The pointer, which its variable then no longer holds. */
#define PITH_KEEP(variable) ((__typeof__(variable))pith_exchange_for_null(&(variable)))

/* Sets a pointer to `count` zeroed elements, or fails for lack of memory. No count is too small. */
#define PITH_ALLOCATE(pointer, count) \
    (((pointer) = pith_allocate(count, sizeof *(pointer))) ? PITH_OK : pith_out_of_memory())

PITH_INTERNAL void *pith_allocate(pith_index count, size_t size);

static inline void *pith_exchange_for_null(void *variable)
{
    void *held;
    memcpy(&held, variable, sizeof held);
    memset(variable, 0, sizeof held);
    return held;
}

static inline void pith_heap_drop(void *variable)
{
    free(pith_exchange_for_null(variable));
}

static inline void pith_view_drop(pith_view **view)
{
    pith_view_release(*view);
}

#endif
