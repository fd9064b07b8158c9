/* Reductions over all ranks, in the fixed order. Ranks swap forests by recursive doubling, so each sends
 * about log2(ranks) messages. A failure travels in the same messages, and costs nothing until it happens.
 *
 * MPI_Allreduce would need every rank to know the size of the values, which one that has failed may not. */
#include "mpi/partition.h"
#include "runtime/core/integers.h"
#include "runtime/core/order.h"

#include <string.h>

static pith_mpi_partition *partition_of(pith_distributed_range *distributed)
{
    return ((pith_mpi_distributed *)distributed)->partition;
}

/* ---- Between ranks ---- */

static int message_bytes(const pith_forest *forest)
{
    const pith_forest_head *head = &forest->head;
    return (int)sizeof *head + (head->failed ? 0 : head->roots * head->value_bytes);
}

/* Either rank may be MPI_PROC_NULL. */
static void swap_forests(pith_mpi_partition *p, int to, int from)
{
    MPI_Sendrecv(&p->mine->head, message_bytes(p->mine), MPI_BYTE, to, PITH_TAG_FOREST, &p->theirs->head,
                 sizeof p->theirs->head + sizeof p->theirs->values, MPI_BYTE, from, PITH_TAG_FOREST, p->comm,
                 MPI_STATUS_IGNORE);
}

static void adopt_theirs(pith_mpi_partition *p)
{
    pith_forest *old = p->mine;
    p->mine = p->theirs;
    p->theirs = old;
}

static void merge_with(pith_mpi_partition *p, const pith_kernel_ *kernel, int other)
{
    if (other < p->info.rank)
        adopt_theirs(p);
    pith_forest_head *left = &p->mine->head;
    const pith_forest_head *right = &p->theirs->head;
    left->failed |= right->failed || left->value_bytes != right->value_bytes || left->end != right->first;
    left->flag |= right->flag;
    if (kernel && !left->failed)
        pith_forest_merge(p->mine, kernel, p->theirs);
}

/* Gives every rank the merge of all forests. The lowest ranks first pair up, to leave a power of two. */
static void merge_all(pith_mpi_partition *p, const pith_kernel_ *kernel)
{
    const int rank = p->info.rank, players = (int)pith_power_below(p->info.ranks);
    const int pairs = p->info.ranks - players;
    const bool paired = rank < 2 * pairs;
    if (paired && rank % 2 == 1) {
        swap_forests(p, rank - 1, rank - 1);
        adopt_theirs(p);
        return;
    }
    if (paired) {
        swap_forests(p, MPI_PROC_NULL, rank + 1);
        merge_with(p, kernel, rank + 1);
    }
    const int player = paired ? rank / 2 : rank - pairs;
    for (int apart = 1; apart < players; apart *= 2) {
        const int opposite = player ^ apart, other = opposite < pairs ? 2 * opposite : opposite + pairs;
        swap_forests(p, other, other);
        merge_with(p, kernel, other);
    }
    if (paired)
        swap_forests(p, rank + 1, MPI_PROC_NULL);
}

/* ---- The functions of a distributed range ---- */

static void hold(pith_distributed_range *distributed, pith_status status)
{
    pith_mpi_partition *p = partition_of(distributed);
    if (status && !p->held) {
        p->held = status;
        snprintf(p->held_message, sizeof p->held_message, "%s", pith_error_message());
    }
}

/* Sends the forest that this rank has made. Its successor is empty, and the result is in `theirs`. */
static pith_status conclude(pith_distributed_range *distributed, pith_status status,
                            const pith_kernel_ *kernel)
{
    pith_mpi_partition *p = partition_of(distributed);
    hold(distributed, status);
    p->mine->head.failed = p->held != PITH_OK;
    p->mine->head.value_bytes = kernel ? kernel->value_size : 0;
    merge_all(p, kernel);
    adopt_theirs(p);
    p->mine->head = (pith_forest_head){0};
    if (!p->theirs->head.failed)
        return PITH_OK;
    status = pith_mpi_settle(p->comm, p->held ? pith_fail(p->held, "%s", p->held_message) : PITH_OK);
    p->held = PITH_OK;
    return status ? status : pith_refuse("the ranks did not all launch the same reduction");
}

/* A partition that cuts chunks reduces each rank's rows as a range of their own, and then joins the ranks. */
static void place_forest(pith_distributed_range *distributed)
{
    const pith_mpi_partition *p = partition_of(distributed);
    if (p->mine->head.roots == 0 && p->info.reproducible)
        p->mine->head.first = p->mine->head.end = pith_ceil_div(distributed->first, distributed->chunk);
}

static void take(pith_distributed_range *distributed, const pith_kernel_ *kernel, const void *values,
                 pith_index count)
{
    place_forest(distributed);
    for (pith_index k = 0; k < count; ++k)
        pith_forest_add(partition_of(distributed)->mine, kernel,
                        (const char *)values + k * kernel->value_size, 1);
}

static pith_status join(pith_distributed_range *distributed, pith_status status, const pith_kernel_ *kernel,
                        void *value)
{
    pith_mpi_partition *p = partition_of(distributed);
    place_forest(distributed);
    if (!p->info.reproducible) {
        pith_forest_close(p->mine, kernel);
        p->mine->head.first = p->info.rank;
        p->mine->head.end = p->info.rank + 1;
    }
    status = conclude(distributed, status, kernel);
    if (status)
        return status;
    pith_forest_close(p->theirs, kernel);
    memcpy(value, p->theirs->values, (size_t)kernel->value_size);
    return PITH_OK;
}

static pith_status agree(pith_distributed_range *distributed, pith_status status, bool *flag)
{
    pith_mpi_partition *p = partition_of(distributed);
    p->mine->head.flag = flag && *flag;
    status = conclude(distributed, status, NULL);
    if (flag)
        *flag = p->theirs->head.flag;
    return status;
}

static pith_mpi_distributed distributed_of(pith_mpi_partition *p, pith_index terms_per_row)
{
    const pith_mpi_partition_info *info = &p->info;
    const pith_index chunk =
        pith_chunk_length(terms_per_row * (info->reproducible ? info->rows : info->count));
    return (pith_mpi_distributed){
        {terms_per_row * info->first, terms_per_row * info->count, chunk, take, join, agree, hold}, p};
}

void pith_mpi_start_ranges(pith_mpi_partition *partition)
{
    partition->mine = &partition->forests[0];
    partition->theirs = &partition->forests[1];
    partition->mine->head = (pith_forest_head){0};
    partition->rows = distributed_of(partition, 1);
    partition->parts = distributed_of(partition, 2);
}
