/* Sending the entries of a file to the ranks that own their rows. */
#ifndef PITH_MPI_REDISTRIBUTE_H
#define PITH_MPI_REDISTRIBUTE_H

#include "mpi/partition.h"

/* Appends to `own`, which is on the heap, its entries among those that all ranks have parsed, in the order of
 * the ranks. Their rows are then counted from this rank's first. */
pith_status pith_mpi_redistribute(const pith_mpi_partition *partition, pith_type type, const pith_coo *parsed,
                                  pith_coo *own);

/* For a list on the heap. */
void pith_coo_drop(pith_coo *list);

#endif
