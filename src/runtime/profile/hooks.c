/* Describes the library's calls as events. */
#include "runtime/profile/session.h"
#include "runtime/profile/threads.h"
#include "runtime/profile/tracks.h"

#include <pith/profile.h>
#include <stdio.h>
#include <string.h>

static pith_event described(pith_event_kind kind, const char *name, const pith_device *device,
                            pith_index size)
{
    pith_event event = {.kind = kind, .name = pith_name_of(name), .size = size};
    memcpy(event.device, device->name, sizeof event.device);
    return event;
}

pith_event *pith_profile_kernel(pith_queue *queue, const pith_launch *launch)
{
    pith_event event =
        described(PITH_EVENT_KERNEL, launch->kernel->name, queue->device, launch->domain.count);
    event.kernel = launch->kernel;
    return pith_event_open(&event, queue);
}

/* "x (host -> cuda:0)", with both labels if they differ, and the spaces only if those do. */
pith_event *pith_profile_copy(pith_queue *queue, const pith_view *to, const pith_view *from)
{
    const char *to_space = pith_space_name(to->address.memory);
    const char *from_space = pith_space_name(from->address.memory);
    const bool renames = strcmp(to->info.label, from->info.label) != 0;
    char name[3 * sizeof(pith_name)], route[2 * PITH_DEVICE_NAME_BYTES + 8] = "";
    if (strcmp(to_space, from_space) != 0)
        snprintf(route, sizeof route, " (%s -> %s)", from_space, to_space);
    snprintf(name, sizeof name, "%.*s%s%.*s%s", (int)sizeof(pith_name), from->info.label,
             renames ? " -> " : "", renames ? (int)sizeof(pith_name) : 0, to->info.label, route);

    pith_event event = described(PITH_EVENT_COPY, name, queue->device, to->info.count * to->element_bytes);
    event.to = to;
    event.from = from;
    return pith_event_open(&event, queue);
}

pith_event *pith_profile_zero(pith_queue *queue, const char *label, const pith_memory *memory)
{
    const pith_event event = described(PITH_EVENT_ZERO, label, queue->device, memory->bytes);
    return pith_event_open(&event, queue);
}

pith_event *pith_profile_compile(const pith_device *device, const pith_kernel_ *kernel)
{
    const pith_event event = described(PITH_EVENT_COMPILE, kernel->name, device, 0);
    return pith_event_open(&event, NULL);
}

pith_event *pith_profile_fence(pith_queue *queue, const char *name)
{
    const pith_event event = described(PITH_EVENT_FENCE, name, queue->device, 0);
    return pith_event_open(&event, queue);
}

static void memory_changes(const pith_storage *storage, pith_index change)
{
    if (!pith_session_enter())
        return;
    const pith_name label = pith_name_of(storage->label);
    PITH_TELL_LISTENERS(memory, &storage->memory, label.text, change);
    pith_session_unlock();
}

void pith_profile_allocated(const pith_storage *storage)
{
    memory_changes(storage, storage->memory.bytes);
}

void pith_profile_releasing(const pith_storage *storage)
{
    memory_changes(storage, -storage->memory.bytes);
}

static void flush(void)
{
    pith_threads_finish();
    pith_tracks_finish();
}

pith_status pith_profile_finish(void)
{
    return pith_session_finish(flush);
}
