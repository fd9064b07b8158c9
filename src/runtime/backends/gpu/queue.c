/* A GPU queue's work space, and reading results and failed assertions back from it. */
#include "runtime/backends/gpu/driver.h"
#include "runtime/core/integers.h"
#include "runtime/core/status.h"

#include <pith/detail/grid.h>
#include <stdlib.h>
#include <string.h>

/* Enough for most reductions, so that it seldom grows. */
enum { FIRST_PARTIAL_BYTES = 256 << 10 };

static pith_status allocate_work(pith_queue *queue, pith_index partial_bytes, pith_memory *work)
{
    PITH_TRY(pith_memory_allocate(queue->device, PITH_PARTIALS_OFFSET_ + 2 * partial_bytes, false, work));
    const pith_status status = queue->device->backend->zero(queue, work);
    if (status)
        pith_memory_release(work);
    return status;
}

static pith_status allocate_buffers(pith_queue *queue, pith_gpu_queue *state)
{
    PITH_TRY(pith_memory_allocate(queue->device, FIRST_PARTIAL_BYTES, true, &state->landing));
    if (!((const pith_gpu *)queue->device->state)->is_cuda)
        PITH_TRY(pith_memory_allocate(queue->device, PITH_MAX_REDUCER_BYTES_, false, &state->result));
    return allocate_work(queue, FIRST_PARTIAL_BYTES, &state->work);
}

pith_status pith_gpu_open_queue(pith_queue *queue)
{
    queue->state = calloc(1, sizeof(pith_gpu_queue));
    if (!queue->state)
        return pith_out_of_memory();
    const pith_status status = allocate_buffers(queue, queue->state);
    if (status)
        pith_gpu_close_queue(queue);
    return status;
}

void pith_gpu_close_queue(pith_queue *queue)
{
    pith_gpu_queue *state = queue->state;
    pith_memory_release(&state->work);
    pith_memory_release(&state->result);
    pith_memory_release(&state->landing);
    free(state);
}

/* Copies to the start of the landing, and waits. */
static pith_status land(pith_queue *queue, pith_address from, pith_index bytes)
{
    const pith_backend *backend = queue->device->backend;
    const pith_memory *landing = &((const pith_gpu_queue *)queue->state)->landing;
    if (from.memory != landing)
        PITH_TRY(backend->transfer(queue, (pith_address){landing, 0}, from, bytes));
    return backend->wait(queue);
}

/* Moves a failed assertion's code from the device into the queue's state. */
static pith_status collect_fault(pith_queue *queue)
{
    pith_gpu_queue *state = queue->state;
    if (!state->may_have_failed)
        return PITH_OK;
    const pith_status status = land(queue, (pith_address){&state->work, 0}, sizeof state->fault);
    const uint32_t code = *(const uint32_t *)state->landing.base;
    state->may_have_failed = false;
    if (status || code == 0)
        return status;
    state->fault = state->fault ? state->fault : code;
    return queue->device->backend->zero(queue, &state->work);
}

static pith_status report_fault(pith_queue *queue)
{
    pith_gpu_queue *state = queue->state;
    PITH_TRY(collect_fault(queue));
    const uint32_t code = state->fault;
    if (code == 0)
        return PITH_OK;
    state->fault = 0;
    return pith_fail(PITH_ERROR_KERNEL, "%s", pith_gpu_find_assertion(queue->device->state, code));
}

pith_status pith_gpu_report(pith_queue *queue)
{
    pith_gpu_queue *state = queue->state;
    pith_lock(&state->lock);
    const pith_status status = report_fault(queue);
    pith_unlock(&state->lock);
    return status;
}

pith_status pith_gpu_reserve(pith_queue *queue, pith_index partial_bytes)
{
    pith_gpu_queue *state = queue->state;
    if (PITH_PARTIALS_OFFSET_ + 2 * partial_bytes <= state->work.bytes)
        return PITH_OK;
    pith_memory larger;
    PITH_TRY(queue->device->backend->wait(queue));
    PITH_TRY(collect_fault(queue));
    PITH_TRY(allocate_work(queue, pith_power_above(partial_bytes), &larger));
    pith_memory_release(&state->work);
    state->work = larger;
    return PITH_OK;
}

pith_status pith_gpu_begin_look_back(pith_queue *queue, pith_index bytes, pith_index *offset,
                                     pith_index *number)
{
    pith_gpu_queue *state = queue->state;
    PITH_TRY(pith_gpu_reserve(queue, bytes));
    if (state->scans == UINT32_MAX) {
        PITH_TRY(collect_fault(queue));
        PITH_TRY(queue->device->backend->zero(queue, &state->work));
    }
    state->scans = state->scans % UINT32_MAX + 1;
    *number = state->scans;
    *offset = (PITH_PARTIALS_OFFSET_ + state->work.bytes) / 2;
    return PITH_OK;
}

pith_status pith_gpu_fetch_results(pith_queue *queue, const pith_launch *launch)
{
    const pith_gpu_queue *state = queue->state;
    char value[PITH_MAX_REDUCER_BYTES_];
    PITH_TRY(land(queue, (pith_address){pith_gpu_result(state), 0}, launch->kernel->value_size));
    memcpy(value, state->landing.base, (size_t)launch->kernel->value_size);
    PITH_TRY(report_fault(queue));
    pith_deliver_results(launch, value);
    return PITH_OK;
}

pith_status pith_gpu_fetch_partials(pith_queue *queue, const pith_launch *launch, pith_index count)
{
    pith_gpu_queue *state = queue->state;
    pith_distributed_range *distributed = launch->domain.distributed;
    const pith_index size = launch->kernel->value_size, room = state->landing.bytes / size;
    for (pith_index first = 0; first < count; first += room) {
        const pith_index taken = pith_smaller(count - first, room);
        PITH_TRY(
            land(queue, (pith_address){&state->work, PITH_PARTIALS_OFFSET_ + first * size}, taken * size));
        distributed->take(distributed, launch->kernel, state->landing.base, taken);
    }
    state->may_have_failed |= launch->kernel->assertions->text != NULL;
    return report_fault(queue);
}
