/* The solvers' passes over their vectors. */
#ifndef PITH_SOLVER_KRYLOV_PASS_KERNELS_H
#define PITH_SOLVER_KRYLOV_PASS_KERNELS_H

#include "algorithms/scalars.h"
#include "solver/krylov/scalars.h"

#include <pith/kernel.h>

#define PITH_GENERIC_FILE "solver/krylov/pass_generic.h"
#define PITH_GENERIC_TYPES (PITH_WITH_REALS | PITH_WITH_COMPLEX)
#include <pith/generic.h>

#endif
