/* Views of part of a view, or of its bytes as another type. */
#include "runtime/core/integers.h"
#include "runtime/core/status.h"
#include "runtime/core/types.h"
#include "runtime/core/view.h"

enum { SLICE_ALL, SLICE_SPAN, SLICE_AT };

pith_slice pith_all(void)
{
    return (pith_slice){SLICE_ALL, 0, 0, 1};
}

pith_slice pith_span(pith_index begin, pith_index end)
{
    return pith_every(begin, end, 1);
}

pith_slice pith_every(pith_index begin, pith_index end, pith_index step)
{
    return (pith_slice){SLICE_SPAN, begin, end, step};
}

pith_slice pith_at(pith_index index)
{
    return (pith_slice){SLICE_AT, index, index, 1};
}

static pith_status check_slice(const pith_view_info *of, int d, pith_slice slice)
{
    const pith_index extent = of->shape.extent[d];
    if (slice.kind_ == SLICE_AT && (slice.begin_ < 0 || slice.begin_ >= extent))
        return pith_refuse("view '%s': index %ld is outside dimension %d, of extent %ld", of->label,
                           slice.begin_, d, extent);
    if (slice.begin_ < 0 || slice.end_ < slice.begin_ || slice.end_ > extent)
        return pith_refuse("view '%s': [%ld, %ld) is not a part of dimension %d, of extent %ld", of->label,
                           slice.begin_, slice.end_, d, extent);
    if (slice.step_ < 1)
        return pith_refuse("view '%s': the step in dimension %d must be at least 1, not %ld", of->label, d,
                           slice.step_);
    return PITH_OK;
}

pith_status pith_view_slice(pith_view *view, pith_slices slices, pith_view **subview)
{
    if (subview)
        *subview = NULL;
    if (!view || !subview)
        return pith_refuse_null(view ? "the place for the subview" : "the view");
    const pith_view_info *whole = &view->info;
    if (slices.count != whole->shape.rank)
        return pith_refuse("view '%s' has rank %d, so it needs as many slices, not %d", whole->label,
                           whole->shape.rank, slices.count);

    pith_geometry part = {.type = whole->type, .shape.extent = {1}, .stride = {1}};
    pith_index offset = 0;
    bool empty = false;
    for (int d = 0; d < slices.count; ++d) {
        const pith_slice slice =
            slices.slice[d].kind_ == SLICE_ALL ? pith_span(0, whole->shape.extent[d]) : slices.slice[d];
        PITH_TRY(check_slice(whole, d, slice));
        const pith_index extent =
            slice.kind_ == SLICE_AT ? 1 : pith_ceil_div(slice.end_ - slice.begin_, slice.step_);
        empty |= extent == 0;
        offset += extent == 0 ? 0 : slice.begin_ * whole->stride[d];
        if (slice.kind_ != SLICE_AT) {
            part.shape.extent[part.shape.rank] = extent;
            part.stride[part.shape.rank++] = whole->stride[d] * (extent > 1 ? slice.step_ : 1);
        }
    }
    part.shape.rank += part.shape.rank == 0;
    return pith_view_derive(view, &part, empty ? 0 : offset * view->element_bytes, subview);
}

pith_status pith_view_reinterpret(pith_view *view, pith_type type, pith_shape shape, pith_view **result)
{
    if (result)
        *result = NULL;
    if (!view || !result)
        return pith_refuse_null(view ? "the place for the result" : "the view");
    const char *label = view->info.label;
    pith_geometry geometry;
    pith_index bytes;
    PITH_TRY(pith_lay_out(label, type, shape, &(pith_view_options){0}, &geometry, &bytes));
    if (!view->info.contiguous)
        return pith_refuse("view '%s' is not contiguous, so it cannot be reinterpreted", label);
    if (bytes > view->bytes)
        return pith_refuse("view '%s' has %ld bytes, and the new shape needs %ld", label, view->bytes, bytes);

    /* The library's own allocations are aligned for any type. */
    const uintptr_t start = view->storage->borrowed ? (uintptr_t)view->address.memory->base : 0;
    if (bytes > 0 && (start + (uintptr_t)view->address.offset) % (uintptr_t)pith_type_alignment(type) != 0)
        return pith_refuse("view '%s' does not start at a multiple of %ld bytes, as %s must", label,
                           pith_type_alignment(type), pith_type_name(type));
    return pith_view_derive(view, &geometry, 0, result);
}

pith_status pith_view_place(pith_view *view, pith_shape whole, const pith_index *origin, pith_view **part)
{
    if (part)
        *part = NULL;
    if (!view || !origin || !part)
        return pith_refuse_null(!view ? "the view" : !origin ? "the origin" : "the place for the part");
    const pith_view_info *own = &view->info;
    pith_geometry geometry = {own->type, .shape = own->shape};
    double before = 0;
    if (whole.rank != own->shape.rank)
        return pith_refuse("view '%s' has rank %d, but the whole has %d", own->label, own->shape.rank,
                           whole.rank);
    for (int d = 0; d < whole.rank; ++d) {
        if (origin[d] < 0 || whole.extent[d] < origin[d] ||
            own->shape.extent[d] > whole.extent[d] - origin[d])
            return pith_refuse(
                "view '%s': %ld elements from %ld are not a part of dimension %d, of extent %ld", own->label,
                own->shape.extent[d], origin[d], d, whole.extent[d]);
        geometry.stride[d] = own->stride[d];
        before += (double)origin[d] * (double)own->stride[d] * (double)view->element_bytes;
    }
    if (before > 0x1p60)
        return pith_refuse("view '%s' would begin more than 2^60 bytes into the whole", own->label);
    PITH_TRY(pith_view_derive(view, &geometry, 0, part));
    (*part)->is_part = true;
    for (int d = 0; d < whole.rank; ++d) {
        (*part)->axes[d].extent_ = whole.extent[d];
        (*part)->held[d].first = origin[d];
        (*part)->bytes_before += origin[d] * own->stride[d] * view->element_bytes;
    }
    return PITH_OK;
}
