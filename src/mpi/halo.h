/* The inside of a halo. */
#ifndef PITH_MPI_HALO_H
#define PITH_MPI_HALO_H

#include "mpi/partition.h"

/* One message: `count` elements from `first` of the outbox or the inbox. */
typedef struct pith_mpi_message {
    int rank, first, count;
} pith_mpi_message;

/* Ghosts arrive by rank, with this rank's own rows last. */
struct pith_mpi_halo {
    pith_mpi_halo_info info;
    pith_mpi_partition *partition;
    pith_device *device;
    pith_type type;
    pith_index sent, ghosts, received; /* elements; `received` leaves out the own rows */

    pith_mpi_message *messages; /* those that receive, then those that send */
    MPI_Request *requests;
    MPI_Datatype element;
    int tag;

    pith_view *picks; /* the own rows to send, then those to keep */
    pith_view *order; /* where each ghost arrives; NULL if that is its place */
    pith_view *outbox, *inbox;
    pith_view *pinned_outbox, *pinned_inbox; /* if staged */
    pith_queue *copy_queue; /* unless the device's memory is the host's: it waits for the outbox alone */

    /* Optional, in place of a vector: fills `elements` from the own rows that `picks` names. */
    pith_status (*pack)(void *packer, pith_queue *queue, pith_view *picks, pith_view *elements);
    void *packer;

    pith_sum_exchange owners;

    /* During an exchange. */
    bool begun;
    pith_queue *queue;
    pith_view *target; /* the caller's ghosts, or NULL after a failure */
};

static inline void pith_mpi_halo_drop(pith_mpi_halo **halo)
{
    pith_mpi_halo_destroy(*halo);
}

/* Local: refuses a queue that cannot use the halo's memory. `what` is its owner in the message. */
pith_status pith_mpi_check_device(const char *call, pith_queue *queue, const pith_mpi_halo *halo,
                                  const char *what);

/* The two halves of an exchange whose views have been checked, with the status `checked`. Each returns only
 * this rank's status, and passes every message whatever that is. */
pith_status pith_mpi_halo_start(pith_queue *queue, pith_mpi_halo *halo, pith_status checked, pith_view *x,
                                pith_view *ghosts);
pith_status pith_mpi_halo_finish(pith_mpi_halo *halo);

#endif
