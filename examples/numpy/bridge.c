/* The shared library that smoothing.py loads. It wraps NumPy's memory in views, and launches the kernel. */
#include "kernels.h"

/* `Array` in smoothing.py. */
typedef struct {
    double *data;
    pith_index extent[2];
    pith_index stride[2]; /* in elements */
} array;

/* `to` has two rows and two columns fewer than `from`. */
pith_status smooth_arrays(const array *from, const array *to, double *change);

static pith_status wrap(const char *label, const array *a, pith_view **view)
{
    const pith_view_options strided = {.layout = PITH_STRIDED, .stride = {a->stride[0], a->stride[1]}};
    return pith_view_wrap(pith_host(), label, PITH_F64, PITH_SHAPE(a->extent[0], a->extent[1]), &strided,
                          a->data, view);
}

pith_status smooth_arrays(const array *from, const array *to, double *change)
{
    pith_view *source = NULL, *target = NULL;
    pith_status status = wrap("grid", from, &source);
    if (!status)
        status = wrap("out", to, &target);
    /* A reduction waits for its result, so the arrays are NumPy's again when this returns. */
    if (!status)
        status = smooth(pith_device_queue(pith_host()), pith_range_2d(0, to->extent[0], 0, to->extent[1]),
                        change, source, target);
    pith_view_release(source);
    pith_view_release(target);
    return status;
}
