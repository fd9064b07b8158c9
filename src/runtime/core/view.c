/* The life of a view and of its storage. */
#include "runtime/core/view.h"

#include "runtime/core/fenv.h"
#include "runtime/core/hooks.h"
#include "runtime/core/scoped.h"
#include "runtime/core/status.h"
#include "runtime/core/types.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void release_storage(pith_storage *storage)
{
    if (--storage->references > 0)
        return;
    pith_device *device = storage->memory.device;
    pith_device_wait(device);
    if (!storage->borrowed) {
        pith_profile_releasing(storage);
        pith_memory_release(&storage->memory);
    }
    free(storage);
    pith_device_release(device);
}

static pith_status make_view(pith_storage *storage, const pith_geometry *geometry, pith_index offset,
                             pith_view **view)
{
    pith_view *made = calloc(1, sizeof *made);
    if (!made)
        return pith_out_of_memory();
    made->info = (pith_view_info){.label = storage->label,
                                  .device = storage->memory.device,
                                  .type = geometry->type,
                                  .shape = geometry->shape,
                                  .count = 1,
                                  .host_memory = storage->memory.on_host};
    pith_index reach = 1;
    for (int d = 0; d < geometry->shape.rank; ++d) {
        made->info.stride[d] = geometry->stride[d];
        made->axes[d] = (pith_axis_){geometry->shape.extent[d], geometry->stride[d]};
        made->held[d] = (pith_span_){0, geometry->shape.extent[d]};
        made->info.count *= geometry->shape.extent[d];
        reach += geometry->shape.extent[d] > 1 ? (geometry->shape.extent[d] - 1) * geometry->stride[d] : 0;
    }
    made->info.contiguous = made->info.count == 0 || made->info.count == reach;
    made->element_bytes = pith_type_size(geometry->type);
    made->bytes = made->info.count == 0 ? 0 : reach * made->element_bytes;
    made->address = (pith_address){&storage->memory, offset};
    made->is_column_major = geometry->is_column_major;
    made->tag = PITH_VIEW_TAG;
    made->storage = storage;
    made->references = 1;
    ++storage->references;
    *view = made;
    return PITH_OK;
}

pith_status pith_view_derive(const pith_view *view, const pith_geometry *geometry, pith_index offset,
                             pith_view **derived)
{
    return make_view(view->storage, geometry, view->address.offset + offset, derived);
}

pith_status pith_view_duplicate(const pith_view *view, pith_view **copy)
{
    PITH_TRY(PITH_ALLOCATE(*copy, 1));
    memcpy(*copy, view, sizeof *view);
    (*copy)->references = 1;
    ++view->storage->references;
    return PITH_OK;
}

/* Takes over `memory`, even on failure. */
static pith_status adopt(pith_memory memory, bool borrowed, const char *label, const pith_geometry *geometry,
                         pith_view **view)
{
    pith_storage *storage = malloc(sizeof *storage + strlen(label) + 1);
    if (!storage) {
        if (!borrowed)
            pith_memory_release(&memory);
        return pith_out_of_memory();
    }
    storage->references = 1;
    storage->memory = memory;
    storage->borrowed = borrowed;
    memcpy(storage->label, label, strlen(label) + 1);
    if (!borrowed)
        pith_profile_allocated(storage);
    pith_device_retain(memory.device);
    const pith_status status = make_view(storage, geometry, 0, view);
    release_storage(storage);
    return status; /* NOLINT(clang-analyzer-unix.Malloc): it cannot follow the count of references */
}

/* Finishes before it returns, so that any queue may use the memory next. */
static pith_status zero(const char *label, const pith_memory *memory)
{
    PITH_DEFAULT_FENV;
    pith_queue *queue =
        &(memory->on_host && !memory->device->info.host_memory ? pith_host() : memory->device)->queue;
    const pith_backend *backend = queue->device->backend;
    pith_event *event = PITH_PROFILE(zero, queue, label, memory);
    const pith_status status = backend->zero(queue, memory);
    pith_profile_end(event);
    return status || !backend->wait ? status : backend->wait(queue);
}

static const pith_view_options default_options;

