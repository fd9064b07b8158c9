/* Making a halo: every rank tells the owners which of their rows it wants. */
#include "mpi/halo.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    int *asked, *asked_at; /* for each rank, how many of its rows this one wants, and where they arrive */
    int *owed, *owed_at;   /* and how many it wants of this one's, and where they lie in the outbox */
    int32_t *rows;         /* those asked for, as their owners number them, in order of arrival */
    int32_t *order, *picks;
    bool in_order;
} plan;

static void plan_drop(plan *p)
{
    free(p->asked);
    free(p->rows);
    free(p->picks);
}

/* Open MPI 4 answers the query for its build, even where this control variable turns the support off. */
static bool open_mpi_has_cuda_off(void)
{
    static atomic_int known; /* 1 + the answer, since opening the tools interface is slow */
    int level, index, count;
    if (!known && MPI_T_init_thread(MPI_THREAD_SINGLE, &level) == MPI_SUCCESS) {
        MPI_T_cvar_handle handle;
        int64_t on = 1; /* wider than its type, which differs between releases */
        if (MPI_T_cvar_get_index("opal_cuda_support", &index) == MPI_SUCCESS &&
            MPI_T_cvar_handle_alloc(index, NULL, &handle, &count) == MPI_SUCCESS) {
            MPI_T_cvar_read(handle, &on);
            MPI_T_cvar_handle_free(&handle);
        }
        MPI_T_finalize();
        known = 1 + !on;
    }
    return known != 1;
}

/* Open MPI and MPICH both have this query, but not in every release. */
static bool mpi_takes_cuda_memory(void)
{
    const char *told = getenv("PITH_MPI_CUDA_AWARE");
    if (told && *told)
        return strcmp(told, "0") != 0;
    int (*query)(void);
    *(void **)&query = dlsym(RTLD_DEFAULT, "MPIX_Query_cuda_support");
    return query && query() == 1 && !open_mpi_has_cuda_off();
}

/* An MPI that has seen a device's memory keeps handles in its context until MPI_Finalize, and fails to close
 * them if the context has gone. So the first such device on each GPU stays open for good. */
static void keep_open(pith_device *device)
{
    enum { MAX_GPUS = 256 };
    static _Atomic(pith_device *) kept[MAX_GPUS];
    for (int k = 0; k < MAX_GPUS; ++k) {
        pith_device *other = NULL;
        if (atomic_compare_exchange_strong(&kept[k], &other, device))
            pith_bridge.device_retain(device);
        if (!other || strcmp(pith_device_describe(other)->name, pith_device_describe(device)->name) == 0)
            return;
    }
}

static pith_status check_request(const char *call, const pith_queue *queue,
                                 const pith_mpi_partition *partition, pith_type type, pith_index count,
                                 const pith_index *wanted)
{
    if (!queue || (count > 0 && !wanted))
        return pith_refuse("%s: %s is NULL", call, queue ? "wanted" : "the queue");
    if (pith_type_size(type) == 0)
        return pith_refuse("%s: %d is not a type", call, type);
    if (count < 0 || count > INT32_MAX)
        return pith_refuse("%s: a rank may want from 0 to %d rows, not %ld", call, INT32_MAX, count);
    if (partition->info.count > INT32_MAX)
        return pith_refuse("%s: a rank may own at most %d rows, not %ld", call, INT32_MAX,
                           partition->info.count);
    for (pith_index k = 0; k < count; ++k)
        if (wanted[k] < 0 || wanted[k] >= partition->info.rows)
            return pith_refuse("%s: wanted[%ld] is %ld, outside the %ld rows", call, k, wanted[k],
                               partition->info.rows);
    return PITH_OK;
}

