#ifndef PITH_SPARSE_ALGEBRA_TRIANGLE_KERNELS_H
#define PITH_SPARSE_ALGEBRA_TRIANGLE_KERNELS_H

#include "sparse/algebra/levels.h"

#define PITH_GENERIC_FILE "sparse/algebra/triangle_generic.h"
#define PITH_GENERIC_TYPES (PITH_WITH_REALS | PITH_WITH_COMPLEX)
#include <pith/generic.h>

#endif
