/* The ranks that share a node with this one. */
#ifndef PITH_MPI_NODE_H
#define PITH_MPI_NODE_H

#include <mpi.h>

typedef struct pith_node {
    int rank, ranks;
    int cores; /* that this rank may use, each counted as its share among the ranks that may; at least 1 */
} pith_node;

pith_node pith_mpi_node(MPI_Comm comm);

#endif
