/* From a shape and a layout to strides. */
#include "runtime/core/status.h"
#include "runtime/core/view.h"

/* Far above any memory, and low enough that offsets can be added without overflow. */
#define MAX_BYTES ((pith_index)1 << 60)

void pith_order_dimensions(int rank, const pith_index *stride, int *order)
{
    for (int sorted = 0; sorted < rank; ++sorted) {
        const int dimension = rank - 1 - sorted;
        int at = sorted;
        for (; at > 0 && stride[order[at - 1]] > stride[dimension]; --at)
            order[at] = order[at - 1];
        order[at] = dimension;
    }
}

/* An extent of zero counts as one here, so that the strides of an empty view still tell its order. */
static bool pack(pith_shape shape, const int *order, pith_index *stride)
{
    pith_index next = 1;
    for (int k = 0; k < shape.rank; ++k) {
        stride[order[k]] = next;
        if (shape.extent[order[k]] > 0 && __builtin_mul_overflow(next, shape.extent[order[k]], &next))
            return false;
    }
    return true;
}

pith_view_options pith_packed_like(const pith_view *view)
{
    pith_view_options options = {.layout = PITH_STRIDED};
    int order[PITH_MAX_RANK];
    pith_order_dimensions(view->info.shape.rank, view->info.stride, order);
    pack(view->info.shape, order, options.stride);
    return options;
}

static pith_status too_large(const char *label)
{
    return pith_fail(PITH_ERROR_MEMORY, "view '%s': its size in bytes overflows", label);
}

static pith_status measure(const char *label, const pith_geometry *geometry, pith_index *bytes)
{
    int order[PITH_MAX_RANK];
    pith_order_dimensions(geometry->shape.rank, geometry->stride, order);
    pith_index elements = 1, reach;
    bool empty = false;
    for (int k = 0; k < geometry->shape.rank; ++k) {
        const pith_index extent = geometry->shape.extent[order[k]], stride = geometry->stride[order[k]];
        empty |= extent == 0;
        if (stride < 0 || (extent > 1 && stride < elements))
            return pith_refuse(
                "view '%s': the stride %ld of dimension %d must be at least %ld, or indices would "
                "share an element",
                label, stride, order[k], extent > 1 ? elements : 0);
        if (extent > 1 && (__builtin_mul_overflow(extent - 1, stride, &reach) ||
                           __builtin_add_overflow(elements, reach, &elements)))
            return too_large(label);
    }
    if (__builtin_mul_overflow(elements, pith_type_size(geometry->type), bytes) || *bytes > MAX_BYTES)
        return too_large(label);
    *bytes = empty ? 0 : *bytes;
    return PITH_OK;
}

pith_status pith_lay_out(const char *label, pith_type type, pith_shape shape,
                         const pith_view_options *options, pith_geometry *geometry, pith_index *bytes)
{
    if (pith_type_size(type) == 0)
        return pith_refuse("view '%s': %d is not an element type", label, type);
    if (shape.rank < 1 || shape.rank > PITH_MAX_RANK)
        return pith_refuse("view '%s': the rank must be from 1 to %d, not %d", label, PITH_MAX_RANK,
                           shape.rank);
    if ((unsigned)options->layout > PITH_STRIDED)
        return pith_refuse("view '%s': %d is not a layout", label, (int)options->layout);

    *geometry = (pith_geometry){
        .type = type, .shape.rank = shape.rank, .is_column_major = options->layout == PITH_COLUMN_MAJOR};
    int order[PITH_MAX_RANK];
    for (int d = 0; d < shape.rank; ++d) {
        if (shape.extent[d] < 0)
            return pith_refuse("view '%s': the extent %ld of dimension %d is negative", label,
                               shape.extent[d], d);
        geometry->shape.extent[d] = shape.extent[d];
        geometry->stride[d] = options->stride[d];
        order[d] = options->layout == PITH_COLUMN_MAJOR ? d : shape.rank - 1 - d;
    }
    if (options->layout != PITH_STRIDED && !pack(shape, order, geometry->stride))
        return too_large(label);
    return measure(label, geometry, bytes);
}