pith_status pith_view_create_with(pith_device *device, const char *label, pith_type type, pith_shape shape,
                                  const pith_view_options *options, pith_view **view)
{
    if (view)
        *view = NULL;
    if (!device || !label || !view)
        return pith_refuse("creating a view: %s is NULL", !device  ? "the device"
                                                          : !label ? "the label"
                                                                   : "the place for it");
    options = options ? options : &default_options;
    pith_geometry geometry;
    pith_index bytes;
    PITH_TRY(pith_lay_out(label, type, shape, options, &geometry, &bytes));
    pith_memory memory;
    PITH_TRY(
        pith_in_context(pith_memory_allocate(device, bytes, options->pinned, &memory), "view '%s'", label));
    PITH_SCOPED(pith_view) *made = NULL;
    PITH_TRY(adopt(memory, false, label, &geometry, &made));
    if (!options->uninitialized)
        /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): it does not see a scoped variable's release */
        PITH_TRY(pith_in_context(zero(label, &memory), "view '%s'", label));
    *view = PITH_KEEP(made);
    return PITH_OK;
}

pith_status pith_view_create(pith_device *device, const char *label, pith_type type, pith_shape shape,
                             pith_view **view)
{
    return pith_view_create_with(device, label, type, shape, NULL, view);
}

pith_status pith_view_wrap(pith_device *device, const char *label, pith_type type, pith_shape shape,
                           const pith_view_options *options, void *data, pith_view **view)
{
    PITH_DEFAULT_FENV;
    if (view)
        *view = NULL;
    if (!device || !label || !view)
        return pith_refuse_null(!device ? "the device" : !label ? "the label" : "the place for the view");
    pith_geometry geometry;
    pith_memory memory = {.device = device, .on_host = device->info.host_memory, .base = data};
    PITH_TRY(
        pith_lay_out(label, type, shape, options ? options : &default_options, &geometry, &memory.bytes));
    if (!memory.on_host && !device->backend->accept)
        return pith_refuse("view '%s': %s cannot use the caller's memory; wrap it on pith_host() and copy",
                           label, device->name);
    if (!data && memory.bytes > 0)
        return pith_refuse("view '%s': the memory to wrap is NULL", label);
    if ((uintptr_t)data % (uintptr_t)pith_type_alignment(type) != 0)
        return pith_refuse("view '%s': %s needs an address that is a multiple of %ld", label,
                           pith_type_name(type), pith_type_alignment(type));
    if (!memory.on_host && memory.bytes > 0)
        PITH_TRY(pith_in_context(device->backend->accept(&memory), "view '%s'", label));
    return adopt(memory, true, label, &geometry, view);
}

pith_status pith_view_mirror(pith_view *view, pith_device *device, pith_view **mirror)
{
    if (mirror)
        *mirror = NULL;
    if (!view || !device || !mirror)
        return pith_refuse_null(!view ? "the view" : !device ? "the device" : "the place for the mirror");
    if (pith_can_use(device, view)) {
        *mirror = pith_view_retain(view);
        return PITH_OK;
    }
    const pith_view_options packed = pith_packed_like(view);
    return pith_view_create_with(device, view->info.label, view->info.type, view->info.shape, &packed,
                                 mirror);
}

pith_view *pith_view_retain(pith_view *view)
{
    if (view)
        ++view->references;
    return view;
}

void pith_view_release(pith_view *view)
{
    if (!view || --view->references > 0)
        return;
    release_storage(view->storage);
    free(view);
}

const pith_view_info *pith_view_describe(const pith_view *view)
{
    return view ? &view->info : NULL;
}

const char *pith_view_whereabouts(const pith_view *view, char buffer[32])
{
    snprintf(buffer, 32, "on %s", view->info.device->name);
    return view->info.host_memory ? "in host memory" : buffer;
}

pith_status pith_view_host_pointer(const pith_view *view, void **data)
{
    if (!view || !data)
        return pith_refuse_null(view ? "the place for the pointer" : "the view");
    if (!view->info.host_memory)
        return pith_refuse(
            "view '%s' is on %s, where the host cannot reach it; copy it to a mirror on pith_host()",
            view->info.label, view->info.device->name);
    *data = pith_pointer(view->address);
    return PITH_OK;
}
