/* Views: labelled, reference-counted arrays of rank 1 to 6 in a device's memory.
 *
 * A function that makes a view hands the caller one reference, or NULL on failure. A view's shape never
 * changes, so threads may share it. "serial" and "openmp" both work on host memory and accept each other's
 * views; every other device accepts only its own. */
#ifndef PITH_VIEW_H
#define PITH_VIEW_H

#include <pith/device.h>
#include <pith/preprocessor.h>
#include <pith/types.h>

#define PITH_MAX_RANK 6

typedef struct pith_view pith_view;

typedef struct pith_shape {
    int rank;
    pith_index extent[PITH_MAX_RANK];
} pith_shape;

/* PITH_SHAPE(n), PITH_SHAPE(rows, cols), and so on. An extent may be zero. */
#ifdef __cplusplus /* whose braces would refuse a size_t */
#define PITH_SHAPE(...) pith_shape_of_(PITH_COUNT_(__VA_ARGS__), __VA_ARGS__)
constexpr pith_shape pith_shape_of_(int rank, pith_index n0, pith_index n1 = 0, pith_index n2 = 0,
                                    pith_index n3 = 0, pith_index n4 = 0, pith_index n5 = 0)
{
    return {rank, {n0, n1, n2, n3, n4, n5}};
}
#else
#define PITH_SHAPE(...) ((pith_shape){PITH_COUNT_(__VA_ARGS__), {__VA_ARGS__}})
#endif

/* A row-major view of zeros. On a CPU its pages are first touched by the threads that will use them. The
 * label names the view in messages. It waits for the device's own queue, so any queue may use the view next.
 * A size that cannot fit in the device's free memory is refused before it is allocated. */
PITH_API pith_status pith_view_create(pith_device *device, const char *label, pith_type type,
                                      pith_shape shape, pith_view **view);

/* Drops one reference. Dropping the last view of some memory waits for all the device's queues, and then
 * frees the memory unless it was wrapped. NULL is ignored. */
PITH_API void pith_view_release(pith_view *view);

/* Adds one reference and returns `view`, which may be NULL. */
PITH_API pith_view *pith_view_retain(pith_view *view);

/* ---- Layouts, and memory that the caller owns ---- */

typedef enum pith_layout {
    PITH_ROW_MAJOR = 0,    /* the last index is contiguous, as in C */
    PITH_COLUMN_MAJOR = 1, /* the first, as in Fortran */
    PITH_STRIDED = 2
} pith_layout;

/* Zero in a field is its default. Strides are positive, and each is larger than the distance that the
 * dimensions of smaller stride cover, so that no two indices share an element. */
typedef struct pith_view_options {
    pith_layout layout;
    pith_index stride[PITH_MAX_RANK]; /* for PITH_STRIDED, in elements */
    bool uninitialized;               /* skip the zeroing */
    bool pinned;                      /* host memory that this device copies at full speed, without waiting */
} pith_view_options;

/* As pith_view_create; `options` may be NULL. */
PITH_API pith_status pith_view_create_with(pith_device *device, const char *label, pith_type type,
                                           pith_shape shape, const pith_view_options *options,
                                           pith_view **view);

/* A view of memory that the caller owns and keeps alive: host memory on "serial" and "openmp", a device
 * pointer on "cuda". It must be aligned for `type`, and may be NULL if the shape is empty. Only the layout
 * and strides of `options`, which may be NULL, apply. */
PITH_API pith_status pith_view_wrap(pith_device *device, const char *label, pith_type type, pith_shape shape,
                                    const pith_view_options *options, void *data, pith_view **view);

/* The address of the first element, valid while the view is. Memory of another kind is an error. Neither
 * waits for queued work. */
PITH_API pith_status pith_view_host_pointer(const pith_view *view, void **data);
PITH_API pith_status pith_view_cuda_pointer(const pith_view *view, void **data);

/* ---- Views of views ---- */

/* What a subview keeps of one dimension: a value made by the functions below. Its fields are not API. */
typedef struct pith_slice {
    int kind_;
    pith_index begin_, end_, step_;
} pith_slice;

typedef struct pith_slices {
    int count;
    pith_slice slice[PITH_MAX_RANK];
} pith_slices;

/* One slice per dimension: PITH_SLICES(pith_all(), pith_at(3)) is column 3 of a matrix. */
#define PITH_SLICES(...) (PITH_LITERAL_(pith_slices){PITH_COUNT_(__VA_ARGS__), {__VA_ARGS__}})

/* The whole dimension, a run of it, every `step`-th index of a run, or one index. */
PITH_API pith_slice pith_all(void);
PITH_API pith_slice pith_span(pith_index begin, pith_index end);                   /* [begin, end) */
PITH_API pith_slice pith_every(pith_index begin, pith_index end, pith_index step); /* step >= 1 */
PITH_API pith_slice pith_at(pith_index index);                                     /* drops the dimension */

/* Part of a view, which shares its memory and keeps it alive. A slice that reaches outside the view is an
 * error; an empty one is not. Dropping every dimension leaves a view of shape (1). */
PITH_API pith_status pith_view_slice(pith_view *view, pith_slices slices, pith_view **subview);

/* The start of a contiguous view's memory, shared, as a row-major view of another type or shape. The new
 * view must fit in the old one, and the memory be aligned for the new type. */
PITH_API pith_status pith_view_reinterpret(pith_view *view, pith_type type, pith_shape shape,
                                           pith_view **result);

/* The same elements as a part of a larger array, of shape `whole`, in which they begin at the subscripts
 * `origin`. A kernel must take it with a RANK, and then sees the subscripts and extents of the whole. To all
 * other calls it is like `view`. */
PITH_API pith_status pith_view_place(pith_view *view, pith_shape whole, const pith_index *origin,
                                     pith_view **part);

/* A view on `device` with the same label, type, shape and order of dimensions. If `device` can use the
 * view's memory this is another reference to the view itself; otherwise it is new and zeroed. Nothing is
 * copied. */
PITH_API pith_status pith_view_mirror(pith_view *view, pith_device *device, pith_view **mirror);

/* ---- Inspecting ---- */

typedef struct pith_view_info {
    const char *label;
    pith_device *device; /* the one that made it */
    pith_type type;
    pith_shape shape;
    pith_index stride[PITH_MAX_RANK]; /* in elements */
    pith_index count;                 /* the product of the extents */
    bool contiguous;                  /* no gaps: a kernel can take it as a plain pointer */
    bool host_memory;                 /* pith_view_host_pointer succeeds */
} pith_view_info;

/* Owned by the view; NULL for a NULL view. Later releases may add fields. */
PITH_API const pith_view_info *pith_view_describe(const pith_view *view);

#endif
