/* The inside of a view. */
#ifndef PITH_CORE_VIEW_H
#define PITH_CORE_VIEW_H

#include "runtime/core/backend.h"
#include "runtime/core/status.h"

#include <pith/detail/abi.h>
#include <pith/view.h>
#include <string.h>

/* What a view and its subviews share. */
typedef struct pith_storage {
    atomic_long references;
    pith_memory memory;
    bool borrowed; /* the user owns the memory */
    char label[];
} pith_storage;

struct pith_view {
    uint32_t tag;
    pith_view_info info;
    atomic_long references;
    pith_storage *storage;
    pith_address address;            /* of the first element */
    pith_index element_bytes, bytes; /* `bytes` reaches from the first element to the end of the last */
    pith_axis_ axes[PITH_MAX_RANK];  /* the shape and strides again, as kernels read them */

    /* Kernels index a part of a larger array as they would the whole, whose extents its axes then have. */
    pith_span_ held[PITH_MAX_RANK]; /* the subscripts that it has elements for */
    pith_index bytes_before;        /* from where element 0 of the whole would be, to the first */
    bool is_part;
    bool is_column_major; /* as it was asked to be, which the strides of a short view may not show */
};

/* Elements in memory, without the memory. */
typedef struct pith_geometry {
    pith_type type;
    pith_shape shape;
    pith_index stride[PITH_MAX_RANK];
    bool is_column_major;
} pith_geometry;

/* Checks a type, shape and layout, and finds the strides and the bytes that they span. */
pith_status pith_lay_out(const char *label, pith_type type, pith_shape shape,
                         const pith_view_options *options, pith_geometry *geometry, pith_index *bytes);

/* Another view of the same storage, from `offset` bytes after the first element of `view`. */
pith_status pith_view_derive(const pith_view *view, const pith_geometry *geometry, pith_index offset,
                             pith_view **derived);

/* A copy of a view or of a window, which keeps the storage alive. */
pith_status pith_view_duplicate(const pith_view *view, pith_view **copy);

/* Lists dimensions from the smallest stride to the largest. */
void pith_order_dimensions(int rank, const pith_index *stride, int *order);

/* Options for a view with no gaps whose dimensions lie in the same order as those of `view`. */
pith_view_options pith_packed_like(const pith_view *view);

/* `pointer` may be a C array of any alignment. */
static inline bool pith_is_view(const void *pointer)
{
    return memcmp(pointer, &(uint32_t){PITH_VIEW_TAG}, sizeof(uint32_t)) == 0;
}

static inline bool pith_can_use(const pith_device *device, const pith_view *view)
{
    return view->info.host_memory ? device->info.host_memory : device == view->info.device;
}

/* Where a kernel's subscripts count from. */
static inline pith_address pith_view_origin(const pith_view *view)
{
    return (pith_address){view->address.memory, view->address.offset - view->bytes_before};
}

/* Where a view is, for a message: "in host memory", or "on cuda:0" written into `buffer`. */
const char *pith_view_whereabouts(const pith_view *view, char buffer[32]);

/* Whether some byte belongs to both. It may err towards true for strides that no subview produces. */
bool pith_views_overlap(const pith_view *a, const pith_view *b);

#endif
