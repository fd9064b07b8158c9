/* Moving data into, out of and between views. */
#ifndef PITH_COPY_H
#define PITH_COPY_H

#include <pith/view.h>

/* Copies between views of one type and shape, in any memory and layouts; they may overlap. It waits for
 * all earlier work on both devices, and for the copy. */
PITH_API pith_status pith_deep_copy(pith_view *to, pith_view *from);

/* The same copy, in order on `queue`, whose device must be able to use one of the views. It does not wait
 * within one GPU, or between a GPU and its pinned memory when both views are contiguous in the same order. */
PITH_API pith_status pith_copy(pith_queue *queue, pith_view *to, pith_view *from);

/* Sets every element to *value, in order on `queue`. `type` must be the view's. It may wait if the view has
 * gaps, or if the elements are complex or structs. */
PITH_API pith_status pith_fill(pith_queue *queue, pith_view *view, pith_type type, const void *value);

/* Deep copies from and to a row-major C array of `count` elements of `type`; both must be the view's.
 * They wait. `values` may be NULL if `count` is 0. */
PITH_API pith_status pith_view_write(pith_view *view, pith_type type, pith_index count, const void *values);
PITH_API pith_status pith_view_read(pith_view *view, pith_type type, pith_index count, void *values);

/* The same for the part of a view that pith_view_slice would give. */
PITH_API pith_status pith_view_write_part(pith_view *view, pith_slices slices, pith_type type,
                                          pith_index count, const void *values);
PITH_API pith_status pith_view_read_part(pith_view *view, pith_slices slices, pith_type type,
                                         pith_index count, void *values);

/* Replaces the caller's reference to *view with a new view of another shape, and of the same rank and order
 * of dimensions. Elements keep their subscripts, and new ones are zero. Subviews and sequences stay with the
 * old memory. It waits, and a failure changes nothing. */
PITH_API pith_status pith_view_resize(pith_view **view, pith_shape shape);

#endif
