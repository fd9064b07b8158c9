/* Views with a rank, and structs of views. Beside the pointer `a` travels its layout, `a_layout_`. */
#ifndef PITH_KERNEL_INDEXING_H
#define PITH_KERNEL_INDEXING_H

#include <pith/detail/axis.h>

/* clang-format off */
#define PITH_RANK_(rank) typedef struct pith_layout__rank##rank { pith_axis_ axis_[rank]; } pith_layout__rank##rank;
PITH_RANK_(1) PITH_RANK_(2) PITH_RANK_(3) PITH_RANK_(4) PITH_RANK_(5) PITH_RANK_(6)

#define PITH_EXTENT(view, dimension) (view##_layout_.axis_[dimension].extent_)
#define PITH_VIEW_PARAMETER(type, view, rank) type *view, PITH_UNUSED_ const pith_layout__rank##rank view##_layout_
#define PITH_VIEW_ARGUMENT(view) view, view##_layout_

/* A struct of views as a body sees it. RANK(2) followed by (a) adds the field `pith_layout__rank2 a_layout_`. */
#define PITH_VIEWS_SEEN_(name, ...) typedef struct name { PITH_EACH_(PITH_FIELD_, name, __VA_ARGS__) } name
#define PITH_FIELD_(mode, type, ...) PITH_FIELD_##mode##_(type, __VA_ARGS__, NONE, ~)
#define PITH_FIELD_VALUE_(type, name, ...) type name;
#define PITH_FIELD_IN_(type, ...) PITH_FIELD_OUT_(const type, __VA_ARGS__)
#define PITH_FIELD_INOUT_ PITH_FIELD_OUT_
#define PITH_FIELD_SCATTER_ PITH_FIELD_OUT_
#define PITH_FIELD_OUT_(type, name, option, ...) type *name PITH_FIELD__##option(name);
#define PITH_FIELD__NONE(name)
#define PITH_FIELD__ALIASED(name)
#define PITH_FIELD__RANK(rank) ; pith_layout__rank##rank PITH_LAYOUT_NAME_
#define PITH_LAYOUT_NAME_(name) name##_layout_
/* clang-format on */

#endif
