#ifndef PITH_SOLVER_PRECONDITION_CHEBYSHEV_KERNELS_H
#define PITH_SOLVER_PRECONDITION_CHEBYSHEV_KERNELS_H

#include "algorithms/scalars.h"

#define PITH_GENERIC_FILE "solver/precondition/chebyshev_generic.h"
#define PITH_GENERIC_TYPES (PITH_WITH_REALS | PITH_WITH_COMPLEX)
#include <pith/generic.h>

#endif
