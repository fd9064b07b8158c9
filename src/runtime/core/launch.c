/* Checks a launch's arguments, the same way for every back end. */
#include "runtime/core/launch.h"

#include "runtime/core/fenv.h"
#include "runtime/core/hooks.h"
#include "runtime/core/integers.h"
#include "runtime/core/recording.h"
#include "runtime/core/status.h"
#include "runtime/core/types.h"

#include <string.h>

static pith_status check_view(const pith_device *device, const pith_parameter_ *parameter,
                              const pith_view *view)
{
    const char *name = parameter->name;
    if (!view)
        return pith_refuse("the view for '%s' is NULL", name);
    if (!pith_is_view(view))
        return pith_refuse("the argument for '%s' is not a view; pith_view_wrap makes one of a C array",
                           name);
    const pith_view_info *info = &view->info;
    char place[32];
    if (!pith_can_use(device, view))
        return pith_refuse("'%s' is the view '%s' %s, which %s %s cannot use; copy it to a mirror", name,
                           info->label, pith_view_whereabouts(view, place),
                           strcmp(info->device->name, device->name) == 0 && !info->host_memory
                               ? "another handle of"
                               : "a kernel on",
                           device->name);
    if (parameter->scalar ? info->type != parameter->scalar
                          : !pith_type_is_struct(info->type, parameter->type_name, parameter->size))
        return pith_refuse(
            "'%s' takes elements of type %s (%d bytes), but the view '%s' holds %s (%ld bytes)", name,
            parameter->scalar ? pith_type_name(parameter->scalar) : parameter->type_name, parameter->size,
            info->label, pith_type_name(info->type), view->element_bytes);
    if (!parameter->scalar && pith_type_alignment(info->type) < parameter->alignment)
        return pith_refuse(
            "'%s' takes elements aligned to %d bytes, but those of the view '%s' are aligned to %ld", name,
            parameter->alignment, info->label, pith_type_alignment(info->type));
    if (parameter->role == PITH_ROLE_REDUCER_ && info->count != parameter->elements)
        return parameter->elements == 1
                   ? pith_refuse("the result '%s' needs a view of one element, but '%s' has %ld", name,
                                 info->label, info->count)
                   : pith_refuse("the result '%s' needs a view of %d elements, but '%s' has %ld", name,
                                 parameter->elements, info->label, info->count);
    if (parameter->rank && parameter->rank != info->shape.rank)
        return pith_refuse("'%s' takes a view of rank %d, but '%s' has rank %d", name, parameter->rank,
                           info->label, info->shape.rank);
    if (view->is_part && parameter->role != PITH_ROLE_REDUCER_ &&
        (!parameter->rank || parameter->scattered_bytes))
        return pith_refuse(
            "the view '%s' is a part of a larger array, so '%s' must have a RANK, and not be SCATTER",
            info->label, name);
    if (!parameter->rank && !info->contiguous)
        return pith_refuse(
            "'%s' is a plain pointer, but the view '%s' is not contiguous; declare it with RANK(%d)", name,
            info->label, info->shape.rank);
    return PITH_OK;
}

/* The dimensions that have more than one element, from the fastest, as the digits of a number; 0 if fewer
 * than two have. */
static int layout_code(const pith_view *view)
{
    const pith_view_info *info = &view->info;
    int order[PITH_MAX_RANK], code = 0;
    if (info->shape.rank < 2 || info->count == 0)
        return 0;
    pith_order_dimensions(info->shape.rank, info->stride, order);
    for (int d = 0; d < info->shape.rank; ++d)
        code = info->shape.extent[order[d]] > 1 ? 10 * code + order[d] + 1 : code;
    return code > 10 ? code : 0;
}

static bool is_row_major(int code)
{
    while (code > 10 && code / 10 % 10 > code % 10)
        code /= 10;
    return code < 10;
}

/* One subscript would mean different elements of the two. */
static pith_status check_layouts(const pith_launch *launch)
{
    int first[2] = {-1, -1};
    for (int k = 0; k < launch->kernel->parameter_count; ++k) {
        const pith_view *view = pith_view_argument(launch, k);
        const int code = view && !launch->kernel->parameters[k].rank ? layout_code(view) : 0;
        if (code && first[is_row_major(code)] < 0)
            first[is_row_major(code)] = k;
    }
    if (first[0] < 0 || first[1] < 0)
        return PITH_OK;
    return pith_refuse(
        "'%s' (view '%s') is row-major and '%s' (view '%s') is not, but both are plain pointers; declare "
        "them with RANK(n) "
        "and use PITH_AT, or make one a vector with pith_view_reinterpret",
        launch->kernel->parameters[first[1]].name, pith_view_argument(launch, first[1])->info.label,
        launch->kernel->parameters[first[0]].name, pith_view_argument(launch, first[0])->info.label);
}

