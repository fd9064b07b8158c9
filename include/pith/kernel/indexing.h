/* Indexing a view that is declared with RANK(n). Beside the pointer `a` travels its layout, `a_layout_`,
 * whose type has the rank in it, so that the wrong number of indices does not compile. */
#ifndef PITH_KERNEL_INDEXING_H
#define PITH_KERNEL_INDEXING_H

#include <pith/detail/axis.h>

#define PITH_AT(view, ...)                                                                             \
    (view)[PITH_PASTE_(pith_offset__rank, PITH_COUNT_(__VA_ARGS__))(view##_layout_, PITH_SITE_(#view), \
                                                                    __VA_ARGS__)]
#define PITH_EXTENT(view, dimension) (view##_layout_.axis_[dimension].extent_)

#define PITH_VIEW_PARAMETER(type, view, rank) \
    PITH_GLOBAL type *view, PITH_UNUSED_ const pith_layout__rank##rank view##_layout_
#define PITH_VIEW_ARGUMENT(view) view, view##_layout_

/* clang-format off */
#define PITH_STEP_(d) \
    (layout.axis_[d].stride_ * pith_bounded_(i##d, layout.axis_[d].extent_, layout.checked_, d, site))
#define PITH_RANK_(rank, offset, ...)                                                                     \
    typedef struct { pith_axis_ axis_[rank]; bool checked_; } pith_layout__rank##rank;                     \
    PITH_FUNCTION pith_index pith_offset__rank##rank(pith_layout__rank##rank layout, pith_site_ site, __VA_ARGS__) \
    { return offset; }                                                                                    \
    PITH_FUNCTION pith_layout__rank##rank pith_layout_of__rank##rank(const pith_axis_ *axes, bool checked)  \
    { pith_layout__rank##rank layout; pith_copy_axes_(layout.axis_, axes, rank); layout.checked_ = checked; return layout; }

PITH_FUNCTION void pith_copy_axes_(pith_axis_ *to, const pith_axis_ *from, int rank)
{
    PITH_UNROLL
    for (int d = 0; d < rank; ++d)
        to[d] = from[d];
}

PITH_RANK_(1, PITH_STEP_(0), pith_index i0)
PITH_RANK_(2, PITH_STEP_(0) + PITH_STEP_(1), pith_index i0, pith_index i1)
PITH_RANK_(3, PITH_STEP_(0) + PITH_STEP_(1) + PITH_STEP_(2), pith_index i0, pith_index i1, pith_index i2)
PITH_RANK_(4, PITH_STEP_(0) + PITH_STEP_(1) + PITH_STEP_(2) + PITH_STEP_(3),
           pith_index i0, pith_index i1, pith_index i2, pith_index i3)
PITH_RANK_(5, PITH_STEP_(0) + PITH_STEP_(1) + PITH_STEP_(2) + PITH_STEP_(3) + PITH_STEP_(4),
           pith_index i0, pith_index i1, pith_index i2, pith_index i3, pith_index i4)
PITH_RANK_(6, PITH_STEP_(0) + PITH_STEP_(1) + PITH_STEP_(2) + PITH_STEP_(3) + PITH_STEP_(4) + PITH_STEP_(5),
           pith_index i0, pith_index i1, pith_index i2, pith_index i3, pith_index i4, pith_index i5)
/* clang-format on */

#endif
