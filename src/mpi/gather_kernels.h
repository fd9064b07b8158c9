/* Gathering and scattering the elements of a vector. */
#ifndef PITH_MPI_GATHER_KERNELS_H
#define PITH_MPI_GATHER_KERNELS_H

#include <pith/kernel.h>

#define PITH_GENERIC_FILE "gather_generic.h"
#define PITH_GENERIC_TYPES (PITH_WITH_U8 | PITH_WITH_U16 | PITH_WITH_U32 | PITH_WITH_U64)
#include <pith/generic.h>

#endif
