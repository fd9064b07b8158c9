/* The inside of a partition. */
#ifndef PITH_MPI_PARTITION_H
#define PITH_MPI_PARTITION_H

#include "mpi/agree.h"
#include "mpi/subtrees.h"

/* Each halo has a tag of its own, from the last of these up to the highest that every MPI allows. */
enum { PITH_TAG_SUBTREES, PITH_TAG_TEXT, PITH_TAG_BINS, PITH_TAG_HALOS, PITH_TAG_END = 32768 };

typedef struct pith_mpi_row_range {
    pith_distributed_range base;
    pith_mpi_partition *partition;
} pith_mpi_row_range;

struct pith_mpi_partition {
    pith_subtrees subtrees[2];
    pith_subtrees *mine, *theirs; /* which is which changes during a reduction */
    pith_mpi_partition_info info;
    MPI_Comm comm;
    long references, halos;
    pith_mpi_row_range rows, parts; /* a term for each row, and for each part of a complex row */

    pith_sum_exchange replicas;

    pith_mpi_partition *reporter; /* NULL, or another that holds its failures */
    pith_status held;             /* a failure on this rank that the others have yet to hear of */
    char held_message[PITH_MESSAGE_BYTES];
    pith_index starts[];
};

/* Sets up the distributed ranges of a partition whose info is filled in. */
void pith_mpi_start_ranges(pith_mpi_partition *partition);

/* Local: keeps a failure and its message for the next reduction or check-in, and returns PITH_OK. */
pith_status pith_mpi_defer(pith_mpi_partition *partition, pith_status status);

/* An agreement that also reports a deferred failure, and that may meet other ranks' reduction. Sets *flag,
 * which may be NULL, on all ranks if it is set on any. */
pith_status pith_mpi_check_in(pith_mpi_partition *partition, pith_status status, bool *flag);

static inline void pith_mpi_partition_drop(pith_mpi_partition **partition)
{
    pith_mpi_partition_release(*partition);
}

/* Local: the rank that owns a row. */
int pith_mpi_owner(const pith_mpi_partition *partition, pith_index row);

/* Local: refuses all but this rank's part of a vector of one of `types`, as pith_check_array takes them. */
pith_status pith_mpi_check_part(const char *call, const pith_queue *queue,
                                const pith_mpi_partition *partition, const char *name, const pith_view *part,
                                int types);

#endif
