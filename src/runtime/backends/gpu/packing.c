#include "runtime/backends/gpu/packing.h"

#include "runtime/core/integers.h"
#include "runtime/core/status.h"

#include <string.h>

typedef struct {
    char *bytes;
    pith_index used, alignment;
} packer;

/* Past the limit it only counts. */
static void put(packer *into, const void *field, pith_index size, pith_index alignment)
{
    const pith_index at = pith_align(into->used, alignment);
    into->used = at + size;
    into->alignment = pith_larger(into->alignment, alignment);
    if (into->used <= PITH_PACKED_BYTES)
        memcpy(into->bytes + at, field, (size_t)size);
}

static pith_index header_bytes(const pith_kernel_ *kernel)
{
    const size_t first = kernel->pattern == PITH_PATTERN_TEAM_ ? sizeof(pith_league_) : sizeof(pith_box_);
    const size_t tree = kernel->value_size > 0 ? sizeof(pith_tree_) : 0;
    const size_t last = kernel->pattern == PITH_PATTERN_SCAN_ ? sizeof(pith_leads_)
                        : tree && kernel->rank > 1            ? sizeof(pith_digits_)
                                                              : 0;
    return (pith_index)(first + tree + last);
}

pith_status pith_pack_arguments(const pith_gpu_queue *state, const pith_launch *launch, pith_packed *packed,
                                pith_call *call)
{
    const pith_index word = sizeof(pith_index);
    packer into = {packed->bytes, header_bytes(launch->kernel), word};
    call->buffer_count = 0;
    call->buffers[call->buffer_count++] = &state->work;
    for (int k = 0; k < launch->kernel->parameter_count; ++k) {
        const pith_parameter_ *parameter = &launch->kernel->parameters[k];
        const pith_view *view = pith_view_argument(launch, k);
        if (view || parameter->role == PITH_ROLE_REDUCER_) {
            const pith_address address =
                parameter->scattered_bytes ? (pith_address){launch->bins->address.memory,
                                                            launch->first_sum[k] * parameter->scattered_bytes}
                : view                     ? pith_view_origin(view)
                                           : (pith_address){pith_gpu_result(state), parameter->offset};
            call->buffers[call->buffer_count++] = address.memory;
            put(&into, &address.offset, word, word);
            if (view && parameter->rank)
                put(&into, view->axes, parameter->rank * (pith_index)sizeof(pith_axis_), word);
            if (view && parameter->gathered_bytes)
                put(&into, &(pith_index){view->bytes / parameter->gathered_bytes}, word, word);
        } else if (parameter->role == PITH_ROLE_SCRATCH_) {
            put(&into, &launch->scratch_offset[k], word, word);
        } else if (parameter->role == PITH_ROLE_VALUE_) {
            put(&into, launch->arguments[k], parameter->size, parameter->alignment);
        }
    }
    call->packed = packed;
    call->packed_bytes = (size_t)pith_align(into.used, into.alignment);
    const size_t total = call->packed_bytes + (size_t)(call->buffer_count + 1) * sizeof(void *);
    if (total > PITH_PACKED_BYTES)
        return pith_refuse("%s: its values and layouts take %zu bytes, and a GPU has room for %d",
                           launch->kernel->name, total, PITH_PACKED_BYTES);
    return PITH_OK;
}

void pith_fix_arguments(const pith_launch *launch, pith_variant *variant)
{
    for (int k = 0; k < launch->kernel->parameter_count; ++k) {
        const pith_parameter_ *parameter = &launch->kernel->parameters[k];
        if (parameter->role == PITH_ROLE_FIXED_) {
            /* The kernel converts back to the parameter's type, so the low bytes are all that matter. */
            int64_t value = 0;
            memcpy(&value, launch->arguments[k], (size_t)parameter->size);
            variant->fixed[variant->fixed_count++] = value;
        }
    }
    variant->size_count = launch->kernel->size_count;
    for (int k = 0; k < launch->kernel->size_count; ++k) {
        const pith_size_ *size = &launch->kernel->sizes[k];
        const char *argument = launch->arguments[size->parameter]; /* a value, or a view */
        variant->sizes[k] = 0;
        memcpy(&variant->sizes[k],
               argument + (size->in_layout ? offsetof(pith_view, axes) : 0) + size->offset,
               (size_t)size->bytes);
    }
}
