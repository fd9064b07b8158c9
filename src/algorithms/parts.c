/* Copies of parts of views. */
#include "runtime/core/integers.h"
#include "runtime/core/scoped.h"
#include "runtime/core/view.h"

#include <pith/copy.h>

pith_status pith_view_write_part(pith_view *view, pith_slices slices, pith_type type, pith_index count,
                                 const void *values)
{
    PITH_SCOPED(pith_view) *part = NULL;
    PITH_TRY(pith_view_slice(view, slices, &part));
    return pith_view_write(part, type, count, values);
}

pith_status pith_view_read_part(pith_view *view, pith_slices slices, pith_type type, pith_index count,
                                void *values)
{
    PITH_SCOPED(pith_view) *part = NULL;
    PITH_TRY(pith_view_slice(view, slices, &part));
    return pith_view_read(part, type, count, values);
}

static pith_status copy_common_part(pith_view *to, pith_view *from)
{
    pith_slices common = {.count = to->info.shape.rank};
    for (int d = 0; d < common.count; ++d)
        common.slice[d] = pith_span(0, pith_smaller(to->info.shape.extent[d], from->info.shape.extent[d]));
    PITH_SCOPED(pith_view) *target = NULL, *source = NULL;
    PITH_TRY(pith_view_slice(to, common, &target));
    PITH_TRY(pith_view_slice(from, common, &source));
    return pith_deep_copy(target, source);
}

static pith_view_options options_like(const pith_view *view, pith_shape shape)
{
    pith_view_options options = {PITH_STRIDED,
                                 .pinned = view->info.host_memory && !view->info.device->info.host_memory};
    if (view->is_column_major) {
        options.layout = PITH_COLUMN_MAJOR;
        return options;
    }
    int order[PITH_MAX_RANK];
    pith_order_dimensions(shape.rank, view->info.stride, order);
    pith_index stride = 1;
    for (int k = 0; k < shape.rank; ++k) {
        options.stride[order[k]] = stride;
        if (__builtin_mul_overflow(stride, pith_larger(shape.extent[order[k]], 1), &stride))
            options.layout = PITH_ROW_MAJOR; /* which is then refused for its size */
    }
    return options;
}

pith_status pith_view_resize(pith_view **view, pith_shape shape)
{
    if (!view || !*view)
        return pith_refuse_null("the view");
    const pith_view_info *old = &(*view)->info;
    if (shape.rank != old->shape.rank)
        return pith_refuse("%s: view '%s' has rank %d, but the shape has %d", __func__, old->label,
                           old->shape.rank, shape.rank);
    const pith_view_options options = options_like(*view, shape);
    PITH_SCOPED(pith_view) *made = NULL;
    PITH_TRY(pith_view_create_with(old->device, old->label, old->type, shape, &options, &made));
    PITH_TRY(pith_in_context(copy_common_part(made, *view), "%s", __func__));
    pith_view_release(*view);
    *view = PITH_KEEP(made);
    return PITH_OK;
}
