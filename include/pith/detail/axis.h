/* One dimension of a view, as the library hands it to a kernel. */
#ifndef PITH_DETAIL_AXIS_H
#define PITH_DETAIL_AXIS_H

#include <pith/scalars.h>

typedef struct pith_axis_ {
    pith_index extent_, stride_;
} pith_axis_;

#endif
