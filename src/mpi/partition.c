#include "mpi/partition.h"

#include <stdlib.h>

/* Twice this is the most that a launch may have. */
#define MAX_ROWS ((pith_index)1 << 58)

static pith_status check_request(const char *call, pith_index rows, const void *result)
{
    if (!result)
        return pith_refuse("%s: the place for the partition is NULL", call);
    if (rows < 0 || rows > MAX_ROWS)
        return pith_refuse("%s: the number of rows must be from 0 to 2^58, not %ld", call, rows);
    return PITH_OK;
}

/* A partition with nothing yet in its starts. */
static pith_status allocate(const char *call, MPI_Comm comm, pith_index rows, pith_mpi_partition **result,
                            pith_mpi_partition **made)
{
    if (result)
        *result = NULL;
    PITH_SCOPED(pith_mpi_comm) own = MPI_COMM_NULL;
    PITH_TRY(pith_mpi_copy_comm(call, comm, &own));
    int rank, ranks;
    MPI_Comm_rank(own, &rank);
    MPI_Comm_size(own, &ranks);
    const size_t bytes = sizeof(pith_mpi_partition) + ((size_t)ranks + 1) * sizeof(pith_index);
    PITH_HEAP pith_mpi_partition *p =
        aligned_alloc(PITH_BRIDGE_ALIGNMENT, (size_t)pith_align((pith_index)bytes, PITH_BRIDGE_ALIGNMENT));
    PITH_TRY(pith_agreed(own, p ? check_request(call, rows, result) : pith_out_of_memory()));
    p->info = (pith_mpi_partition_info){.rank = rank, .ranks = ranks, .starts = p->starts};
    p->comm = own;
    own = MPI_COMM_NULL;
    p->references = 1;
    p->halos = 0;
    p->reporter = NULL;
    p->held = PITH_OK;
    *made = PITH_KEEP(p);
    return PITH_OK;
}

static pith_mpi_partition *finish(pith_mpi_partition *p)
{
    pith_mpi_partition_info *info = &p->info;
    info->rows = p->starts[info->ranks];
    info->first = p->starts[info->rank];
    info->count = p->starts[info->rank + 1] - info->first;
    info->reproducible = true;
    const pith_index chunk = pith_bridge.chunk_length(info->rows);
    for (int r = 0; r < info->ranks; ++r)
        info->reproducible &= p->starts[r] % chunk == 0 || p->starts[r] == info->rows;
    pith_mpi_start_ranges(p);
    return p;
}

pith_status pith_mpi_partition_create(MPI_Comm comm, pith_index rows, pith_mpi_partition **partition)
{
    PITH_SCOPED(pith_mpi_partition) *p = NULL;
    PITH_TRY(allocate(__func__, comm, rows, partition, &p));
    const pith_index chunk = pith_bridge.chunk_length(rows), chunks = pith_ceil_div(rows, chunk),
                     ranks = p->info.ranks;
    for (pith_index r = 0; r <= ranks; ++r)
        p->starts[r] = pith_smaller(rows, chunk * (r * (chunks / ranks) + pith_smaller(r, chunks % ranks)));
    PITH_TRY(pith_mpi_check_same(__func__, p->comm, "the number of rows", rows));
    *partition = finish(PITH_KEEP(p));
    return PITH_OK;
}

pith_status pith_mpi_partition_from_counts(MPI_Comm comm, pith_index own_rows, pith_mpi_partition **partition)
{
    PITH_SCOPED(pith_mpi_partition) *p = NULL;
    PITH_TRY(allocate(__func__, comm, own_rows, partition, &p));
    p->starts[0] = 0;
    MPI_Allgather(&own_rows, 1, MPI_INT64_T, p->starts + 1, 1, MPI_INT64_T, p->comm);
    for (int r = 0; r < p->info.ranks; ++r)
        if ((p->starts[r + 1] += p->starts[r]) > MAX_ROWS)
            return pith_refuse("%s: the ranks have more than 2^58 rows together", __func__);
    *partition = finish(PITH_KEEP(p));
    return PITH_OK;
}

void pith_mpi_partition_release(pith_mpi_partition *partition)
{
    while (partition && --partition->references == 0) {
        pith_mpi_partition *reporter = partition->reporter;
        pith_mpi_comm_drop(&partition->comm);
        free(partition);
        partition = reporter;
    }
}

pith_mpi_partition *pith_mpi_partition_retain(pith_mpi_partition *partition)
{
    if (partition)
        ++partition->references;
    return partition;
}

const pith_mpi_partition_info *pith_mpi_partition_describe(const pith_mpi_partition *partition)
{
    return partition ? &partition->info : NULL;
}

int pith_mpi_owner(const pith_mpi_partition *partition, pith_index row)
{
    int low = 0, high = partition->info.ranks - 1;
    while (low < high) {
        const int middle = low + (high - low) / 2;
        if (partition->starts[middle + 1] > row)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

pith_status pith_mpi_check_part(const char *call, const pith_queue *queue,
                                const pith_mpi_partition *partition, const char *name, const pith_view *part,
                                int types)
{
    PITH_TRY(pith_bridge.check_array(call, queue, name, part, types));
    const pith_view_info *info = pith_view_describe(part);
    if (info->count != partition->info.count)
        return pith_refuse("%s: %s (view '%s') has %ld elements, but this rank owns %ld rows", call, name,
                           info->label, info->count, partition->info.count);
    return PITH_OK;
}
