/* Sending the entries of a file to the ranks that own their rows. */
#ifndef PITH_MPI_ROUTE_H
#define PITH_MPI_ROUTE_H

#include "mpi/partition.h"
#include "sparse/io/entries.h"

/* In host memory. Rows are counted from their owner's first, and columns are global. */
typedef struct pith_routed {
    int32_t *rows, *columns;
    char *values;
    pith_index count;
} pith_routed;

/* Appends to `own` its entries among all ranks' triplets and their mirror images, in the order of the ranks.
 * A vector's entries all go to column 0. */
pith_status pith_mpi_route(pith_mpi_partition *partition, const pith_header *header, bool as_vector,
                           const pith_triplets *triplets, pith_routed *own);

/* May be repeated. */
void pith_routed_release(pith_routed *routed);

#endif
