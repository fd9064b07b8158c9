/* Keeping the ranks in step. Each function gives the same status on all of them. */
#ifndef PITH_MPI_AGREE_H
#define PITH_MPI_AGREE_H

#include "bridge/bridge.h"

#include <pith/mpi.h>

/* Local. After MPI_Finalize, freeing one of its handles would end the process. */
bool pith_mpi_is_running(void);

/* Local: refuses a communicator, or a calling thread, that cannot carry an agreement. */
pith_status pith_mpi_check_comm(const char *call, MPI_Comm comm);

/* A copy of the caller's communicator for the library's own messages. An error of MPI's own on it ends the
 * job, since the ranks could not agree on it and would wait for each other. */
pith_status pith_mpi_copy_comm(const char *call, MPI_Comm comm, MPI_Comm *copy);

/* Such a copy, or MPI_COMM_NULL, for a scoped variable. */
typedef MPI_Comm pith_mpi_comm;
void pith_mpi_comm_drop(MPI_Comm *comm);

/* As pith_mpi_agree, on a communicator that has been checked. */
pith_status pith_mpi_settle(MPI_Comm comm, pith_status status);

/* The same, in a form that shows a static analyser that a failure here is never lost. */
static inline pith_status pith_agreed(MPI_Comm comm, pith_status status)
{
    const pith_status agreed = pith_mpi_settle(comm, status);
    return agreed ? agreed : status;
}

/* Refuses a number that differs between ranks. */
pith_status pith_mpi_check_same(const char *call, MPI_Comm comm, const char *what, int64_t value);

#endif
