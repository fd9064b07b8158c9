/* Scattered sums over all ranks. Bins are joined exactly, so their order and their route do not matter. They
 * travel through host memory. */
#include "mpi/halo.h"
#include "mpi/scatter_kernels.h"

#include <limits.h>

enum { BLOCK_WORDS = PITH_BIN_ROW_ * PITH_SUM_WORDS_ };

/* Makes no copy if the host can use `from` itself. */
static pith_status fetch(pith_queue *queue, pith_view *from, pith_view **copy, void **words)
{
    const pith_view_info *info = pith_view_describe(from);
    if (!info->host_memory) {
        PITH_TRY(pith_view_create(pith_host(), "bins", PITH_U64, info->shape, copy));
        PITH_TRY(pith_copy(queue, *copy, from));
    }
    PITH_TRY(pith_queue_fence(queue));
    return pith_view_host_pointer(*copy ? *copy : from, words);
}

static pith_status send_back(pith_queue *queue, pith_view *to, pith_view *mirror)
{
    if (!mirror)
        return PITH_OK;
    PITH_TRY(pith_copy(queue, to, mirror));
    return pith_queue_fence(queue);
}

static MPI_Datatype type_of_words(int count)
{
    MPI_Datatype made;
    MPI_Type_contiguous(count, MPI_UINT64_T, &made);
    MPI_Type_commit(&made);
    return made;
}

static pith_status agree(const pith_sum_exchange *exchange, pith_status status)
{
    return pith_mpi_check_in(exchange->partition, status, NULL);
}

/* ---- Whole copies ---- */

/* NOLINTNEXTLINE(readability-non-const-parameter): the signature is MPI's */
static void join_blocks(void *from, void *into, int *blocks, MPI_Datatype *type)
{
    (void)type;
    for (pith_index block = 0; block < *blocks; ++block) {
        const uint64_t *added = (const uint64_t *)from + block * BLOCK_WORDS;
        uint64_t *words = (uint64_t *)into + block * BLOCK_WORDS;
        for (int k = 0; k < PITH_TO_CARRY_; ++k) {
            const pith_slot_ joined = pith_joined_slots_((pith_slot_){words[k], words[k + PITH_TO_CARRY_]},
                                                         (pith_slot_){added[k], added[k + PITH_TO_CARRY_]});
            words[k] = joined.word_;
            words[k + PITH_TO_CARRY_] = joined.carry_;
        }
    }
}

static pith_status join_replicas(const pith_sum_exchange *exchange, pith_queue *queue, pith_status status,
                                 const pith_scattered_view *sums)
{
    pith_mpi_partition *partition = exchange->partition;
    PITH_SCOPED(pith_view) *mirror = NULL;
    void *words = NULL;
    const pith_index blocks = status ? 0 : pith_view_describe(sums->bins)->count / BLOCK_WORDS;
    if (blocks > INT_MAX)
        status = pith_refuse("%s: '%s' has more than 2^35 reals", sums->kernel, sums->name);
    PITH_TRY(pith_mpi_check_in(partition, status ? status : fetch(queue, sums->bins, &mirror, &words), NULL));
    PITH_TRY(pith_mpi_check_same(sums->kernel, partition->comm, "the length of a SCATTER view",
                                 pith_view_describe(sums->view)->count));
    PITH_TRY(pith_mpi_check_same(sums->kernel, partition->comm, "the span of a SCATTER view", blocks));
    MPI_Datatype block = type_of_words(BLOCK_WORDS);
    MPI_Op join;
    MPI_Op_create(join_blocks, true, &join);
    MPI_Allreduce(MPI_IN_PLACE, words, (int)blocks, block, join, partition->comm);
    MPI_Op_free(&join);
    MPI_Type_free(&block);
    return pith_mpi_check_in(partition, send_back(queue, sums->bins, mirror), NULL);
}

pith_policy pith_mpi_replicated(pith_policy policy, pith_mpi_partition *partition)
{
    if (!partition)
        return (pith_policy){0};
    partition->replicas = (pith_sum_exchange){join_replicas, agree, .partition = partition};
    policy.exchange_ = &partition->replicas;
    return policy;
}

/* ---- Ghosts ---- */

/* Rows of bins: first those that arrive, then the ghosts' in the order of their arrival in an exchange. */
typedef struct {
    pith_view *rows, *mirror;
    void *words;
    int row_words;
} parcels;

