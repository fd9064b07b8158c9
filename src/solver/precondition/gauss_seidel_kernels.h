/* The two sweeps of symmetric Gauss-Seidel. */
#ifndef PITH_SOLVER_PRECONDITION_GAUSS_SEIDEL_KERNELS_H
#define PITH_SOLVER_PRECONDITION_GAUSS_SEIDEL_KERNELS_H

#include <pith/kernel.h>

#define PITH_GENERIC_FILE "solver/precondition/gauss_seidel_generic.h"
#define PITH_GENERIC_TYPES (PITH_WITH_REALS | PITH_WITH_COMPLEX)
#include <pith/generic.h>

#endif
