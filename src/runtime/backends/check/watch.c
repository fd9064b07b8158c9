#include "runtime/backends/check/watch.h"

#include "runtime/backends/check/poison.h"
#include "runtime/core/hash.h"
#include "runtime/core/integers.h"
#include "runtime/core/status.h"

static uint64_t hash_elements(const pith_view *view)
{
    const char *first = pith_pointer(view->address);
    if (view->info.contiguous)
        return XXH3_64bits(first, (size_t)view->bytes);
    uint64_t hash = 0;
    for (pith_index element = 0; element < view->info.count; ++element) {
        pith_index offset = 0, rest = element;
        for (int d = 0; d < view->info.shape.rank; rest /= view->axes[d++].extent_)
            offset += rest % view->axes[d].extent_ * view->axes[d].stride_;
        hash = XXH3_64bits_withSeed(first + offset * view->element_bytes, (size_t)view->element_bytes, hash);
    }
    return hash;
}

static bool is_written(const pith_launch *launch, int k)
{
    return pith_takes_view(launch, k) && launch->kernel->parameters[k].role != PITH_ROLE_IN_;
}

/* Hashes the bytes just before a view (side -1) or just after it (1): a guard zone, or for a subview its
 * neighbours, as far as the next view that the kernel may write. */
static uint64_t hash_beside(const pith_launch *launch, const pith_view *view, int side)
{
    const pith_index edge = view->address.offset + (side > 0 ? view->bytes : 0);
    pith_index length = PITH_GUARD_BYTES;
    for (int k = 0; k < launch->kernel->parameter_count; ++k) {
        const pith_view *other = pith_view_argument(launch, k);
        if (!is_written(launch, k) || other->storage != view->storage || other->bytes == 0)
            continue;
        const pith_index begin = other->address.offset, end = begin + other->bytes;
        if (side > 0 ? end > edge : begin < edge)
            length = pith_smaller(length, pith_larger(side > 0 ? begin - edge : edge - end, 0));
    }
    return XXH3_64bits((const char *)view->address.memory->base + edge - (side > 0 ? 0 : length),
                       (size_t)length);
}

static void take_hashes(const pith_launch *launch, pith_watch *watch)
{
    *watch = (pith_watch){0};
    for (int k = 0; k < launch->kernel->parameter_count; ++k) {
        const pith_view *view = pith_view_argument(launch, k);
        if (is_written(launch, k)) {
            watch->before[k] = hash_beside(launch, view, -1);
            watch->after[k] = hash_beside(launch, view, 1);
        } else if (view && !launch->kernel->parameters[k].aliased) {
            watch->elements[k] = hash_elements(view);
        }
    }
}

void pith_watch_begin(const pith_launch *launch, pith_watch *watch)
{
    for (int k = 0; k < launch->kernel->parameter_count; ++k) {
        const pith_view *view = pith_view_argument(launch, k);
        if (view)
            pith_guard(view->address.memory->base, view->address.memory->bytes, view->info.type);
    }
    take_hashes(launch, watch);
}

pith_status pith_watch_end(const pith_launch *launch, const pith_watch *watch)
{
    pith_watch now;
    take_hashes(launch, &now);
    pith_status status = PITH_OK;
    for (int k = 0; k < launch->kernel->parameter_count; ++k) {
        const pith_view *view = pith_view_argument(launch, k);
        const char *mistake = now.before[k] != watch->before[k]       ? "wrote before the start of"
                              : now.after[k] != watch->after[k]       ? "wrote past the end of"
                              : now.elements[k] != watch->elements[k] ? "changed its input"
                                                                      : NULL;
        if (!mistake || !view)
            continue;
        /* A stray write may also have hit an input next to it; the write is the better message. */
        if (!status || is_written(launch, k))
            status = pith_fail(PITH_ERROR_KERNEL, "%s: %s '%s' (view '%s')", launch->kernel->name, mistake,
                               launch->kernel->parameters[k].name, view->info.label);
    }
    return status;
}
