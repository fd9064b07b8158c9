/* Queues and fences. */
#include "runtime/core/backend.h"
#include "runtime/core/fenv.h"
#include "runtime/core/hooks.h"
#include "runtime/core/scoped.h"
#include "runtime/core/sequence.h"
#include "runtime/core/workspace.h"

#include <stdlib.h>

pith_queue *pith_device_queue(pith_device *device)
{
    return device ? &device->queue : NULL;
}

pith_device *pith_queue_device(pith_queue *queue)
{
    return queue ? queue->device : NULL;
}

pith_status pith_queue_add(pith_queue wanted, pith_queue **queue)
{
    PITH_DEFAULT_FENV;
    pith_device *device = wanted.device;
    PITH_HEAP pith_queue *made = NULL;
    PITH_TRY(PITH_ALLOCATE(made, 1));
    *made = wanted;
    made->tag = PITH_QUEUE_TAG;
    if (device->backend->open_queue)
        PITH_TRY(device->backend->open_queue(made));
    pith_device_retain(device);
    pith_lock(&device->queues_lock);
    made->next = device->queue.next;
    device->queue.next = made;
    pith_unlock(&device->queues_lock);
    *queue = PITH_KEEP(made);
    return PITH_OK;
}

pith_status pith_queue_create(pith_device *device, pith_queue **queue)
{
    if (queue)
        *queue = NULL;
    if (!device || !queue)
        return pith_refuse_null(device ? "the place for the queue" : "the device");
    return pith_queue_add((pith_queue){.device = device}, queue);
}

void pith_queue_destroy(pith_queue *queue)
{
    PITH_DEFAULT_FENV;
    if (!queue || queue == &queue->device->queue)
        return;
    pith_device *device = queue->device;
    if (pith_is_recording(queue))
        pith_sequence_destroy(PITH_KEEP(pith_recording));
    if (device->backend->wait)
        device->backend->wait(queue);

    pith_lock(&device->queues_lock);
    pith_queue *before = &device->queue;
    while (before->next != queue)
        before = before->next;
    before->next = queue->next;
    pith_unlock(&device->queues_lock);

    pith_profile_forget_queue(queue);
    pith_queue_drop_spare(queue);
    if (device->backend->close_queue)
        device->backend->close_queue(queue);
    free(queue);
    pith_device_release(device);
}

static pith_status wait_and_report(pith_queue *queue)
{
    PITH_DEFAULT_FENV;
    const pith_backend *backend = queue->device->backend;
    if (!backend->wait)
        return PITH_OK;
    PITH_TRY(backend->wait(queue));
    return backend->report(queue);
}

pith_status pith_queue_fence(pith_queue *queue)
{
    if (!queue)
        return pith_refuse_null("the queue");
    PITH_TRY(pith_refuse_recording(queue, __func__));
    pith_event *event = PITH_PROFILE(fence, queue, __func__);
    const pith_status status = wait_and_report(queue);
    pith_profile_end(event);
    return status;
}

/* Goes on after a failure, so that every queue has been waited for. The message is the last failure's. */
static pith_status on_each_queue(pith_device *device, pith_status (*action)(pith_queue *))
{
    pith_status status = PITH_OK;
    pith_lock(&device->queues_lock);
    for (pith_queue *queue = &device->queue; queue; queue = queue->next) {
        const pith_status latest = action(queue);
        status = latest ? latest : status;
    }
    pith_unlock(&device->queues_lock);
    return status;
}

pith_status pith_device_fence(pith_device *device)
{
    if (!device)
        return pith_refuse_null("the device");
    if (pith_recording && pith_recording->device == device)
        return pith_refuse_recording(pith_recording->queue, __func__);
    pith_event *event = PITH_PROFILE(fence, &device->queue, __func__);
    const pith_status status = on_each_queue(device, wait_and_report);
    pith_profile_end(event);
    return status;
}

void pith_device_wait(pith_device *device)
{
    PITH_DEFAULT_FENV;
    if (device->backend->wait)
        on_each_queue(device, device->backend->wait);
}

pith_status pith_queue_after(pith_queue *queue, pith_queue *other)
{
    PITH_DEFAULT_FENV;
    if (!queue || !other)
        return pith_refuse_null("a queue");
    PITH_TRY(pith_refuse_recording(queue, __func__));
    PITH_TRY(pith_refuse_recording(other, __func__));
    if (queue->device != other->device || !queue->device->backend->after)
        return pith_queue_fence(other);
    if (other->exposed)
        queue->exposed = true;
    return queue == other ? PITH_OK : queue->device->backend->after(queue, other);
}
