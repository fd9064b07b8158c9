/* Copies between any two views. Only packed bytes cross between memory spaces; layouts change within one. */
#include "algorithms/strided.h"
#include "runtime/core/fenv.h"
#include "runtime/core/hooks.h"
#include "runtime/core/recording.h"
#include "runtime/core/scoped.h"

#include <pith/copy.h>
#include <stdio.h>
#include <string.h>

static const char *shape_text(pith_shape shape, char text[160])
{
    int used = 0;
    for (int d = 0; d < shape.rank; ++d)
        used += snprintf(text + used, (size_t)(160 - used), "%s%ld", d ? ", " : "", shape.extent[d]);
    return text;
}

static pith_status check_pair(const pith_view *to, const pith_view *from)
{
    if (!to || !from)
        return pith_refuse("copying: the %s view is NULL", to ? "source" : "destination");
    if (!pith_is_view(to) || !pith_is_view(from))
        return pith_refuse("copying: the %s is not a view; pith_view_write and pith_view_read take a C array",
                           pith_is_view(to) ? "source" : "destination");
    const pith_view_info *a = &from->info, *b = &to->info;
    char first[160], second[160];
    if (a->type != b->type)
        return pith_refuse("cannot copy view '%s', of %s, to view '%s', of %s", a->label,
                           pith_type_name(a->type), b->label, pith_type_name(b->type));
    if (a->shape.rank != b->shape.rank ||
        memcmp(a->shape.extent, b->shape.extent, sizeof a->shape.extent) != 0)
        return pith_refuse("cannot copy view '%s', of shape (%s), to view '%s', of shape (%s)", a->label,
                           shape_text(a->shape, first), b->label, shape_text(b->shape, second));
    return PITH_OK;
}

static bool same_space(const pith_view *a, const pith_view *b)
{
    return a->info.host_memory ? b->info.host_memory : pith_can_use(a->info.device, b);
}

static bool same_elements(const pith_view *a, const pith_view *b)
{
    return same_space(a, b) && a->address.memory->base == b->address.memory->base &&
           a->address.offset == b->address.offset &&
           memcmp(a->info.stride, b->info.stride, sizeof a->info.stride) == 0;
}

/* The queue that works on a view's memory: `preferred` if it can. */
static pith_queue *queue_for(pith_queue *preferred, const pith_view *view)
{
    if (pith_can_use(preferred->device, view))
        return preferred;
    return pith_device_queue(view->info.host_memory ? pith_host() : view->info.device);
}

/* Packed in the order of `like`. */
static pith_status make_stage(pith_device *device, const pith_view *like, pith_view **stage)
{
    pith_view_options options = pith_packed_like(like);
    options.uninitialized = true;
    return pith_view_create_with(device, like->info.label, like->info.type, like->info.shape, &options,
                                 stage);
}

/* A GPU's own views are its memory and its pinned memory. Any other, the caller may touch at once, and no
 * driver promises to have read it by then. */
static bool can_stay_queued(const pith_queue *queue, const pith_view *to, const pith_view *from)
{
    return to->info.device == queue->device && from->info.device == queue->device;
}

/* A kernel can join its neighbours in a sequence, where a transfer cannot. */
static pith_status record_hop(pith_queue *queue, const pith_view *to, const pith_view *from)
{
    if (pith_can_use(queue->device, to) && pith_can_use(queue->device, from))
        return pith_copy_strided(queue, to, from);
    return can_stay_queued(queue, to, from) && pith_same_packing(to, from)
               ? pith_record_transfer(to, from)
               : pith_refuse_recording(
                     queue, "pith_copy between memories, unless one is pinned and both are contiguous,");
}

/* One hop that needs no stage: within a space, or of equally packed bytes between the host and a device. */
static pith_status hop(pith_queue *queue, const pith_view *to, const pith_view *from)
{
    PITH_DEFAULT_FENV;
    if (pith_is_recording(queue))
        return record_hop(queue, to, from);
    pith_queue *worker = queue_for(queue, to->info.host_memory ? from : to);
    if (worker != queue)
        PITH_TRY(pith_queue_fence(queue));
    pith_event *event = PITH_PROFILE(copy, worker, to, from);
    const pith_status status =
        pith_same_packing(to, from)
            ? worker->device->backend->transfer(worker, to->address, from->address, to->bytes)
            : pith_copy_strided(worker, to, from);
    pith_profile_end(event);
    PITH_TRY(status);
    return worker == queue && can_stay_queued(queue, to, from) ? PITH_OK : pith_queue_fence(worker);
}