/* A counting sort by owner. */
static pith_status sort_wanted(pith_mpi_halo *h, const pith_index *wanted, plan *p)
{
    const pith_mpi_partition *partition = h->partition;
    const size_t ranks = (size_t)partition->info.ranks, self = (size_t)partition->info.rank;
    PITH_TRY(PITH_ALLOCATE(p->asked, 4 * (pith_index)ranks));
    PITH_TRY(PITH_ALLOCATE(p->rows, 2 * h->ghosts));
    p->asked_at = p->asked + ranks;
    p->owed = p->asked + 2 * ranks;
    p->owed_at = p->asked + 3 * ranks;
    p->order = p->rows + h->ghosts;

    for (pith_index k = 0; k < h->ghosts; ++k)
        ++p->asked[pith_mpi_owner(partition, wanted[k])];
    for (size_t r = 0; r < ranks; ++r) {
        p->asked_at[r] = (int)h->received;
        h->received += r == self ? 0 : p->asked[r];
    }
    p->asked_at[self] = (int)h->received;
    memset(p->asked, 0, ranks * sizeof *p->asked);
    p->in_order = true;
    for (pith_index k = 0; k < h->ghosts; ++k) {
        const int owner = pith_mpi_owner(partition, wanted[k]);
        p->order[k] = p->asked_at[owner] + p->asked[owner]++;
        p->rows[p->order[k]] = (int32_t)(wanted[k] - partition->starts[owner]);
        p->in_order &= p->order[k] == k;
    }
    p->asked[self] = 0;
    return PITH_OK;
}

static pith_status list_messages(const char *call, pith_mpi_halo *h, plan *p)
{
    const int ranks = h->partition->info.ranks;
    for (int r = 0; r < ranks; ++r) {
        p->owed_at[r] = (int)h->sent;
        h->sent += p->owed[r];
        if (h->sent > INT32_MAX)
            return pith_refuse("%s: a rank may send at most %d rows", call, INT32_MAX);
        h->info.receives += p->asked[r] > 0;
        h->info.sends += p->owed[r] > 0;
    }
    h->info.sent_bytes = h->sent * pith_type_size(h->type);
    h->info.received_bytes = h->received * pith_type_size(h->type);

    const pith_index messages = h->info.receives + h->info.sends, kept = h->ghosts - h->received;
    PITH_TRY(PITH_ALLOCATE(h->messages, messages));
    PITH_TRY(PITH_ALLOCATE(h->requests, messages)); /* NOLINT(bugprone-sizeof-expression) */
    PITH_TRY(PITH_ALLOCATE(p->picks, h->sent + kept));
    memcpy(p->picks + h->sent, p->rows + h->received, (size_t)kept * sizeof *p->picks);
    pith_mpi_message *receiving = h->messages, *sending = h->messages + h->info.receives;
    for (int r = 0; r < ranks; ++r) {
        if (p->asked[r] > 0)
            *receiving++ = (pith_mpi_message){r, p->asked_at[r], p->asked[r]};
        if (p->owed[r] > 0)
            *sending++ = (pith_mpi_message){r, p->owed_at[r], p->owed[r]};
    }
    return PITH_OK;
}

static pith_status make_indices(pith_device *device, const char *label, pith_index count,
                                const int32_t *indices, pith_view **view)
{
    PITH_TRY(pith_view_create(device, label, PITH_I32, PITH_SHAPE(count), view));
    return pith_view_write(*view, PITH_I32, count, indices);
}

static pith_status make_box(const pith_mpi_halo *h, const char *label, pith_index count, bool pinned,
                            pith_view **box)
{
    return pith_view_create_with(h->device, label, h->type, PITH_SHAPE(count),
                                 &(pith_view_options){.pinned = pinned}, box);
}

