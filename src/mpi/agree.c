#include "mpi/agree.h"

#include <limits.h>
#include <string.h>

bool pith_mpi_is_running(void)
{
    int started = 0, ended = 0;
    MPI_Initialized(&started);
    MPI_Finalized(&ended);
    return started && !ended;
}

/* From version 3.1, MPI lets any thread ask these two, at every level. */
static bool may_call_mpi(void)
{
    int level = MPI_THREAD_SINGLE, is_main = 0;
    MPI_Query_thread(&level);
    MPI_Is_thread_main(&is_main);
    return is_main || level >= MPI_THREAD_SERIALIZED;
}

pith_status pith_mpi_check_comm(const char *call, MPI_Comm comm)
{
    int is_inter = 0;
    if (!pith_mpi_is_running())
        return pith_refuse("%s: MPI is not running; call MPI_Init first", call);
    if (!may_call_mpi())
        return pith_refuse("%s: only the thread that started MPI may call it below MPI_THREAD_SERIALIZED",
                           call);
    if (comm == MPI_COMM_NULL)
        return pith_refuse("%s: the communicator is MPI_COMM_NULL", call);
    if (MPI_Comm_test_inter(comm, &is_inter) != MPI_SUCCESS || is_inter)
        return pith_refuse("%s: the communicator must be an intracommunicator", call);
    return PITH_OK;
}

pith_status pith_mpi_copy_comm(const char *call, MPI_Comm comm, MPI_Comm *copy)
{
    PITH_TRY(pith_mpi_check_comm(call, comm));
    MPI_Comm made;
    if (MPI_Comm_dup(comm, &made) != MPI_SUCCESS)
        return pith_fail(PITH_ERROR_DEVICE, "%s: MPI could not copy the communicator", call);
    MPI_Comm_set_errhandler(made, MPI_ERRORS_ARE_FATAL);
    *copy = made;
    return PITH_OK;
}

void pith_mpi_comm_drop(MPI_Comm *comm)
{
    if (*comm != MPI_COMM_NULL && pith_mpi_is_running())
        MPI_Comm_free(comm);
}

static pith_status mpi_failed(void)
{
    return pith_fail(PITH_ERROR_DEVICE, "MPI failed to pass a status between ranks");
}

/* The message names the rank, unless it names a file or every rank has it. */
static pith_status share_failure(MPI_Comm comm, int culprit, pith_status status)
{
    struct {
        pith_status status;
        char message[PITH_MESSAGE_BYTES];
    } failure = {.status = status};
    snprintf(failure.message, sizeof failure.message, "%s", pith_error_message());
    if (MPI_Bcast(&failure, sizeof failure, MPI_BYTE, culprit, comm) != MPI_SUCCESS)
        return mpi_failed();
    int unanimous = status == failure.status && strcmp(failure.message, pith_error_message()) == 0;
    if (MPI_Allreduce(MPI_IN_PLACE, &unanimous, 1, MPI_INT, MPI_LAND, comm) != MPI_SUCCESS)
        return mpi_failed();
    return unanimous || failure.status == PITH_ERROR_FILE
               ? pith_fail(failure.status, "%s", failure.message)
               : pith_fail(failure.status, "rank %d: %s", culprit, failure.message);
}

pith_status pith_mpi_settle(MPI_Comm comm, pith_status status)
{
    int culprit = INT_MAX;
    if (status)
        MPI_Comm_rank(comm, &culprit);
    if (MPI_Allreduce(MPI_IN_PLACE, &culprit, 1, MPI_INT, MPI_MIN, comm) != MPI_SUCCESS)
        return mpi_failed();
    return culprit == INT_MAX ? PITH_OK : share_failure(comm, culprit, status);
}

pith_status pith_mpi_agree(MPI_Comm comm, pith_status status)
{
    PITH_TRY(pith_mpi_check_comm(__func__, comm));
    return pith_mpi_settle(comm, status);
}

pith_status pith_mpi_check_same(const char *call, MPI_Comm comm, const char *what, int64_t value)
{
    int64_t most[2] = {value, ~value};
    MPI_Allreduce(MPI_IN_PLACE, most, 2, MPI_INT64_T, MPI_MAX, comm);
    return most[0] == ~most[1] ? PITH_OK : pith_refuse("%s: %s differs between ranks", call, what);
}
