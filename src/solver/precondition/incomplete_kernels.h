#ifndef PITH_SOLVER_PRECONDITION_INCOMPLETE_KERNELS_H
#define PITH_SOLVER_PRECONDITION_INCOMPLETE_KERNELS_H

#include "sparse/algebra/levels.h"

#define PITH_GENERIC_FILE "solver/precondition/incomplete_generic.h"
#define PITH_GENERIC_TYPES (PITH_WITH_REALS | PITH_WITH_COMPLEX)
#include <pith/generic.h>

#endif
