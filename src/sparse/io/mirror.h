/* Files are read and written on the host, and matrices live anywhere. */
#ifndef PITH_SPARSE_IO_MIRROR_H
#define PITH_SPARSE_IO_MIRROR_H

#include <pith/copy.h>

/* Swaps the caller's reference for one to the same elements on `device`, copied only if they must be. A NULL
 * view stays NULL. The caller releases *view whatever the status. */
static inline pith_status pith_move_to(pith_device *device, pith_view **view)
{
    pith_view *original = *view;
    pith_status status = original ? pith_view_mirror(original, device, view) : PITH_OK;
    if (!status && *view != original)
        status = pith_deep_copy(*view, original);
    pith_view_release(original);
    return status;
}

#endif
