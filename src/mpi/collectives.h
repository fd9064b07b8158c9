/* What the library's preconditioners need of the ranks of a partition. */
#ifndef PITH_MPI_COLLECTIVES_H
#define PITH_MPI_COLLECTIVES_H

#include "bridge/bridge.h"

extern const pith_collectives pith_mpi_collectives;

#endif
