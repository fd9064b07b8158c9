/* Reductions over all ranks, in the fixed order. Ranks swap subtrees by recursive doubling, so each sends
 * about log2(ranks) messages. A failure travels in the same messages, and costs nothing until it happens.
 *
 * MPI_Allreduce would need every rank to know the size of the values, which one that has failed may not. */
#include "mpi/partition.h"

#include <string.h>

static pith_mpi_partition *partition_of(pith_distributed_range *distributed)
{
    return ((pith_mpi_row_range *)distributed)->partition;
}

/* ---- Between ranks ---- */

static int message_bytes(const pith_subtrees *subtrees)
{
    const pith_subtrees_head *head = &subtrees->head;
    return (int)sizeof *head + (head->failed ? 0 : head->roots * head->value_bytes);
}

/* Either rank may be MPI_PROC_NULL. */
static void swap_subtrees(pith_mpi_partition *p, int to, int from)
{
    MPI_Sendrecv(&p->mine->head, message_bytes(p->mine), MPI_BYTE, to, PITH_TAG_SUBTREES, &p->theirs->head,
                 sizeof p->theirs->head + sizeof p->theirs->values, MPI_BYTE, from, PITH_TAG_SUBTREES,
                 p->comm, MPI_STATUS_IGNORE);
}

static void adopt_theirs(pith_mpi_partition *p)
{
    pith_subtrees *old = p->mine;
    p->mine = p->theirs;
    p->theirs = old;
}

static void merge_with(pith_mpi_partition *p, const pith_kernel_ *kernel, int other)
{
    if (other < p->info.rank)
        adopt_theirs(p);
    pith_subtrees_head *left = &p->mine->head;
    const pith_subtrees_head *right = &p->theirs->head;
    left->failed |= right->failed || left->value_bytes != right->value_bytes || left->end != right->first;
    left->flag |= right->flag;
    if (kernel && !left->failed)
        pith_subtrees_merge(p->mine, kernel, p->theirs);
}

/* Gives every rank the merge of all subtrees. The lowest ranks first pair up, to leave a power of two. */
static void merge_all(pith_mpi_partition *p, const pith_kernel_ *kernel)
{
    const int rank = p->info.rank, players = (int)pith_power_below(p->info.ranks);
    const int pairs = p->info.ranks - players;
    const bool paired = rank < 2 * pairs;
    if (paired && rank % 2 == 1) {
        swap_subtrees(p, rank - 1, rank - 1);
        adopt_theirs(p);
        return;
    }
    if (paired) {
        swap_subtrees(p, MPI_PROC_NULL, rank + 1);
        merge_with(p, kernel, rank + 1);
    }
    const int player = paired ? rank / 2 : rank - pairs;
    for (int apart = 1; apart < players; apart *= 2) {
        const int opposite = player ^ apart, other = opposite < pairs ? 2 * opposite : opposite + pairs;
        swap_subtrees(p, other, other);
        merge_with(p, kernel, other);
    }
    if (paired)
        swap_subtrees(p, rank + 1, MPI_PROC_NULL);
}

/* ---- The functions of a distributed range ---- */

static pith_mpi_partition *holder_for(pith_mpi_partition *partition)
{
    return partition->reporter ? partition->reporter : partition;
}

pith_status pith_mpi_defer(pith_mpi_partition *partition, pith_status status)
{
    partition = holder_for(partition);
    if (status && !partition->held) {
        partition->held = status;
        snprintf(partition->held_message, sizeof partition->held_message, "%s", pith_error_message());
    }
    return PITH_OK;
}

static void hold(pith_distributed_range *distributed, pith_status status)
{
    pith_mpi_defer(partition_of(distributed), status);
}

/* Sends the subtrees that this rank has made. The result is in `theirs`, and `mine` is empty. */
static pith_status conclude(pith_mpi_partition *p, pith_status status, const pith_kernel_ *kernel)
{
    pith_mpi_partition *holder = holder_for(p);
    pith_mpi_defer(p, status);
    p->mine->head.failed = holder->held != PITH_OK;
    p->mine->head.value_bytes = kernel ? kernel->value_size : 0;
    merge_all(p, kernel);
    adopt_theirs(p);
    p->mine->head = (pith_subtrees_head){0};
    if (!p->theirs->head.failed)
        return PITH_OK;
    status = pith_mpi_settle(p->comm,
                             holder->held ? pith_fail(holder->held, "%s", holder->held_message) : PITH_OK);
    holder->held = PITH_OK;
    return status ? status : pith_refuse("the ranks did not all launch the same reduction");
}

/* A partition that cuts chunks reduces each rank's rows as a range of their own, and then joins the ranks. */
static void place_subtrees(pith_distributed_range *distributed)
{
    const pith_mpi_partition *p = partition_of(distributed);
    if (p->mine->head.roots == 0 && p->info.reproducible)
        p->mine->head.first = p->mine->head.end = pith_ceil_div(distributed->first, distributed->chunk);
}

static void take(pith_distributed_range *distributed, const pith_kernel_ *kernel, const void *values,
                 pith_index count)
{
    place_subtrees(distributed);
    for (pith_index k = 0; k < count; ++k)
        pith_subtrees_add(partition_of(distributed)->mine, kernel,
                          (const char *)values + k * kernel->value_size, 1);
}

static pith_status join(pith_distributed_range *distributed, pith_status status, const pith_kernel_ *kernel,
                        void *value)
{
    pith_mpi_partition *p = partition_of(distributed);
    place_subtrees(distributed);
    if (!p->info.reproducible) {
        pith_subtrees_close(p->mine, kernel);
        p->mine->head.first = p->info.rank;
        p->mine->head.end = p->info.rank + 1;
    }
    PITH_TRY(conclude(p, status, kernel));
    pith_subtrees_close(p->theirs, kernel);
    memcpy(value, p->theirs->values, (size_t)kernel->value_size);
    return PITH_OK;
}

pith_status pith_mpi_check_in(pith_mpi_partition *partition, pith_status status, bool *flag)
{
    partition->mine->head.flag = flag && *flag;
    status = conclude(partition, status, NULL);
    if (flag)
        *flag = partition->theirs->head.flag;
    return status;
}

static pith_mpi_row_range range_of(pith_mpi_partition *p, pith_index terms_per_row)
{
    const pith_mpi_partition_info *info = &p->info;
    const pith_index chunk =
        pith_bridge.chunk_length(terms_per_row * (info->reproducible ? info->rows : info->count));
    return (pith_mpi_row_range){
        {terms_per_row * info->first, terms_per_row * info->count, chunk, take, join, .hold = hold}, p};
}

void pith_mpi_start_ranges(pith_mpi_partition *partition)
{
    partition->mine = &partition->subtrees[0];
    partition->theirs = &partition->subtrees[1];
    partition->mine->head = (pith_subtrees_head){0};
    partition->rows = range_of(partition, 1);
    partition->parts = range_of(partition, 2);
}
