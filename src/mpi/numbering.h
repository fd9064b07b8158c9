/* A rank's own numbers for the rows of a partition that it holds or that some indices name. They keep their
 * order. */
#ifndef PITH_MPI_NUMBERING_H
#define PITH_MPI_NUMBERING_H

#include "mpi/partition.h"

typedef struct pith_numbering {
    pith_index *rows, count;                /* global, and ascending */
    pith_index own_first, own_count, below; /* the rank's own run of them, and where it begins */
} pith_numbering;

/* Local. Fills in a zeroed numbering, and sets each of `places` to its index's number. */
pith_status pith_number_indices(const pith_mpi_partition *of, const int32_t *indices, pith_index count,
                                int32_t *places, pith_numbering *made);

static inline void pith_numbering_drop(pith_numbering *numbering)
{
    free(numbering->rows);
}

#endif
