#include "mpi/node.h"

#include "bridge/bridge.h"

static int share_of_cores(MPI_Comm node)
{
    PITH_DEFAULT_FENV;
    cpu_set_t own;
    pith_bridge.host_cpus(&own);
    int users[CPU_SETSIZE];
    for (size_t core = 0; core < CPU_SETSIZE; ++core)
        users[core] = CPU_ISSET(core, &own);
    MPI_Allreduce(MPI_IN_PLACE, users, CPU_SETSIZE, MPI_INT, MPI_SUM, node);
    double share = 1e-6; /* against rounding */
    for (size_t core = 0; core < CPU_SETSIZE; ++core)
        share += CPU_ISSET(core, &own) ? 1.0 / users[core] : 0;
    return share < 1 ? 1 : (int)share;
}

pith_node pith_mpi_node(MPI_Comm comm)
{
    MPI_Comm shared;
    MPI_Comm_split_type(comm, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &shared);
    pith_node node = {.cores = share_of_cores(shared)};
    MPI_Comm_rank(shared, &node.rank);
    MPI_Comm_size(shared, &node.ranks);
    MPI_Comm_free(&shared);
    node.cores = (int)pith_smaller(node.cores, pith_larger(pith_bridge.host_quota() / node.ranks, 1));
    return node;
}
