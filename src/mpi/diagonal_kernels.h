/* The diagonal of a rank's rows. */
#ifndef PITH_MPI_DIAGONAL_KERNELS_H
#define PITH_MPI_DIAGONAL_KERNELS_H

#include <pith/kernel.h>

#define PITH_GENERIC_FILE "diagonal_generic.h"
#define PITH_GENERIC_TYPES (PITH_WITH_REALS | PITH_WITH_COMPLEX)
#include <pith/generic.h>

#endif