/* NOLINTNEXTLINE(misc-no-recursion): each stage removes one of at most three obstacles */
static pith_status copy_on(pith_queue *queue, const pith_view *to, const pith_view *from)
{
    const bool crosses = !same_space(to, from);
    pith_device *place;
    if (!crosses ? pith_views_overlap(to, from) : !from->info.contiguous)
        place = queue_for(queue, from)->device;
    else if (crosses && !to->info.host_memory && !from->info.host_memory)
        place = pith_host();
    else if (crosses && !pith_same_packing(to, from))
        place = queue_for(queue, to)->device;
    else
        return hop(queue, to, from);

    PITH_SCOPED(pith_view) *stage = NULL;
    PITH_TRY(make_stage(place, from, &stage));
    PITH_TRY(copy_on(queue, stage, from));
    return copy_on(queue, to, stage);
}

pith_status pith_copy(pith_queue *queue, pith_view *to, pith_view *from)
{
    if (!queue)
        return pith_refuse_null("the queue");
    PITH_TRY(check_pair(to, from));
    if (!pith_can_use(queue->device, to) && !pith_can_use(queue->device, from))
        return pith_refuse("a queue of %s can use neither view '%s' nor view '%s'", queue->device->name,
                           from->info.label, to->info.label);
    if (to->info.count == 0 || same_elements(to, from))
        return PITH_OK;

    /* Another device's view may still be in use there, and no queue of this one would wait for that. */
    pith_device *other = to->info.device != queue->device ? to->info.device : from->info.device;
    if (other != queue->device && other->backend->wait)
        PITH_TRY(pith_device_fence(other));
    return copy_on(queue, to, from);
}

/* It would overtake the calls that have been recorded. */
static pith_status refuse_while_recording(const char *call)
{
    return pith_refuse_recording(pith_recorded_queue(), call);
}

pith_status pith_deep_copy(pith_view *to, pith_view *from)
{
    PITH_TRY(refuse_while_recording(__func__));
    PITH_TRY(check_pair(to, from));
    PITH_TRY(pith_device_fence(from->info.device));
    if (to->info.device != from->info.device)
        PITH_TRY(pith_device_fence(to->info.device));
    if (to->info.count == 0 || same_elements(to, from))
        return PITH_OK;
    const pith_view *leader = to->info.host_memory && !from->info.host_memory ? from : to;
    pith_queue *queue = queue_for(pith_device_queue(leader->info.device), leader);
    PITH_TRY(copy_on(queue, to, from));
    return pith_queue_fence(queue);
}

static pith_status check_values(const pith_view *view, pith_type type, pith_index count, const void *values)
{
    const char *given = pith_type_name(type);
    if (!view)
        return pith_refuse("the view is NULL");
    if (type != view->info.type)
        return pith_refuse("view '%s' holds %s, not %s", view->info.label, pith_type_name(view->info.type),
                           given ? given : "an unknown type");
    if (count != view->info.count)
        return pith_refuse("view '%s' has %ld elements, not %ld", view->info.label, view->info.count, count);
    if (!values && count > 0)
        return pith_refuse("the values for view '%s' are NULL", view->info.label);
    return PITH_OK;
}

pith_status pith_fill(pith_queue *queue, pith_view *view, pith_type type, const void *value)
{
    char place[32];
    if (!queue)
        return pith_refuse_null("the queue");
    PITH_TRY(check_values(view, type, view ? view->info.count : 0, value));
    if (!pith_can_use(queue->device, view))
        return pith_refuse("view '%s' is %s, so a queue of %s cannot fill it", view->info.label,
                           pith_view_whereabouts(view, place), queue->device->name);
    return view->info.count == 0 ? PITH_OK : pith_fill_strided(queue, view, value);
}

static pith_status copy_array(pith_view *view, pith_type type, pith_index count, void *values, bool into_view)
{
    PITH_TRY(refuse_while_recording(into_view ? "pith_view_write" : "pith_view_read"));
    PITH_TRY(check_values(view, type, count, values));
    PITH_SCOPED(pith_view) *array = NULL;
    PITH_TRY(pith_view_wrap(pith_host(), view->info.label, type, view->info.shape, NULL, values, &array));
    return into_view ? pith_deep_copy(view, array) : pith_deep_copy(array, view);
}

pith_status pith_view_write(pith_view *view, pith_type type, pith_index count, const void *values)
{
    return copy_array(view, type, count, (void *)values, true);
}

pith_status pith_view_read(pith_view *view, pith_type type, pith_index count, void *values)
{
    return copy_array(view, type, count, values, false);
}
