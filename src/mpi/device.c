/* Picking each rank's device. */
#include "mpi/agree.h"
#include "mpi/node.h"

#include <stdlib.h>

/* OpenCL lists GPUs first, and a rank takes a later device only if that is a GPU too. */
static pith_status open_in_turn(const char *backend, int count, int turn, const pith_device_options *options,
                                pith_device **device)
{
    for (;; count = turn % count) {
        char name[32];
        snprintf(name, sizeof name, "%s:%d", backend, turn % count);
        PITH_TRY(pith_device_open_with(name, options, device));
        if (turn % count == 0 || pith_device_describe(*device)->is_gpu)
            return PITH_OK;
        pith_device_close(*device);
    }
}

static pith_status open_device(const char *name, int turn, const pith_device_options *options,
                               pith_device **device)
{
    const char *chosen = name ? name : getenv("PITH_DEVICE");
    int count;
    if (name || (chosen && *chosen))
        return pith_device_count(chosen, &count) ? pith_device_open_with(name, options, device)
                                                 : open_in_turn(chosen, count, turn, options, device);

    /* Asking first spares each rank a context on a GPU that it will not use. */
    if (!pith_device_count("cuda", &count))
        return open_in_turn("cuda", count, turn, options, device);
    PITH_TRY(pith_device_open_with(NULL, options, device));
    const char *fastest = pith_device_describe(*device)->backend;
    if (pith_device_count(fastest, &count) || turn % count == 0)
        return PITH_OK;
    pith_device_close(*device);
    return open_in_turn(fastest, count, turn, options, device);
}

pith_status pith_mpi_device_open(MPI_Comm comm, const char *name, const pith_device_options *options,
                                 pith_device **device)
{
    if (device)
        *device = NULL;
    PITH_SCOPED(pith_mpi_comm) own = MPI_COMM_NULL;
    PITH_TRY(pith_mpi_copy_comm(__func__, comm, &own));
    const pith_node node = pith_mpi_node(own);
    pith_device_options shared = options ? *options : (pith_device_options){0};
    if (shared.threads == 0 && !getenv("OMP_NUM_THREADS"))
        shared.threads = node.cores;
    pith_device *opened = NULL;
    const pith_status status = pith_agreed(own, device ? open_device(name, node.rank, &shared, &opened)
                                                       : pith_refuse_null("device"));
    if (status)
        pith_device_close(opened);
    else
        *device = opened;
    return status;
}
