/* Exchanging a halo. On a CPU the messages leave at the beginning, and travel while the caller computes. On a
 * GPU the beginning only queues the packing, and the host passes the messages at the end, while the device is
 * busy with what the caller queued in between. */
#include "mpi/gather.h"
#include "mpi/halo.h"

/* After a failure the messages still need somewhere to go. */
static pith_view *arrivals(const pith_mpi_halo *h)
{
    return h->order || !h->target ? h->inbox : h->target;
}

static char *element_of(const pith_view *box, int k)
{
    const pith_view_info *info = pith_view_describe(box);
    void *first = NULL;
    (info->host_memory ? pith_view_host_pointer : pith_view_cuda_pointer)(box, &first);
    return (char *)first + k * pith_type_size(info->type);
}

static void post_messages(pith_mpi_halo *h)
{
    const pith_view *inbox = h->info.staged ? h->pinned_inbox : arrivals(h);
    const pith_view *outbox = h->info.staged ? h->pinned_outbox : h->outbox;
    for (int k = 0; k < h->info.receives + h->info.sends; ++k) {
        const pith_mpi_message message = h->messages[k];
        if (k < h->info.receives)
            MPI_Irecv(element_of(inbox, message.first), message.count, h->element, message.rank, h->tag,
                      h->partition->comm, &h->requests[k]);
        else
            MPI_Isend(element_of(outbox, message.first), message.count, h->element, message.rank, h->tag,
                      h->partition->comm, &h->requests[k]);
    }
}

static bool has_neighbours(const pith_mpi_halo *h)
{
    return h->info.receives + h->info.sends > 0;
}

static pith_status pack(pith_mpi_halo *h, pith_view *x)
{
    pith_view *kept = PITH_WINDOW(arrivals(h), h->received, h->type, h->ghosts - h->received);
    if (h->pack) {
        PITH_TRY(h->pack(h->packer, h->queue, PITH_WINDOW(h->picks, 0, PITH_I32, h->sent), h->outbox));
        PITH_TRY(h->pack(h->packer, h->queue,
                         PITH_WINDOW(h->picks, h->sent, PITH_I32, h->ghosts - h->received), kept));
    } else {
        PITH_TRY(pith_mpi_gather(h->queue, h->outbox, kept, x, h->picks));
    }
    if (h->copy_queue && has_neighbours(h))
        PITH_TRY(pith_queue_after(h->copy_queue, h->queue));
    return h->info.staged ? pith_copy(h->copy_queue, h->pinned_outbox, h->outbox) : PITH_OK;
}

static pith_status unpack(pith_mpi_halo *h)
{
    if (h->info.staged)
        PITH_TRY(pith_copy(h->queue, PITH_WINDOW(arrivals(h), 0, h->type, h->received), h->pinned_inbox));
    return h->order ? pith_mpi_gather(h->queue, h->target, NULL, h->inbox, h->order) : PITH_OK;
}

pith_status pith_mpi_halo_start(pith_queue *queue, pith_mpi_halo *halo, pith_status checked, pith_view *x,
                                pith_view *ghosts)
{
    halo->begun = true;
    halo->queue = queue;
    halo->target = checked ? NULL : pith_view_retain(ghosts);
    const pith_status status = checked ? checked : pack(halo, x);
    if (!halo->copy_queue)
        post_messages(halo);
    return status;
}

pith_status pith_mpi_halo_finish(pith_mpi_halo *halo)
{
    pith_status status = PITH_OK;
    if (halo->copy_queue && has_neighbours(halo)) {
        status = pith_queue_fence(halo->copy_queue);
        post_messages(halo);
    }
    MPI_Waitall(halo->info.receives + halo->info.sends, halo->requests, MPI_STATUSES_IGNORE);
    if (!status && halo->target)
        status = unpack(halo);
    pith_view_release(halo->target);
    halo->target = NULL;
    halo->begun = false;
    return status;
}

pith_status pith_mpi_check_device(const char *call, pith_queue *queue, const pith_mpi_halo *halo,
                                  const char *what)
{
    const pith_device *device = pith_queue_device(queue);
    if (device == halo->device ||
        (pith_device_describe(device)->host_memory && pith_view_describe(halo->outbox)->host_memory))
        return PITH_OK;
    return pith_refuse("%s: the %s was made for another device than the queue's", call, what);
}

static pith_status check_exchange(const char *call, pith_queue *queue, const pith_mpi_halo *h,
                                  const pith_view *x, const pith_view *ghosts)
{
    PITH_TRY(pith_mpi_check_part(call, queue, h->partition, "x", x, pith_bridge.any_type));
    PITH_TRY(pith_bridge.check_array(call, queue, "ghosts", ghosts, pith_bridge.any_type));
    PITH_TRY(pith_mpi_check_device(call, queue, h, "halo"));
    const pith_view_info *from = pith_view_describe(x), *to = pith_view_describe(ghosts);
    if (from->type != h->type || to->type != h->type)
        return pith_refuse("%s: x holds %s and ghosts %s, but the halo was made for %s", call,
                           pith_type_name(from->type), pith_type_name(to->type), pith_type_name(h->type));
    if (to->count != h->ghosts)
        return pith_refuse("%s: ghosts (view '%s') has %ld elements, but %ld rows are wanted", call,
                           to->label, to->count, h->ghosts);
    return pith_bridge.views_overlap(x, ghosts) ? pith_refuse("%s: x and ghosts overlap", call) : PITH_OK;
}

pith_status pith_mpi_halo_begin(pith_queue *queue, pith_mpi_halo *halo, pith_view *x, pith_view *ghosts)
{
    if (!halo)
        return pith_refuse_null("the halo");
    const pith_status status =
        halo->begun
            ? pith_refuse("%s: the previous exchange has not ended", __func__)
            : pith_mpi_halo_start(queue, halo, check_exchange(__func__, queue, halo, x, ghosts), x, ghosts);
    return pith_mpi_defer(halo->partition, status);
}

pith_status pith_mpi_halo_end(pith_mpi_halo *halo)
{
    if (!halo)
        return pith_refuse_null("the halo");
    const pith_status status =
        halo->begun ? pith_mpi_halo_finish(halo) : pith_refuse("%s: no exchange has begun", __func__);
    return pith_mpi_defer(halo->partition, status);
}