/* Against the arguments before argument `k`. */
static pith_status check_overlap(const pith_launch *launch, int k)
{
    const pith_parameter_ *later = &launch->kernel->parameters[k];
    const pith_view *view = pith_view_argument(launch, k);
    for (int n = 0; n < k; ++n) {
        const pith_parameter_ *earlier = &launch->kernel->parameters[n];
        const pith_view *other = pith_view_argument(launch, n);
        const bool has_result = later->role == PITH_ROLE_REDUCER_ || earlier->role == PITH_ROLE_REDUCER_;
        const bool harmless = (later->role == PITH_ROLE_IN_ && earlier->role == PITH_ROLE_IN_) ||
                              (later->aliased && earlier->aliased);
        if (other && !harmless && pith_views_overlap(view, other))
            return pith_refuse("'%s' (view '%s') and '%s' (view '%s') overlap, and one of them is written%s",
                               earlier->name, other->info.label, later->name, view->info.label,
                               has_result ? "" : "; if that is meant, declare both ALIASED");
    }
    return PITH_OK;
}

static pith_status place_scratch(const pith_device *device, pith_launch *launch)
{
    const pith_index limit = device->info.scratch_bytes;
    pith_index alignment = 1;
    for (int k = 0; k < launch->kernel->parameter_count; ++k) {
        const pith_parameter_ *piece = &launch->kernel->parameters[k];
        if (piece->role != PITH_ROLE_SCRATCH_)
            continue;
        const pith_index count = pith_scratch_count(launch, k);
        const pith_index offset = pith_align(launch->scratch_bytes, piece->alignment);
        if (count < 0)
            return pith_refuse("the scratch '%s' has a negative size, %ld", piece->name, count);
        if (piece->alignment > PITH_ALIGNMENT)
            return pith_refuse("the scratch '%s' asks for an alignment above %d", piece->name,
                               PITH_ALIGNMENT);
        if (count > (limit - offset) / piece->size)
            return pith_fail(PITH_ERROR_MEMORY,
                             "the scratch '%s', %ld elements of %d bytes after %ld bytes of other "
                             "scratch, passes the %ld bytes that a team has on %s",
                             piece->name, count, piece->size, offset, limit, device->name);
        launch->scratch_offset[k] = offset;
        launch->scratch_bytes = offset + count * piece->size;
        alignment = pith_larger(alignment, piece->alignment);
    }
    launch->scratch_bytes = pith_align(launch->scratch_bytes, alignment);
    return PITH_OK;
}

static pith_status check_launch(const pith_queue *queue, const pith_policy *policy, pith_launch *launch)
{
    const pith_kernel_ *kernel = launch->kernel;
    if (!queue)
        return pith_refuse("the queue is NULL");
    if (queue->tag != PITH_QUEUE_TAG)
        return pith_refuse("the first argument is not a queue; pith_device_queue gives a device's");
    PITH_TRY(pith_read_policy(queue->device, kernel, policy, &launch->domain));
    for (int k = 0; k < kernel->parameter_count; ++k) {
        if (!pith_takes_view(launch, k))
            continue;
        PITH_TRY(check_view(queue->device, &kernel->parameters[k], launch->arguments[k]));
        PITH_TRY(check_overlap(launch, k));
    }
    if (kernel->pattern == PITH_PATTERN_TEAM_)
        PITH_TRY(place_scratch(queue->device, launch));
    PITH_TRY(check_layouts(launch));
    return pith_check_subscripts(queue->device, launch);
}

/* Copies the fields of a finished value to views in a GPU's memory. */
static pith_status send_results(pith_queue *queue, const pith_launch *launch, void *value)
{
    const pith_backend *backend = queue->device->backend;
    const pith_memory from = {.on_host = true, .base = value};
    pith_status status = PITH_OK;
    for (int k = 0; k < launch->kernel->parameter_count && !status; ++k) {
        const pith_parameter_ *result = &launch->kernel->parameters[k];
        if (result->role == PITH_ROLE_REDUCER_)
            status = backend->transfer(queue, pith_view_argument(launch, k)->address,
                                       (pith_address){&from, result->offset},
                                       (pith_index)result->size * result->elements);
    }
    const pith_status waited = backend->wait(queue);
    return status ? status : waited;
}

