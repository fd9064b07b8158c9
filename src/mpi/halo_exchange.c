/* Exchanging a halo. On a CPU the messages leave at the beginning, and travel while the caller computes. On a
 * GPU the beginning only queues the packing, and the host passes the messages at the end, while the device is
 * busy with what the caller queued in between. */
#include "algorithms/operands.h"
#include "mpi/halo.h"
#include "mpi/gather.h"

/* After a failure the messages still need somewhere to go. */
static pith_view *arrivals(const pith_mpi_halo *h)
{
    return h->order || !h->target ? h->inbox : h->target;
}

static char *element_of(const pith_view *box, int k)
{
    return pith_pointer(box->address) + k * box->element_bytes;
}

static void post_messages(pith_mpi_halo *h)
{
    const pith_view *inbox = h->info.staged ? h->pinned_inbox : arrivals(h);
    const pith_view *outbox = h->info.staged ? h->pinned_outbox : h->outbox;
    for (int k = 0; k < h->info.receives + h->info.sends; ++k) {
        const pith_mpi_link link = h->links[k];
        if (k < h->info.receives)
            MPI_Irecv(element_of(inbox, link.first), link.count, h->element, link.rank, h->tag,
                      h->partition->comm, &h->requests[k]);
        else
            MPI_Isend(element_of(outbox, link.first), link.count, h->element, link.rank, h->tag,
                      h->partition->comm, &h->requests[k]);
    }
}

static bool has_neighbours(const pith_mpi_halo *h)
{
    return h->info.receives + h->info.sends > 0;
}

static pith_status pack(pith_mpi_halo *h, pith_view *x)
{
    pith_view kept = pith_view_window(arrivals(h), h->received, h->type, h->ghosts - h->received);
    pith_status status = pith_mpi_gather(h->queue, h->outbox, &kept, x, h->picks);
    if (!status && h->courier && has_neighbours(h))
        status = pith_queue_after(h->courier, h->queue);
    if (!status && h->info.staged)
        status = pith_copy(h->courier, h->pinned_outbox, h->outbox);
    return status;
}

static pith_status unpack(pith_mpi_halo *h)
{
    pith_view received = pith_view_window(arrivals(h), 0, h->type, h->received);
    const pith_status status = h->info.staged ? pith_copy(h->queue, &received, h->pinned_inbox) : PITH_OK;
    return status || !h->order ? status : pith_mpi_gather(h->queue, h->target, NULL, h->inbox, h->order);
}

pith_status pith_mpi_halo_start(pith_queue *queue, pith_mpi_halo *halo, pith_status checked, pith_view *x,
                                pith_view *ghosts)
{
    halo->begun = true;
    halo->queue = queue;
    halo->target = checked ? NULL : pith_view_retain(ghosts);
    const pith_status status = checked ? checked : pack(halo, x);
    if (!halo->courier)
        post_messages(halo);
    return status;
}

pith_status pith_mpi_halo_finish(pith_mpi_halo *halo)
{
    pith_status status = PITH_OK;
    if (halo->courier && has_neighbours(halo)) {
        status = pith_queue_fence(halo->courier);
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

static pith_status check_exchange(const char *call, const pith_queue *queue, const pith_mpi_halo *h,
                                  const pith_view *x, const pith_view *ghosts)
{
    if (pith_mpi_check_part(call, queue, h->partition, "x", x, PITH_ANY_TYPE) ||
        pith_check_array(call, queue, "ghosts", ghosts, PITH_ANY_TYPE))
        return PITH_ERROR_ARGUMENT;
    if (!pith_can_use(queue->device, h->outbox))
        return pith_refuse("%s: the halo was made for another device than the queue's", call);
    if (x->info.type != h->type || ghosts->info.type != h->type)
        return pith_refuse("%s: x holds %s and ghosts %s, but the halo was made for %s", call,
                           pith_type_name(x->info.type), pith_type_name(ghosts->info.type),
                           pith_type_name(h->type));
    if (ghosts->info.count != h->ghosts)
        return pith_refuse("%s: ghosts (view '%s') has %ld elements, but %ld rows are wanted", call,
                           ghosts->info.label, ghosts->info.count, h->ghosts);
    return pith_views_overlap(x, ghosts) ? pith_refuse("%s: x and ghosts overlap", call) : PITH_OK;
}

pith_status pith_mpi_halo_begin(pith_queue *queue, pith_mpi_halo *halo, pith_view *x, pith_view *ghosts)
{
    if (!halo)
        return pith_refuse_null("the halo");
    const pith_status status =
        halo->begun
            ? pith_refuse("%s: the previous exchange has not ended", __func__)
            : pith_mpi_halo_start(queue, halo, check_exchange(__func__, queue, halo, x, ghosts), x, ghosts);
    return pith_distributed_hold(&halo->partition->rows.base, status);
}

pith_status pith_mpi_halo_end(pith_mpi_halo *halo)
{
    if (!halo)
        return pith_refuse_null("the halo");
    const pith_status status =
        halo->begun ? pith_mpi_halo_finish(halo) : pith_refuse("%s: no exchange has begun", __func__);
    return pith_distributed_hold(&halo->partition->rows.base, status);
}
