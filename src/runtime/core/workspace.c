#include "runtime/core/workspace.h"

#include "runtime/core/fenv.h"
#include "runtime/core/hooks.h"
#include "runtime/core/integers.h"
#include "runtime/core/recording.h"
#include "runtime/core/status.h"
#include "runtime/core/types.h"

#include <stdlib.h>
#include <string.h>

/* The largest spare. Allocating on a GPU stalls it, so there the limit is a share of the memory. */
enum { LEAST_BYTES = 4096, CPU_KEPT_BYTES = 32 << 20, GPU_KEPT_SHARE = 32 };

static pith_index kept_bytes(const pith_device *device)
{
    return device->info.is_gpu ? device->info.memory_bytes / GPU_KEPT_SHARE : CPU_KEPT_BYTES;
}

static void free_storage(pith_storage *storage)
{
    if (!storage)
        return;
    pith_profile_releasing(storage);
    pith_memory_release(&storage->memory);
    free(storage);
}

static void wait_and_free(pith_queue *queue, pith_storage *storage)
{
    PITH_DEFAULT_FENV;
    if (storage && queue->device->backend->wait)
        queue->device->backend->wait(queue);
    free_storage(storage);
}

static pith_status allocate_storage(pith_device *device, pith_index bytes, pith_storage **made)
{
    static const char label[] = "work space";
    PITH_HEAP pith_storage *storage = calloc(1, sizeof *storage + sizeof label);
    if (!storage)
        return pith_out_of_memory();
    storage->references = 1; /* the queue's, so that subviews may come and go */
    memcpy(storage->label, label, sizeof label);
    const pith_status status =
        pith_memory_allocate(device, pith_larger(bytes, LEAST_BYTES), false, &storage->memory);
    if (status)
        return pith_fail(status, "%s: %s", label, pith_error_message());
    pith_profile_allocated(storage);
    *made = PITH_KEEP(storage);
    return PITH_OK;
}

/* Taking a spare away from the queue is what lets several threads share one. */
static pith_status take_storage(pith_workspace *workspace, pith_index bytes, bool *is_new)
{
    workspace->recorded = NULL;
    if (pith_is_recording(workspace->queue)) {
        *is_new = false;
        PITH_TRY(pith_spoil_recording(pith_view_create(workspace->queue->device, "work space", PITH_U8,
                                                       PITH_SHAPE(bytes), &workspace->recorded)));
        workspace->storage = workspace->recorded->storage;
        return PITH_OK;
    }
    PITH_TRY(pith_refuse_capture(workspace->queue, "this operation"));
    pith_storage *spare = workspace->spare ? atomic_exchange(workspace->spare, NULL) : NULL;
    *is_new = !spare || spare->memory.bytes < bytes;
    if (*is_new) {
        wait_and_free(workspace->queue, spare);
        PITH_TRY(allocate_storage(workspace->queue->device, bytes, &spare));
    }
    workspace->storage = spare;
    workspace->queue->open_workspaces += 1;
    return PITH_OK;
}

static pith_view window_on(const pith_workspace *workspace, pith_index offset, pith_need need)
{
    const pith_view bytes = {.info = {.label = workspace->storage->label,
                                      .device = workspace->queue->device,
                                      .host_memory = workspace->storage->memory.on_host},
                             .storage = workspace->storage,
                             .address = {&workspace->storage->memory, 0},
                             .element_bytes = 1};
    return pith_view_window(&bytes, offset, need.type, need.count);
}

pith_status pith_workspace_begin_kept(pith_queue *queue, const pith_need needs[PITH_WORKSPACE_VIEWS],
                                      atomic_bool *oversized, pith_workspace *workspace)
{
    pith_index offset[PITH_WORKSPACE_VIEWS + 1] = {0};
    for (int k = 0; k < PITH_WORKSPACE_VIEWS; ++k)
        offset[k + 1] =
            offset[k] + pith_align(needs[k].count * pith_type_size(needs[k].type), PITH_ALIGNMENT);
    const bool fits = offset[PITH_WORKSPACE_VIEWS] <= kept_bytes(queue->device);
    if (oversized && !fits)
        *oversized = true;
    workspace->queue = queue;
    workspace->storage = NULL;
    workspace->spare = fits || oversized ? &queue->spares[queue->open_workspaces % PITH_SPARES] : NULL;
    bool is_new;
    PITH_TRY(take_storage(workspace, offset[PITH_WORKSPACE_VIEWS], &is_new));
    for (int k = 0; k < PITH_WORKSPACE_VIEWS && needs[k].type; ++k)
        workspace->view[k] = window_on(workspace, offset[k], needs[k]);
    return PITH_OK;
}

pith_status pith_workspace_begin_zeroed(pith_queue *queue, pith_index words, pith_workspace *workspace)
{
    *workspace = (pith_workspace){queue, .spare = &queue->zeros};
    bool is_new;
    PITH_TRY(take_storage(workspace, words * (pith_index)sizeof(uint64_t), &is_new));
    workspace->view[0] = window_on(workspace, 0, (pith_need){PITH_U64, words});
    const pith_status status =
        is_new ? queue->device->backend->zero(queue, &workspace->storage->memory) : PITH_OK;
    if (status)
        workspace->spare = NULL;
    return status;
}

pith_status pith_workspace_begin(pith_queue *queue, const pith_need needs[PITH_WORKSPACE_VIEWS],
                                 pith_workspace *workspace)
{
    return pith_workspace_begin_kept(queue, needs, NULL, workspace);
}

void pith_workspace_drop(pith_workspace *workspace)
{
    pith_storage *storage = PITH_KEEP(workspace->storage);
    if (!storage)
        return;
    if (workspace->recorded) {
        pith_view_release(workspace->recorded);
        return;
    }
    wait_and_free(workspace->queue, workspace->spare ? atomic_exchange(workspace->spare, storage) : storage);
    workspace->queue->open_workspaces -= 1;
}

void pith_workspace_trim(pith_device *device)
{
    pith_lock(&device->queues_lock);
    for (pith_queue *queue = &device->queue; queue; queue = queue->next)
        for (int depth = 0; depth < PITH_SPARES; ++depth) {
            pith_storage *spare = atomic_exchange(&queue->spares[depth], NULL);
            const bool stays = spare && spare->memory.bytes <= kept_bytes(device);
            wait_and_free(queue, stays ? atomic_exchange(&queue->spares[depth], spare) : spare);
        }
    pith_unlock(&device->queues_lock);
}

void pith_queue_drop_spare(pith_queue *queue)
{
    for (int depth = 0; depth < PITH_SPARES; ++depth)
        free_storage(atomic_exchange(&queue->spares[depth], NULL));
    free_storage(atomic_exchange(&queue->zeros, NULL));
}

pith_view pith_view_window(const pith_view *view, pith_index begin, pith_type type, pith_index count)
{
    const pith_index size = pith_type_size(type);
    return (pith_view){.tag = PITH_VIEW_TAG,
                       .info = {.label = view->info.label,
                                .device = view->info.device,
                                .type = type,
                                .shape = PITH_SHAPE(count),
                                .stride = {1},
                                .count = count,
                                .contiguous = true,
                                .host_memory = view->info.host_memory},
                       .storage = view->storage,
                       .address = {view->address.memory,
                                   view->address.offset + (count > 0 ? begin * view->element_bytes : 0)},
                       .element_bytes = size,
                       .bytes = count * size,
                       .axes = {{count, 1}},
                       .held = {{0, count}}};
}