/* Ends a reduction over several processes, whose part here came to `status`. */
static pith_status join_distributed(pith_queue *queue, const pith_launch *launch,
                                    pith_distributed_range *distributed, pith_status status)
{
    _Alignas(PITH_ALIGNMENT) char value[PITH_MAX_REDUCER_BYTES_];
    const pith_status joined = distributed->join(distributed, status, launch->kernel, value);
    if (joined || status)
        return joined;
    launch->kernel->finish(value);
    if (launch->into && queue->device->backend->wait)
        return pith_distributed_hold(distributed, send_results(queue, launch, value));
    pith_deliver_results(launch, value);
    return PITH_OK;
}

/* A range begins at the end where the last launch stopped, since kernels in a row mostly share their data. */
static bool goes_backwards(pith_queue *queue, const pith_launch *launch)
{
    enum { SHORT = 1024 }; /* such a launch leaves the caches as they were */
    const bool is_range = launch->kernel->pattern == PITH_PATTERN_RANGE_;
    if (is_range && launch->domain.count <= SHORT)
        return false;
    const bool backwards = is_range && !atomic_load_explicit(&queue->went_backwards, memory_order_relaxed);
    atomic_store_explicit(&queue->went_backwards, backwards, memory_order_relaxed);
    return backwards;
}

pith_status pith_check_abi(const pith_kernel_ *kernel)
{
    if (kernel->abi != PITH_ABI_)
        return pith_refuse("%s was built by another release of Pith than this library, %s; build it again",
                           kernel->name, PITH_VERSION);
    return PITH_OK;
}

pith_status pith_prepare_launch(pith_launch *launch, const pith_kernel_ *kernel, const pith_queue *queue,
                                const pith_policy *policy, const void *const *arguments, bool into)
{
    launch->kernel = kernel;
    launch->arguments = arguments;
    launch->into = into;
    launch->scratch_bytes = 0;
    return pith_in_context(check_launch(queue, policy, launch), "%s", kernel->name);
}

pith_status pith_submit_launch(pith_queue *queue, pith_launch *launch, pith_distributed_range *distributed,
                               pith_status status)
{
    const bool reduces = launch->kernel->value_size > 0;
    if (pith_is_recording(queue)) {
        if (!status && reduces && distributed)
            status =
                pith_refuse("%s cannot be recorded in a sequence, since it reduces over several processes",
                            launch->kernel->name);
        if (status || (launch->domain.count == 0 && !reduces))
            return pith_spoil_recording(status);
        launch->backwards = goes_backwards(queue, launch);
        return pith_record_launch(launch);
    }
    if (!status && (launch->domain.count > 0 || (reduces && !distributed))) {
        launch->backwards = goes_backwards(queue, launch);
        pith_event *event = PITH_PROFILE(kernel, queue, launch);
        status = queue->device->backend->launch(queue, launch);
        pith_profile_end(event);
    }
    return reduces && distributed ? join_distributed(queue, launch, distributed, status)
                                  : pith_distributed_hold(distributed, status);
}

pith_status pith_launch_(const pith_kernel_ *kernel, pith_queue *queue, const pith_policy *policy,
                         const void *const *arguments, bool into)
{
    PITH_TRY(pith_check_abi(kernel));
    PITH_DEFAULT_FENV;
    pith_launch launch;
    const pith_status status = pith_prepare_launch(&launch, kernel, queue, policy, arguments, into);
    return pith_submit_launch(queue, &launch, policy->distributed_, status);
}

void pith_deliver_results(const pith_launch *launch, const void *value)
{
    for (int k = 0; k < launch->kernel->parameter_count; ++k) {
        const pith_parameter_ *result = &launch->kernel->parameters[k];
        if (result->role != PITH_ROLE_REDUCER_ || !launch->arguments[k])
            continue;
        void *to = launch->into ? pith_pointer(pith_view_argument(launch, k)->address)
                                : (void *)launch->arguments[k];
        memcpy(to, (const char *)value + result->offset, (size_t)result->size * (size_t)result->elements);
    }
}