static void parcels_drop(parcels *all)
{
    pith_view_release(all->rows);
    pith_view_release(all->mirror);
}

static pith_status pack(pith_queue *queue, const pith_mpi_halo *h, const pith_scattered_view *sums,
                        parcels *all)
{
    const pith_view_info *view = pith_view_describe(sums->view);
    const pith_index own = h->partition->info.count;
    PITH_TRY(pith_mpi_check_device(sums->kernel, queue, h, "halo"));
    if (h->begun)
        return pith_refuse("%s: the halo's exchange has not ended", sums->kernel);
    if (!view->contiguous || view->count != own + h->ghosts)
        return pith_refuse(
            "%s: '%s' (view '%s') must be contiguous, with %ld own rows and %ld ghosts, but has %ld elements",
            sums->kernel, sums->name, view->label, own, h->ghosts, view->count);
    all->row_words = sums->reals * PITH_SUM_WORDS_;
    PITH_TRY(pith_view_create(pith_queue_device(queue), "bins of ghosts", PITH_U64,
                              PITH_SHAPE((h->sent + h->ghosts) * all->row_words), &all->rows));
    PITH_TRY(pith_take_ghost_bins(
        queue, pith_range_2d(0, h->ghosts, 0, 3L * sums->reals), own, sums->reals, !h->order,
        h->order ? h->order : h->picks, sums->bins,
        PITH_WINDOW(all->rows, h->sent * all->row_words, PITH_U64, h->ghosts * all->row_words)));
    return fetch(queue, all->rows, &all->mirror, &all->words);
}

/* The messages of the halo's exchange, each the other way. */
static void pass_to_owners(const pith_mpi_halo *h, const parcels *all)
{
    MPI_Datatype row = type_of_words(all->row_words);
    for (int k = 0; k < h->info.receives + h->info.sends; ++k) {
        const pith_mpi_message message = h->messages[k];
        const bool sends = k < h->info.receives;
        uint64_t *first = (uint64_t *)all->words + ((sends ? h->sent : 0) + message.first) * all->row_words;
        if (sends)
            MPI_Isend(first, message.count, row, message.rank, PITH_TAG_BINS, h->partition->comm,
                      &h->requests[k]);
        else
            MPI_Irecv(first, message.count, row, message.rank, PITH_TAG_BINS, h->partition->comm,
                      &h->requests[k]);
    }
    MPI_Waitall(h->info.receives + h->info.sends, h->requests, MPI_STATUSES_IGNORE);
    MPI_Type_free(&row);
}

static pith_status join_rows(pith_queue *queue, const pith_mpi_halo *h, const pith_scattered_view *sums,
                             const parcels *all, pith_index pick, pith_index row, pith_index count)
{
    return pith_join_ghost_bins(
        queue, pith_range_2d(0, count, 0, 3L * sums->reals), sums->reals,
        PITH_WINDOW(h->picks, pick, PITH_I32, count),
        PITH_WINDOW(all->rows, row * all->row_words, PITH_U64, count * all->row_words), sums->bins);
}

static pith_status unpack(pith_queue *queue, const pith_mpi_halo *h, const pith_scattered_view *sums,
                          const parcels *all)
{
    PITH_TRY(send_back(queue, all->rows, all->mirror));
    PITH_TRY(join_rows(queue, h, sums, all, 0, 0, h->sent));
    return join_rows(queue, h, sums, all, h->sent, h->sent + h->received, h->ghosts - h->received);
}

static pith_status join_ghosts(const pith_sum_exchange *exchange, pith_queue *queue, pith_status status,
                               const pith_scattered_view *sums)
{
    const pith_mpi_halo *halo = exchange->halo;
    PITH_SCOPED(parcels) all = {0};
    PITH_TRY(pith_mpi_check_in(halo->partition, status ? status : pack(queue, halo, sums, &all), NULL));
    pass_to_owners(halo, &all);
    return pith_mpi_check_in(halo->partition, unpack(queue, halo, sums, &all), NULL);
}

pith_policy pith_mpi_assembled(pith_policy policy, pith_mpi_halo *halo)
{
    if (!halo)
        return (pith_policy){0};
    halo->owners = (pith_sum_exchange){join_ghosts, agree, halo, halo->partition};
    policy.exchange_ = &halo->owners;
    return policy;
}