static pith_status make_views(pith_mpi_halo *h, const plan *p)
{
    const pith_device_info *device = pith_device_describe(h->device);
    const bool direct = strcmp(device->backend, "cuda") == 0 && mpi_takes_cuda_memory();
    if (direct)
        keep_open(h->device);
    h->info.staged = !device->host_memory && !direct;
    PITH_TRY(make_indices(h->device, "halo's picks", h->sent + h->ghosts - h->received, p->picks, &h->picks));
    if (!p->in_order)
        PITH_TRY(make_indices(h->device, "halo's order", h->ghosts, p->order, &h->order));
    PITH_TRY(make_box(h, "halo's outbox", h->sent, false, &h->outbox));
    PITH_TRY(make_box(h, "halo's inbox", p->in_order ? h->received : h->ghosts, false, &h->inbox));
    if (h->info.staged) {
        PITH_TRY(make_box(h, "halo's pinned outbox", h->sent, true, &h->pinned_outbox));
        PITH_TRY(make_box(h, "halo's pinned inbox", h->received, true, &h->pinned_inbox));
    }
    return device->host_memory ? PITH_OK : pith_queue_create(h->device, &h->copy_queue);
}

/* Goes on from a plan that every rank has sorted. */
static pith_status tell_owners(const char *call, pith_mpi_halo *h, plan *p)
{
    MPI_Comm comm = h->partition->comm;
    PITH_TRY(pith_mpi_check_same(call, comm, "the size of the type", pith_type_size(h->type)));
    h->tag = PITH_TAG_HALOS + (int)(h->partition->halos++ % (PITH_TAG_END - PITH_TAG_HALOS));
    MPI_Type_contiguous((int)pith_type_size(h->type), MPI_BYTE, &h->element);
    MPI_Type_commit(&h->element);
    MPI_Alltoall(p->asked, 1, MPI_INT, p->owed, 1, MPI_INT, comm);
    PITH_TRY(pith_agreed(comm, list_messages(call, h, p)));
    MPI_Alltoallv(p->rows, p->asked, p->asked_at, MPI_INT32_T, p->picks, p->owed, p->owed_at, MPI_INT32_T,
                  comm);
    return pith_agreed(comm, make_views(h, p));
}

static pith_status plan_locally(const char *call, pith_queue *queue, pith_mpi_partition *partition,
                                pith_type type, pith_index count, const pith_index *wanted, pith_mpi_halo **h,
                                plan *p)
{
    PITH_TRY(check_request(call, queue, partition, type, count, wanted));
    PITH_TRY(PITH_ALLOCATE(*h, 1));
    **h = (pith_mpi_halo){.partition = pith_mpi_partition_retain(partition),
                          .device = pith_queue_device(queue),
                          .type = type,
                          .ghosts = count,
                          .element = MPI_DATATYPE_NULL};
    return sort_wanted(*h, wanted, p);
}

pith_status pith_mpi_halo_create(pith_queue *queue, pith_mpi_partition *partition, pith_type type,
                                 pith_index count, const pith_index *wanted, pith_mpi_halo **halo)
{
    if (halo)
        *halo = NULL;
    if (!partition)
        return pith_refuse_null("the partition");
    PITH_SCOPED(pith_mpi_halo) *h = NULL;
    PITH_SCOPED(plan) p = {0};
    PITH_TRY(pith_agreed(partition->comm,
                         halo ? plan_locally(__func__, queue, partition, type, count, wanted, &h, &p)
                              : pith_refuse_null("the place for the halo")));
    PITH_TRY(tell_owners(__func__, h, &p));
    *halo = PITH_KEEP(h);
    return PITH_OK;
}

void pith_mpi_halo_destroy(pith_mpi_halo *halo)
{
    if (!halo)
        return;
    if (halo->begun)
        pith_mpi_halo_end(halo);
    pith_queue_destroy(halo->copy_queue);
    pith_view *views[] = {halo->picks, halo->order,         halo->outbox,
                          halo->inbox, halo->pinned_outbox, halo->pinned_inbox};
    for (size_t k = 0; k < sizeof views / sizeof(pith_view *); ++k)
        pith_view_release(views[k]);
    if (halo->element != MPI_DATATYPE_NULL && pith_mpi_is_running())
        MPI_Type_free(&halo->element);
    pith_mpi_partition_release(halo->partition);
    free(halo->messages);
    free(halo->requests);
    free(halo);
}

const pith_mpi_halo_info *pith_mpi_halo_describe(const pith_mpi_halo *halo)
{
    return halo ? &halo->info : NULL;
}
