/* Sharing streams and memory with the user's own CUDA code. */
#include "runtime/backends/cuda/device.h"

pith_status pith_queue_wrap_cuda(pith_device *device, void *stream, pith_queue **queue)
{
    if (queue)
        *queue = NULL;
    if (!device || !queue)
        return pith_refuse_null(device ? "the place for the queue" : "the device");
    if (device->backend != &pith_cuda_backend)
        return pith_refuse("%s cannot run on a CUDA stream", device->name);
    return pith_queue_add((pith_queue){.device = device, .stream = stream, .borrowed = true, .exposed = true},
                          queue);
}

pith_status pith_queue_cuda_stream(pith_queue *queue, void **stream)
{
    if (!queue || !stream)
        return pith_refuse_null(queue ? "the place for the stream" : "the queue");
    if (queue->device->backend != &pith_cuda_backend)
        return pith_refuse("a queue of %s has no CUDA stream", queue->device->name);
    queue->exposed = true;
    *stream = queue->stream;
    return PITH_OK;
}

pith_status pith_view_cuda_pointer(const pith_view *view, void **data)
{
    char place[32];
    if (!view || !data)
        return pith_refuse_null(view ? "the place for the pointer" : "the view");
    if (view->info.host_memory || view->info.device->backend != &pith_cuda_backend)
        return pith_refuse("view '%s' is %s, not on a CUDA device", view->info.label,
                           pith_view_whereabouts(view, place));
    *data = pith_pointer(view->address);
    return PITH_OK;
}
