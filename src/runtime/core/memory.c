/* Allocation on any device, with its bookkeeping. */
#include "runtime/core/backend.h"
#include "runtime/core/fenv.h"
#include "runtime/core/machine.h"
#include "runtime/core/status.h"

/* Asking how much is free costs more than a small allocation does. */
enum { SMALL_BYTES = 16 << 20 };

pith_status pith_memory_allocate(pith_device *device, pith_index bytes, bool pinned, pith_memory *memory)
{
    PITH_DEFAULT_FENV;
    if (bytes > SMALL_BYTES) {
        const pith_index available =
            pinned ? pith_host_available_bytes() : device->backend->available_bytes(device);
        if (available < 0)
            return (pith_status)-available;
        if (bytes > available)
            return pith_fail(PITH_ERROR_MEMORY, "%ld bytes do not fit in the %ld that are free %s %s", bytes,
                             available, pinned ? "on the host of" : "on", device->name);
    }
    pith_memory made = {
        .device = device, .bytes = bytes > 0 ? bytes : 1, .on_host = pinned || device->info.host_memory};
    PITH_TRY(device->backend->allocate(&made));
    device->used_bytes += made.bytes;
    device->allocations += 1;
    *memory = made;
    return PITH_OK;
}

void pith_memory_release(pith_memory *memory)
{
    PITH_DEFAULT_FENV;
    if (!memory->device)
        return;
    memory->device->backend->release(memory);
    memory->device->used_bytes -= memory->bytes;
    *memory = (pith_memory){0};
}
