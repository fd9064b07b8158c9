/* Checking a diagonal, and dividing by it. */
#ifndef PITH_SOLVER_PRECONDITION_JACOBI_KERNELS_H
#define PITH_SOLVER_PRECONDITION_JACOBI_KERNELS_H

#include <pith/kernel.h>

#define PITH_GENERIC_FILE "solver/precondition/jacobi_generic.h"
#define PITH_GENERIC_TYPES (PITH_WITH_REALS | PITH_WITH_COMPLEX)
#include <pith/generic.h>

#endif
